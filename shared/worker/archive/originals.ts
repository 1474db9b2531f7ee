import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { RecordPlace } from '../../model/batch.ts';
import type { Backend } from '../../model/ports.ts';
import type { Original } from '../../model/visit.ts';
import { HEAD_BYTES, type RecordHead, recordHead } from '../../storage/archive-records.ts';

const KEPT_IN_MEMORY = 10_000;
const NO_BYTES = `sha256:${hash('sha256', '')}`;

/** Records with the same name have the same body. An error, a redirect or an empty file is like no other URL's. */
export function bodyName({ url, digest, http }: RecordHead, post = ''): string {
  const status = http.slice(9, 12);
  const isShared = status === '200' && digest !== NO_BYTES && post === '';
  const location = /^location:.*/m.exec(http)?.[0];
  return hash('sha256', isShared ? digest : `${digest} ${status} ${url} ${location} ${post}`, 'base64url').slice(0, 27);
}

/** Where the crawl's workers have stored each body. Only committed records are named, so a kill leaves no loose end. */
export class Originals {
  private readonly known = new LRUCache<string, Original>({ max: KEPT_IN_MEMORY });

  constructor(private readonly backend: Backend) {}

  async find(name: string, digest: string): Promise<Original | undefined> {
    const known = this.known.get(name);
    const note = known ? null : await this.backend.ledger.readNote(name);
    if (!note) return known;
    const [file, offset, length]: RecordPlace = JSON.parse(note);
    const { store, reportPrefix } = this.backend;
    // The report of a cancelled crawl may have dropped it since.
    for (const most of HEAD_BYTES) {
      const start = await store.read(`${reportPrefix}pages/${file}`, {
        start: offset,
        end: offset + Math.min(length, most),
      });
      const head = start && recordHead(start);
      if (head?.digest !== digest) continue;
      const original = { url: head.url, time: head.time, file, offset, length };
      this.known.set(name, original);
      return original;
    }
    return undefined;
  }

  add(name: string, original: Original): Promise<void> {
    this.known.set(name, original);
    return this.backend.ledger.writeNote(name, JSON.stringify([original.file, original.offset, original.length]));
  }
}
