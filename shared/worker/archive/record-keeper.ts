import { randomBytes } from 'node:crypto';
import { Semaphore } from '../../fetch/semaphore.ts';
import { ARCHIVE_LIMITS } from '../../model/archive.ts';
import type { ArchivePlace } from '../../model/ports.ts';
import type { Reason } from '../../model/reason.ts';
import type { Original, StoredPage } from '../../model/visit.ts';
import {
  type RecordHead,
  recordHead,
  requestRecord,
  revisitRecord,
  warcinfoRecord,
} from '../../storage/archive-records.ts';
import type { WarcRecord } from '../../storage/warc-record.ts';
import { withoutHash } from '../../url/route.ts';
import { originOf } from '../../url/url-parts.ts';
import { mapStrings } from '../secrets-edge.ts';
import type { WorkerTools } from '../task-runner.ts';
import type { Captured } from './capture.ts';
import { bodyName, Originals } from './originals.ts';

/** The ledger's counter of the bytes of all bodies that are stored. */
const STORED_BYTES = 'archive-bytes';

/** A record, and the visit or capture that is told its place. A page of the census has no `request`, and no limit. */
export interface ToKeep extends Partial<Pick<Captured, 'request' | 'spool'>> {
  record: WarcRecord;
  holder: { stored?: StoredPage; reason?: Reason | null };
}

/** One commit's records. Until they have a place, those in `records` have an empty `file` and count from 0. */
class Layout {
  readonly records: Uint8Array[];
  readonly originals = new Map<string, Original>();
  readonly places: (StoredPage | Original)[] = [];
  bytes: number;

  constructor(readonly warcinfo: Buffer) {
    this.records = [warcinfo];
    this.bytes = warcinfo.length;
  }

  /** Gives the offset of the first. */
  add(...records: Uint8Array[]): number {
    const offset = this.bytes;
    for (const record of records) this.bytes += record.length;
    this.records.push(...records);
    return offset;
  }

  moveTo({ file, offset }: ArchivePlace): void {
    for (const place of this.places)
      if (place.file === '') Object.assign(place, { file, offset: offset + place.offset });
  }
}

/** Stores the records of a crawl with `archive`: each with its request, each body once, and all within the limit. */
export class RecordKeeper {
  private readonly originals: Originals;
  /** A commit must know what the last one stored. */
  private readonly turns = new Semaphore(1);
  private storedBytes = 0;
  private opening: Promise<void> | undefined;

  constructor(private readonly tools: WorkerTools) {
    this.originals = new Originals(tools.backend);
  }

  /** As of the last commit, once it is open. */
  get roomBytes(): number {
    return 1e6 * (this.tools.spec.settings.maxArchiveMb ?? ARCHIVE_LIMITS.totalMb) - this.storedBytes;
  }

  open(): Promise<void> {
    this.opening ??= this.count(0);
    return this.opening;
  }

  /** As `Archive.append`. Each holder knows its place by the time that `commit` is called. */
  async append(items: ToKeep[], commit: () => Promise<boolean>): Promise<boolean> {
    await this.turns.enter();
    try {
      return await this.appendNow(items, commit);
    } finally {
      for (const { spool } of items) await spool?.discard();
      this.turns.leave();
    }
  }

  private async count(bytes: number): Promise<void> {
    this.storedBytes = await this.tools.backend.ledger.count(STORED_BYTES, bytes);
  }

  private async appendNow(items: ToKeep[], commit: () => Promise<boolean>): Promise<boolean> {
    const { backend, spec } = this.tools;
    const time = new Date(backend.clock.now()).toISOString();
    const layout = new Layout(await warcinfoRecord(time, spec.id, !spec.settings.ignoreRobots));
    const lookUp = async (
      item: ToKeep,
    ): Promise<{ item: ToKeep; head: RecordHead; name: string; found?: Original }> => {
      const head = recordHead(item.record.gzipped) as RecordHead;
      const name = bodyName(head, item.request?.body);
      return { item, head, name, found: await this.originals.find(name, head.digest) };
    };
    const [known] = await Promise.all([Promise.all(items.map(lookUp)), this.count(0)]);
    let added = 0;
    for (const { item, head, name, found } of known) {
      const original = found ?? layout.originals.get(name);
      if (!original && item.request && added + item.record.bodyBytes > Math.max(0, this.roomBytes)) {
        item.holder.reason = 'archive-limit';
        continue;
      }
      const stored = await this.place(item, head, original, layout);
      item.holder.stored = stored;
      layout.places.push(stored);
      if (original) continue;
      added += item.record.bodyBytes;
      const { file, offset, length, renderedLength = 0 } = stored;
      const first = { url: head.url, time: head.time, file, offset, length: length - renderedLength };
      layout.originals.set(name, first);
      layout.places.push(first);
    }

    const commitAt = (place: ArchivePlace): Promise<boolean> => {
      layout.moveTo(place);
      return commit();
    };
    const { records, originals } = layout;
    if (!(await (records.length > 1 ? backend.archive.append(Buffer.concat(records), commitAt) : commit())))
      return false;
    await Promise.all([this.count(added), ...[...originals].map(([name, first]) => this.originals.add(name, first))]);
    return true;
  }

  private async place(
    item: ToKeep,
    head: RecordHead,
    original: Original | undefined,
    layout: Layout,
  ): Promise<StoredPage> {
    const { backend, edge, headersFor } = this.tools;
    const { gzipped, time, digest, renderedLength } = item.record;
    // Replay tools tell records apart by their URL and their second, so a revisit of the same URL could hide its original.
    const isSameUrl = original !== undefined && withoutHash(original.url) === withoutHash(head.url);
    if (original?.url === head.url && !renderedLength) {
      const { url: _, ...place } = original;
      return { ...place, digest };
    }

    const sent = item.request ?? { headers: mapStrings(headersFor(originOf(head.url)), edge.hide) };
    const request = await requestRecord(head, sent);
    const facts = { time, digest, renderedLength, requestLength: request.length };
    if (original && !isSameUrl) {
      const revisit = await revisitRecord(head, original);
      const rendered = gzipped.subarray(gzipped.length - (renderedLength ?? 0));
      const offset = layout.add(revisit, rendered, request);
      return { ...facts, file: '', offset, length: revisit.length + rendered.length, original };
    }
    if (!item.spool) return { ...facts, file: '', offset: layout.add(gzipped, request), length: gzipped.length };
    // If no commit comes to name it, Report removes it.
    const file = `large-${randomBytes(12).toString('hex')}.warc.gz`;
    const length = await item.spool.writeFile(`${backend.reportPrefix}pages/${file}`, layout.warcinfo, request);
    return { ...facts, file, offset: layout.warcinfo.length, length };
  }
}
