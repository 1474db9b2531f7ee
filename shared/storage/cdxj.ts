import type { StoredPage } from '../model/visit.ts';
import { surt } from './surt.ts';

/** Each index file is sorted, and has at most about this many lines, so that no sort needs the whole site in memory. */
export const INDEX_LINES = 50_000;

const WARC_NAME = /^[\w-]{1,36}\.warc\.gz$/;

export interface IndexRecord {
  url: string;
  mime: string;
  status: number;
  /** Of the body as it was sent. */
  digest?: string;
  filename: string;
  offset: number;
  length: number;
  /** The length of the record that follows, if that holds the rendered document. */
  renderedLength?: number;
  /** For a revisit: the record that holds its body. */
  original?: Pick<IndexRecord, 'mime' | 'filename' | 'offset' | 'length'>;
  /** Only if it is POST. */
  method?: string;
}

/** `index` lists what the census read, and `files` what only `--archive` stores. */
export type IndexKind = 'index' | 'files';

export function indexName(number: number, kind: IndexKind = 'index'): string {
  return `pages/${kind}-${String(number).padStart(5, '0')}.cdxj`;
}

/** Replay tools look a POST up as a URL whose query has each value of its JSON, by its innermost key. */
function asQuery(json: string): string {
  const query = new URLSearchParams();
  const counts = new Map<string, number>();
  function add(key: string, value: unknown): void {
    if (value instanceof Object) {
      for (const [name, item] of Object.entries(value)) add(Array.isArray(value) ? key : name, item);
    } else if (value !== '') {
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      query.set(count > 1 ? `${key}.${count}_` : key, String(value));
    }
  }
  try {
    add('', JSON.parse(json));
  } catch {
    // A placeholder has taken the place of a number.
    add('', json);
  }
  return String(query);
}

export function lookedUpAs(url: string, requestBody: string | undefined): string {
  return requestBody ? `${url}${url.includes('?') ? '&' : '?'}__wb_method=POST&${requestBody}` : url;
}

type IndexPlace = Pick<IndexRecord, 'filename' | 'offset' | 'length' | 'renderedLength' | 'original'>;

export function indexPlace({ file, offset, length, renderedLength, original }: StoredPage, mime = ''): IndexPlace {
  return {
    length: length - (renderedLength ?? 0),
    offset,
    filename: file,
    renderedLength,
    original: original && { mime, filename: original.file, offset: original.offset, length: original.length },
  };
}

/** `post` is the JSON that was sent for it. */
export function indexLine(url: string, mime: string, status: number, stored: StoredPage, post?: string): string {
  const { time, digest } = stored;
  const { original, ...place } = indexPlace(stored, mime);
  const requestBody = post && asQuery(post);
  const record = {
    url,
    mime: original ? 'warc/revisit' : mime,
    status,
    digest,
    ...place,
    // To pywb, `original` is another name for `url`.
    bodyAt: original,
    method: post && 'POST',
    requestBody,
  };
  const key = surt(lookedUpAs(url, requestBody));
  return `${key} ${time.replace(/\D/g, '').slice(0, 14)} ${JSON.stringify(record)}\n`;
}

/** A revisit gets its own type back. */
export function parseLine(line: string): IndexRecord {
  const record = JSON.parse(line.slice(line.indexOf(' {')));
  return record.bodyAt ? { ...record, mime: record.bodyAt.mime, original: record.bodyAt } : record;
}

const isCount = (number: number): boolean => Number.isInteger(number) && number >= 0 && number < 2 ** 31;

/** Passes over damaged lines, and those that name a file outside `pages/`. */
export function* usableRecords(index: Buffer): Generator<IndexRecord> {
  for (let start = 0, end = index.indexOf(10); end >= 0; start = end + 1, end = index.indexOf(10, start)) {
    try {
      const record = parseLine(index.toString('utf8', start, end));
      const { url, filename, offset, length } = record;
      if (typeof url === 'string' && WARC_NAME.test(filename) && isCount(offset) && isCount(length)) yield record;
    } catch {
      // Not JSON.
    }
  }
}
