import { readReport } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { detach } from '../../read/excerpt.ts';
import { LineCounter } from '../../read/line-counter.ts';
import { around } from '../../read/word-counter.ts';
import type { IndexRecord } from '../../storage/cdxj.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { requireArchive } from '../archive-list.ts';
import type { IndexOptions } from '../index-file.ts';
import type { Work } from '../threads.ts';
import { bestHits, type Hits, hitsAmong } from './hits.ts';
import { type Pattern, plainPattern, regexPattern, type Stretch } from './pattern.ts';
import { askTexts, type StoredText, type TextBlock } from './text-index.ts';
import type { Unsearched } from './unsearched.ts';

export interface SearchOptions extends IndexOptions {
  /** The text is a regular expression. */
  regex?: boolean;
  /** Look in the pages' markup, and also in the documents' links. */
  source?: boolean;
  /** The text is a CSS selector. */
  select?: boolean;
  /** Called while markup is searched, with the number of stored files that are done, and of all. */
  onSearched?(done: number, total: number): void;
  /** Called after the last place, with what was not searched. */
  onEnd?(unsearched: Unsearched[]): void;
}

export interface SearchPlace {
  url: string;
  /** As it stands there. For a selector, the element's text. */
  match: string;
  /** The match with what stands around it, on one line. */
  snippet: string;
  /** In a page's markup. */
  line?: number;
}

/** More than a snippet's side, even if each character takes 3. */
const SIDE_BYTES = 200;

function* placesIn(found: Hits[]): Generator<SearchPlace> {
  for (const { url, text, stretches, isMarkup } of found) {
    const lines = isMarkup && new LineCounter(text);
    for (const [start, end] of stretches) {
      const [match, shown] = [detach(text.slice(start, end)), around(text, start, end)];
      if (lines) yield { url, match, snippet: detach(shown.replace(/\s+/g, ' ')), line: lines.lineAt(start) };
      else yield { url, match, snippet: detach(shown.replaceAll('\n', '')) };
    }
  }
}

/** Only as much is decoded as a snippet can show. */
function hitsAround(url: string, bytes: Buffer, [start, end]: Stretch): Hits {
  const [before, match] = [
    bytes.toString('utf8', Math.max(0, start - SIDE_BYTES), start),
    bytes.toString('utf8', start, end),
  ];
  const text = before + match + bytes.toString('utf8', end, end + SIDE_BYTES);
  return { url, text, stretches: [[before.length, before.length + match.length]] };
}

/** A title mostly repeats a heading, so it is a place only where the text has none. */
function hitsInText({ url, text: bytes, hasOddCase, title }: StoredText, pattern: Pattern): Hits[] {
  const inBytes = hasOddCase ? undefined : pattern.findInBytes?.(bytes);
  const shown =
    inBytes?.map((stretch) => hitsAround(url, bytes, stretch)) ?? bestHits(url, [bytes.toString()], pattern);
  return shown.length > 0 ? shown : bestHits(url, [title], pattern);
}

/** Searching the markup reads every stored page. */
async function* inPages<Given, Result>(
  folder: Folder,
  work: Work<Given, IndexRecord, Result>,
  given: Given,
  { onSearched }: SearchOptions,
): AsyncGenerator<Result[]> {
  const { workOnFiles } = await import('../stored-files.ts');
  yield* workOnFiles(folder, work, given, { onProgress: onSearched, isWanted: (kind) => kind === 'html' });
}

async function* searchFor(
  folder: Folder,
  typed: string,
  options: SearchOptions,
): AsyncGenerator<Iterable<SearchPlace>> {
  const { regex, source = false, onEnd } = options;
  const pattern = regex ? regexPattern(typed) : plainPattern(typed);
  const markup = source ? await import('./markup.ts') : undefined;
  for await (const hits of markup ? inPages(folder, markup.markupSearch, { typed, regex }, options) : [])
    if (hits.some((found) => found.length > 0)) yield placesIn(hits.flat());
  let unsearched: Unsearched[] = [];
  function* inBlocks(blocks: Iterable<TextBlock>): Generator<Iterable<SearchPlace>> {
    for (const block of blocks) {
      const texts = block.texts.filter(({ isDocument }) => isDocument || !source);
      const found = hitsAmong(texts, pattern, (stored) => [
        ...hitsInText(stored, pattern),
        ...(markup && stored.links ? bestHits(stored.url, markup.readingsOf(stored.links), pattern) : []),
      ]).flat();
      if (found.length > 0) yield placesIn(found);
      unsearched = block.unsearched;
    }
  }
  yield* askTexts(folder, options, inBlocks, source ? undefined : pattern.phrase);
  onEnd?.(unsearched);
}

async function* selectIn(folder: Folder, css: string, options: SearchOptions): AsyncGenerator<SearchPlace[]> {
  if (options.regex || options.source) throw new CensusError('A selector takes neither --regex nor --source.');
  const [{ selection }, { findUnsearched }] = await Promise.all([import('./select.ts'), import('./unsearched.ts')]);
  const report = await readReport(folder, 'The folder');
  await requireArchive(folder);
  const searched = new FingerprintSet();
  for await (const pages of inPages(folder, selection, css, options)) {
    for (const { url } of pages) searched.add(url);
    const places = pages.flatMap(({ url, found }) => found.map((one) => ({ url, ...one })));
    if (places.length > 0) yield places;
  }
  options.onEnd?.(await findUnsearched(folder, report, searched, false));
}

/** The places of `search`, some at a time. */
export function searchInSeries(
  folder: Folder,
  text: string,
  options: SearchOptions,
): AsyncIterable<Iterable<SearchPlace>> {
  return (options.select ? selectIn : searchFor)(folder, text, options);
}

/** Gives each place in a report's stored pages and documents where a text stands, as it is found. */
export async function* search(folder: Folder, text: string, options: SearchOptions = {}): AsyncGenerator<SearchPlace> {
  for await (const places of searchInSeries(folder, text, options)) yield* places;
}
