import { EventEmitter } from 'node:events';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Blocker, CrawlEnding, CrawlRecord, ListPosition, Opening } from '../../service/crawl-record.ts';
import type { Registry } from '../../service/ports.ts';
import { siteNameOf } from '../../service/sites/site-record.ts';
import { runName } from '../folder-site.ts';
import { REPORTS } from '../report-places.ts';
import { STAGING } from '../report-store.ts';
import type { JsonFiles } from './json-files.ts';
import { type RunFolder, RunFolders } from './run-folders.ts';

/** One screen asks several times, and a scan looks at every run. */
const FRESH_MS = 1000;

const newestFirst = (a: ListPosition, b: ListPosition): number =>
  b.startedAt.localeCompare(a.startedAt) || b.id.localeCompare(a.id);

/**
 * The runs of this machine. A report on disk is a run, whoever made it. Those that the console starts also have a
 * record, which stands for them until there is a report, or if there is none.
 */
export class FolderRegistry extends EventEmitter<{ cancel: [id: string] }> implements Registry {
  /** Of the runs whose reports were asked for. */
  readonly paths = new Map<string, string>();
  private readonly folders = new RunFolders();
  /** How often a run was closed or removed. */
  private changes = 0;
  private scanned?: { changes: number; at: number; runs: Promise<Map<string, RunFolder>> };

  constructor(private readonly started: JsonFiles<CrawlRecord>) {
    super();
  }

  /** Where a run's report is, or will be. */
  async pathOf(id: string): Promise<string | undefined> {
    const record = this.started.values.get(id);
    const written = record?.state === 'running' ? undefined : (await this.onDisk()).get(id)?.path;
    const path = written ?? (record && join(REPORTS, siteNameOf(record.url), runName(record.startedAt, id)));
    if (path) this.paths.set(id, path);
    return path;
  }

  async open(record: CrawlRecord): Promise<Opening> {
    const known = this.started.values.get(record.id);
    if (known) return { result: 'known', record: known };
    const blocker = this.blockerOf(record.id, record.hosts);
    if (blocker) return { result: 'busy', ...blocker };
    await this.started.set(record.id, record);
    return { result: 'opened', record };
  }

  async lockRedirectHosts(id: string, hosts: string[]): Promise<Blocker | null> {
    return this.blockerOf(id, hosts);
  }

  async find(id: string): Promise<CrawlRecord | null> {
    return this.joined(id, await this.onDisk()) ?? null;
  }

  async note(id: string, news: Partial<Pick<CrawlRecord, 'progress' | 'cancelRequested'>>): Promise<boolean> {
    const record = this.started.values.get(id);
    if (record?.state !== 'running') return false;
    // Neither outlasts the process, so neither is written down.
    Object.assign(record, news, { updatedAt: new Date().toISOString() });
    if (news.cancelRequested) this.emit('cancel', id);
    return true;
  }

  async close({ id }: CrawlRecord, ending: CrawlEnding): Promise<boolean> {
    const record = this.started.values.get(id);
    if (record?.state !== 'running') return false;
    const now = new Date().toISOString();
    this.changes++;
    await this.started.set(id, { ...record, ...ending, finishedAt: now, updatedAt: now });
    return true;
  }

  async list(limit: number, after?: ListPosition): Promise<{ records: CrawlRecord[]; more: boolean }> {
    const records = (await this.all()).filter((record) => !after || newestFirst(after, record) < 0);
    return { records: records.slice(0, limit), more: records.length > limit };
  }

  async *running(): AsyncGenerator<CrawlRecord> {
    yield* [...this.started.values.values()].filter(({ state }) => state === 'running');
  }

  async remove(id: string): Promise<void> {
    const path = this.paths.get(id);
    if (path) await rm(join(path, STAGING), { recursive: true, force: true });
    // Of the rest, only folders that are empty go: whatever else someone has put there stays.
    for (const folder of path ? [join(path, 'pages'), join(path, 'owners'), path, dirname(path)] : [])
      await rmdir(folder).catch(() => {});
    this.changes++;
    await this.started.set(id, null);
  }

  /** The newest first. */
  async all(): Promise<CrawlRecord[]> {
    const onDisk = await this.onDisk();
    const ids = new Set([...onDisk.keys(), ...this.started.values.keys()]);
    return [...ids].flatMap((id) => this.joined(id, onDisk) ?? []).sort(newestFirst);
  }

  /** A run whose report someone has removed is gone. */
  private joined(id: string, onDisk: Map<string, RunFolder>): CrawlRecord | undefined {
    const [record, report] = [this.started.values.get(id), onDisk.get(id)?.record];
    if (!record || record.state === 'running') return record ?? report;
    const { schedule, notifyError, requestHash } = record;
    return report ? { ...report, schedule, notifyError, requestHash } : record.counts ? undefined : record;
  }

  private blockerOf(id: string, hosts: string[]): Blocker | null {
    for (const other of this.started.values.values()) {
      const host = other.state === 'running' && other.id !== id && other.hosts.find((one) => hosts.includes(one));
      if (host) return { host, crawlId: other.id };
    }
    return null;
  }

  /** A scan that began before a run was closed may lack its report, and the run would seem removed. */
  private async onDisk(): Promise<Map<string, RunFolder>> {
    const { changes } = this;
    if (this.scanned?.changes !== changes || performance.now() - this.scanned.at > FRESH_MS)
      this.scanned = { changes, at: performance.now(), runs: this.folders.scan() };
    const runs = await this.scanned.runs;
    return this.changes === changes ? runs : this.onDisk();
  }
}
