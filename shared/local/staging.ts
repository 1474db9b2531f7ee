import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isInconclusive } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { moveFile, removeFile } from '../storage/held-file.ts';
import { DiskStore } from './disk-store.ts';
import { ifMissing, writeDurably } from './durable-file.ts';
import { filesOfMarkedRun, RUN_MARK } from './first-release.ts';
import { type FolderLock, LOCK_FILE } from './folder-lock.ts';
import { entriesOf, filesOfReport, reportIn } from './report-files.ts';

export const WORK = 'work/';
export const SPEC = `${WORK}spec.json`;
const JOURNAL = 'sitecensus-files.txt';

const withoutDraft = (name: string): string => name.replace(/\.[0-9a-f-]{36}\.draft$/, '');

/** Scratch files are many, so one line of the journal stands for all that differ only in their numbers. */
function lineFor(name: string): string {
  return name.startsWith(WORK) ? withoutDraft(name).replace(/[0-9a-f-]{32,}|\d+/g, '#') : withoutDraft(name);
}

/** The files of a run. Each is entered in a journal before it is made, and nothing else here is ever written over or removed. */
export class Staging extends DiskStore {
  /** With `workPrefix`, where the run's scratch files are. */
  readonly store = this;
  readonly workPrefix = WORK;
  private readonly lines = new Set<string>();
  private unwritten: string[] = [];
  private appends: Promise<void> = Promise.resolve();

  private constructor(
    readonly path: string,
    private readonly lock: FolderLock,
  ) {
    super(path);
  }

  static async open(path: string, lock: FolderLock): Promise<Staging> {
    const staging = new Staging(path, lock);
    const journal = await staging.read(JOURNAL);
    for (const line of journal?.toString().split('\n') ?? []) {
      if (line.startsWith('-')) staging.lines.delete(line.slice(1));
      else staging.lines.add(line);
    }
    for (const name of await unjournalledFiles(path, await staging.entries())) staging.lines.add(lineFor(name));
    return staging;
  }

  owns(name: string): boolean {
    return this.lines.has(lineFor(name));
  }

  /** To be awaited before these files are written. */
  async announce(names: string[]): Promise<void> {
    this.lock.check();
    const fresh = names.filter((name) => !this.owns(name));
    const taken = fresh.find((name) => existsSync(join(this.path, name)));
    if (taken) throw new CensusError(`${join(this.path, taken)} is in the way of the report. Move it elsewhere.`);
    for (const name of fresh) this.lines.add(lineFor(name));
    await this.append(fresh.map(lineFor));
  }

  override async list(prefix: string): Promise<string[]> {
    return (await super.list(prefix)).filter((key) => this.owns(key));
  }

  override async remove(keys: string[]): Promise<void> {
    this.lock.check();
    await super.remove(keys.filter((key) => this.owns(key)));
  }

  protected override async draft(
    key: string,
    pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  ): Promise<string> {
    await this.announce([key]);
    return super.draft(key, pieces);
  }

  /** Takes in a copy of a file, which costs nothing where the disk has hard links. */
  async copyIn(source: string, name: string): Promise<void> {
    await this.announce([name]);
    const path = join(this.path, name);
    if (existsSync(path)) return;
    await mkdir(dirname(path), { recursive: true });
    await link(source, path).catch(async () => {
      const draft = await this.draft(name, []);
      await copyFile(source, draft);
      await moveFile(draft, path);
    });
  }

  async foreignFile(): Promise<string | undefined> {
    return (await this.entries()).find((name) => !this.owns(name));
  }

  /** The run's report files, of which a newer stack may send more than are known here. */
  async reportFiles(): Promise<string[]> {
    const isScratch = (name: string): boolean => name.startsWith(WORK) || name === RUN_MARK || name.endsWith('.draft');
    return (await this.entries()).filter((name) => this.owns(name) && !isScratch(name));
  }

  /** These names are free for others again. */
  async forget(names: string[]): Promise<void> {
    const gone = names.filter((name) => !existsSync(join(this.path, name)));
    for (const name of gone) this.lines.delete(name);
    await this.append(gone.map((name) => `-${name}`));
  }

  /** Removes the run's files, but for `kept`. */
  async clear(kept: string[] = []): Promise<void> {
    this.lock.check();
    const keeps = new Set(kept);
    const doomed = (await this.entries()).filter((name) => this.owns(name) && !keeps.has(name));
    // Files that were known by a report or by a mark must still be known once that is gone.
    await this.append([...new Set(doomed.map(lineFor))]);
    // First go the two by which what is left could pass for a run or for a report.
    await this.remove([SPEC, 'report.json'].filter((name) => !keeps.has(name)));
    await this.remove(doomed);
    for (const folder of kept.length > 0 ? [WORK] : [WORK, 'pages', 'owners'])
      await removeEmptyFolders(join(this.path, folder));
    await removeFile(join(this.path, JOURNAL));
    this.lines.clear();
  }

  private async entries(): Promise<string[]> {
    return (await entriesOf(this.path, () => true)).filter((name) => name !== JOURNAL && !LOCK_FILE.test(name));
  }

  /** Also waits for earlier lines, which another writer may be relying on. A torn line ends where the next begins. */
  private append(lines: string[]): Promise<void> {
    if (lines.length > 0 && this.unwritten.length === 0) this.appends = this.appends.then(() => this.writeJournal());
    this.unwritten = this.unwritten.concat(lines);
    return this.appends;
  }

  /** Lines that came together share one wait for the disk. */
  private writeJournal(): Promise<void> {
    const text = Buffer.from(`\n${this.unwritten.splice(0).join('\n')}\n`);
    return writeDurably(join(this.path, JOURNAL), 'a', [text]);
  }
}

/** Those of a finished, inconclusive run, or of a run of the first release. */
async function unjournalledFiles(path: string, entries: string[]): Promise<string[]> {
  if (entries.includes(RUN_MARK)) return filesOfMarkedRun(path, new Set(entries.map(withoutDraft)));
  const report = await reportIn(path);
  return report && !isInconclusive(report) ? [] : (await filesOfReport(path)).files;
}

async function removeEmptyFolders(path: string): Promise<void> {
  for (const entry of await readdir(path, { withFileTypes: true }).catch(ifMissing([]))) {
    if (entry.isDirectory()) await removeEmptyFolders(join(path, entry.name));
  }
  await rmdir(path).catch(() => {});
}
