import { hash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { unpack } from '../fetch/unpack.ts';
import type { Document } from '../model/document.ts';
import type { Folder } from '../model/ports.ts';
import type { IndexRecord } from '../storage/cdxj.ts';
import { WarcReader } from '../storage/warc-reader.ts';
import { parseRenderedRecord, RENDERED_TYPE } from '../storage/warc-record.ts';

export type StoredPlace = Pick<IndexRecord, 'filename' | 'offset' | 'length' | 'renderedLength' | 'original'>;

/** A page or a document of a site, and where it is stored, if it is. */
export interface StoredUrl {
  url: string;
  title?: string;
  bytes: number | null;
  isDocument: boolean;
  place?: StoredPlace;
}

/** A page as it was read, or the digest of a document's bytes. Neither if it is not stored. */
export interface Content {
  page?: Document;
  digest?: string;
}

/** Pages, PDF files and office files. */
export const isPairedKind = (kind: string | null): boolean =>
  ['html', 'pdf', 'doc', 'sheet', 'slides', 'document'].includes(kind ?? '');

/** One read of the archive then serves many records. */
export function inStoredOrder({ place: a }: StoredUrl, { place: b }: StoredUrl): number {
  const [one, other] = [a?.filename ?? '', b?.filename ?? ''];
  return one === other ? (a?.offset ?? 0) - (b?.offset ?? 0) : one < other ? -1 : 1;
}

/** Reads what a report's URLs held. A damaged record is one that is not stored. */
export class ContentReader {
  private readonly records: WarcReader;

  constructor(private readonly folder: Folder) {
    this.records = new WarcReader(folder);
  }

  async read({ url, isDocument, place }: StoredUrl): Promise<Content> {
    if (!place) return {};
    const { filename, offset, length } = place.original ?? place;
    const reply = await this.records.whole([filename, offset, length]);
    const body = reply && unpack(reply, reply.body);
    if (!reply || !body || typeof body === 'string') return {};
    if (isDocument) return { digest: hash('sha256', body) };
    const shown = await this.rendered(place);
    const head = shown ? { headers: { ...reply.headers, 'content-type': RENDERED_TYPE } } : reply;
    // Report needs this file, and most crawls would load the readers only for that.
    const { readDocument } = await import('../read/readers.ts');
    return {
      page: await readDocument('html', shown?.location || url, head, shown?.body ?? body).catch(() => undefined),
    };
  }

  private async rendered(place: StoredPlace): Promise<ReturnType<typeof parseRenderedRecord> | null> {
    if (!place.renderedLength) return null;
    const { store, prefix } = this.folder;
    const start = place.offset + place.length;
    const packed = await store.read(`${prefix}pages/${place.filename}`, { start, end: start + place.renderedLength });
    try {
      return packed && parseRenderedRecord(gunzipSync(packed));
    } catch {
      return null;
    }
  }
}
