import { readReport } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { detach } from '../../read/excerpt.ts';
import { LineCounter } from '../../read/line-counter.ts';
import { around } from '../../read/word-counter.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { requireArchive } from '../archive-list.ts';
import type { IndexOptions } from '../index-file.ts';
import { type Pattern, plainPattern, regexPattern, type Stretch } from './pattern.ts';
import { askTexts, type StoredText, type TextBlock } from './text-index.ts';
import { withinTimeLimit } from './time-limit.ts';
import type { Unsearched } from './unsearched.ts';

export interface SearchOptions extends IndexOptions {
  /** The text is a regular expression. */
  regex?: boolean;
  /** Look in the pages' markup, and also in the documents' links. */
  source?: boolean;
  /** The text is a CSS selector. */
  select?: boolean;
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

/** A text, and where it matches. */
interface Hits {
  url: string;
  text: string;
  stretches: Stretch[];
  isMarkup?: boolean;
}

const RUNAWAY_ADVICE = 'Avoid a repeat within a repeat, as in (a+)+, and a leading .*';

/** More than a snippet's side, even if each character takes 3. */
const SIDE_BYTES = 200;

const hasAny = ({ stretches }: Hits): boolean => stretches.length > 0;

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

/** Of several ways to read one text, that with the most matches. */
function bestHits(url: string, readings: string[], pattern: Pattern, isMarkup = false): Hits[] {
  const hits = [...new Set(readings)].map((text) => ({ url, text, stretches: pattern.find(text), isMarkup }));
  return hits
    .filter(hasAny)
    .sort((a, b) => b.stretches.length - a.stretches.length)
    .slice(0, 1);
}

/** A title mostly repeats a heading, so it is a place only where the text has none. */
function hitsInText({ url, text: bytes, hasOddCase, title }: StoredText, pattern: Pattern): Hits[] {
  const inBytes = hasOddCase ? undefined : pattern.findInBytes?.(bytes);
  const shown =
    inBytes?.map((stretch) => hitsAround(url, bytes, stretch)) ?? bestHits(url, [bytes.toString()], pattern);
  return shown.length > 0 ? shown : bestHits(url, [title], pattern);
}

/** Several files share one time limit, since starting its clock costs more than searching a page. */
function hitsAmong<File extends { url: string; text: { length: number } }>(
  files: File[],
  { mayRunAway }: Pattern,
  hitsOf: (file: File) => Hits[],
): Hits[] {
  let current: File | undefined;
  const work = (): Hits[] =>
    files.flatMap((file) => {
      current = file;
      return hitsOf(file);
    });
  if (!mayRunAway) return work();
  const length = files.reduce((sum, { text }) => sum + text.length, 0);
  const complaint = (): string =>
    `The pattern took too long on ${current?.url}, and the search was stopped. ${RUNAWAY_ADVICE}`;
  return withinTimeLimit(length, work, complaint);
}

async function* searchFor(
  folder: Folder,
  typed: string,
  options: SearchOptions,
): AsyncGenerator<Iterable<SearchPlace>> {
  const { regex, source = false, onEnd } = options;
  const pattern = regex ? regexPattern(typed) : plainPattern(typed);
  const markup = source ? await import('./markup.ts') : undefined;
  if (markup) {
    for await (const pages of markup.storedMarkup(folder)) {
      const found = hitsAmong(pages, pattern, ({ url, text, served }) =>
        bestHits(url, [...new Set([served, text])].flatMap(markup.readingsOf), pattern, true),
      );
      if (found.length > 0) yield placesIn(found);
    }
  }
  let unsearched: Unsearched[] = [];
  yield* askTexts(folder, options, function* (blocks: Iterable<TextBlock>) {
    for (const block of blocks) {
      const texts = block.texts.filter(({ isDocument }) => isDocument || !source);
      const found = hitsAmong(texts, pattern, (stored) => [
        ...hitsInText(stored, pattern),
        ...(markup && stored.links ? bestHits(stored.url, markup.readingsOf(stored.links), pattern) : []),
      ]);
      if (found.length > 0) yield placesIn(found);
      unsearched = block.unsearched;
    }
  });
  onEnd?.(unsearched);
}

async function* selectIn(folder: Folder, css: string, options: SearchOptions): AsyncGenerator<SearchPlace[]> {
  if (options.regex || options.source) throw new CensusError('A selector takes neither --regex nor --source.');
  const [{ selectorOf }, { storedMarkup }, { findUnsearched }] = await Promise.all([
    import('./select.ts'),
    import('./markup.ts'),
    import('./unsearched.ts'),
  ]);
  const select = selectorOf(css);
  const report = await readReport(folder, 'The folder');
  await requireArchive(folder);
  const searched = new FingerprintSet();
  for await (const pages of storedMarkup(folder)) {
    for (const page of pages) {
      const { url, text } = page;
      const complaint = (): string => `The selector took too long on ${url}, and the search was stopped.`;
      yield withinTimeLimit(text.length, () => select(page), complaint).map((found) => ({ url, ...found }));
      searched.add(url);
    }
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
