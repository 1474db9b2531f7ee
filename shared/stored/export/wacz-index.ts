import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { type IndexRecord, lookedUpAs, parseLine } from '../../storage/cdxj.ts';
import { withoutHash } from '../../url/route.ts';

/** So little of each index file is in memory at a time. */
const READ_BYTES = 1 << 16;
/** A replay reads one such block to find a URL. */
const BLOCK_LINES = 1000;

type OnRecord = (record: IndexRecord, timestamp: string) => void;

/** A CDXJ line's key and time, and its record. */
const keyOf = (line: string): string => line.slice(0, line.indexOf(' {'));

async function* linesOf({ store }: Folder, key: string): AsyncGenerator<string> {
  let rest = '';
  for (let start = 0; ; start += READ_BYTES) {
    // As latin1, strings sort as their bytes do.
    const text = (await store.read(key, { start, end: start + READ_BYTES }))?.toString('latin1') ?? '';
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
    if (text.length === READ_BYTES) continue;
    if (rest !== '') throw new CensusError(`${key} is damaged.`);
    return;
  }
}

/** The lines of sorted files, in order. */
async function* merged(folder: Folder, keys: string[]): AsyncGenerator<{ line: string; record: IndexRecord }> {
  const sources = keys.map((key) => ({ key, lines: linesOf(folder, key), next: undefined as string | undefined }));
  for (const source of sources) source.next = (await source.lines.next()).value;
  for (;;) {
    let first: (typeof sources)[number] | undefined;
    for (const source of sources)
      if (source.next !== undefined && (!first || source.next < (first.next as string))) first = source;
    if (first?.next === undefined) return;
    let record: IndexRecord;
    try {
      record = parseLine(first.next);
    } catch {
      throw new CensusError(`${first.key} is damaged.`);
    }
    yield { line: first.next, record };
    first.next = (await first.lines.next()).value;
  }
}

/** As replay tools expect it: without a route, which no server sees, and without our own fields. */
function replayLine(line: string): string {
  const key = keyOf(line);
  const { url, status, renderedLength: _, bodyAt: __, ...rest } = JSON.parse(line.slice(key.length));
  return `${key} ${JSON.stringify({ url: withoutHash(url), status: String(status), ...rest })}\n`;
}

/** All of a report's indexes as one, in blocks of lines. A record that several lines name has one. */
async function* plainBlocks(folder: Folder, keys: string[], onRecord?: OnRecord): AsyncGenerator<string[]> {
  let [block, groupKey, group] = [[] as string[], '', new Map<string, string>()];
  function endGroup(): void {
    for (const line of [...group.values()].sort()) block.push(line);
    group = new Map();
  }
  for await (const { line, record } of merged(folder, keys)) {
    if (keyOf(line) !== groupKey) endGroup();
    groupKey = keyOf(line);
    if (block.length >= BLOCK_LINES) {
      yield block;
      block = [];
    }
    onRecord?.(record, groupKey.slice(-14));
    const place = `${record.filename} ${record.offset}`;
    if (!group.has(place) || record.mime !== 'unk') group.set(place, replayLine(line));
  }
  endGroup();
  yield block;
}

/** The same line under ReplayWeb.page's key, which unlike pywb's keeps a closing slash, escapes and session ids. */
function aliasOf(line: string): string {
  const key = keyOf(line);
  const { url, requestBody } = JSON.parse(line.slice(key.length));
  const { hostname, port, pathname, search } = new URL(lookedUpAs(url, requestBody).toLowerCase());
  const host = hostname
    .replace(/^www\d*\./, '')
    .split('.')
    .reverse()
    .join(',');
  const query = search && `?${search.slice(1).split('&').sort().join('&')}`;
  return `${host}${port && `:${port}`})${pathname}${query}${line.slice(key.indexOf(' '))}`;
}

/** Gives each block with the first line of the next. */
async function* withEnds(blocks: AsyncIterable<string[]>): AsyncGenerator<[block: string[], end: string | null]> {
  let last: string[] | undefined;
  for await (const block of blocks) {
    if (last) yield [last, block[0] ?? null];
    last = block;
  }
  if (last) yield [last, null];
}

/** The index in blocks. A URL that ReplayWeb.page would seek in another block than pywb does is listed there too. */
export async function* indexBlocks(folder: Folder, keys: string[], onRecord: OnRecord): AsyncGenerator<string[]> {
  const strays: string[] = [];
  let start = '';
  for await (const [block, end] of withEnds(plainBlocks(folder, keys, onRecord))) {
    for (const alias of block.map(aliasOf)) if (alias < start || (end !== null && alias >= end)) strays.push(alias);
    start = end ?? '';
  }
  strays.sort().reverse();
  for await (const [block, end] of withEnds(plainBlocks(folder, keys))) {
    const own = [...block];
    while (strays.length > 0 && (end === null || (strays.at(-1) as string) < end)) own.push(strays.pop() as string);
    yield [...new Set(own)].sort();
  }
}

/** Gzips each block by itself, and lists where each begins, in the form that pywb calls ZipNum. */
export class BlockTable {
  readonly lines: string[];
  private offset = 0;

  constructor(filename: string) {
    this.lines = [`!meta 0 ${JSON.stringify({ format: 'cdxj-gzip-1.0', filename })}\n`];
  }

  pack(block: string[]): Buffer {
    const packed = gzipSync(Buffer.from(block.join(''), 'latin1'));
    const place = { offset: this.offset, length: packed.length, digest: `sha256:${hash('sha256', packed)}` };
    this.lines.push(`${keyOf(block[0] as string)} ${JSON.stringify(place)}\n`);
    this.offset += packed.length;
    return packed;
  }
}
