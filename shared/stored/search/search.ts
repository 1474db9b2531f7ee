import { readReport } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { detach } from '../../read/excerpt.ts';
import { LineCounter } from '../../read/line-counter.ts';
import { around } from '../../read/word-counter.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { requireArchive } from '../archive-list.ts';
import type { IndexOptions } from '../index-file.ts';
import type { PageMarkup } from './markup.ts';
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

function* placesIn({ url, text, stretches, isMarkup }: Hits): Generator<SearchPlace> {
  const lines = isMarkup && stretches.length > 0 ? new LineCounter(text) : null;
  for (const [start, end] of stretches) {
    const [match, shown] = [detach(text.slice(start, end)), around(text, start, end)];
    if (lines) yield { url, match, snippet: detach(shown.replace(/\s+/g, ' ')), line: lines.lineAt(start) };
    else yield { url, match, snippet: detach(shown.replaceAll('\n', '')) };
  }
}

/** A title mostly repeats a heading, so it is a place only where the text has none. */
function hitsInText(stored: StoredText, pattern: Pattern, withLinks: boolean): Hits[] {
  const hitsIn = (text: string): Hits => ({ url: stored.url, text, stretches: text ? pattern.find(text) : [] });
  const shown = hitsIn(pattern.mayBeIn(stored) ? stored.text.toString() : '');
  return [shown.stretches.length > 0 ? shown : hitsIn(stored.title), hitsIn((withLinks && stored.links) || '')];
}

async function* searchFor(folder: Folder, typed: string, options: SearchOptions): AsyncGenerator<Iterable<SearchPlace>> {
  const { regex, source = false, onEnd } = options;
  const pattern = regex ? regexPattern(typed) : plainPattern(typed);

  /** Only a regular expression can run away. Starting the clock for each file would cost more than the search. */
  function* placesAmong<File extends { url: string }>(files: File[], length: number, hitsOf: (file: File) => Hits[]): Generator<SearchPlace> {
    let current: File | undefined;
    const work = (): Hits[] =>
      files.flatMap((file) => {
        current = file;
        return hitsOf(file);
      });
    const complaint = (): string => `The pattern took too long on ${current?.url}, and the search was stopped. ${RUNAWAY_ADVICE}`;
    for (const hits of regex ? withinTimeLimit(length, work, complaint) : work()) yield* placesIn(hits);
  }

  if (source) {
    await requireArchive(folder);
    const { storedMarkup, withoutReferences } = await import('./markup.ts');
    const hitsInMarkup = ({ url, markup }: PageMarkup): Hits[] => {
      const spellings = [...new Set([markup, withoutReferences(markup)])];
      const hits = spellings.map((text) => ({ url, text, stretches: pattern.find(text), isMarkup: true }));
      return hits.sort((a, b) => b.stretches.length - a.stretches.length).slice(0, 1);
    };
    for await (const pages of storedMarkup(folder))
      yield placesAmong(pages, pages.reduce((sum, { markup }) => sum + markup.length, 0), hitsInMarkup);
  }

  let unsearched: Unsearched[] = [];
  function* inTexts(blocks: Iterable<TextBlock>): Generator<Iterable<SearchPlace>> {
    for (const block of blocks) {
      const texts = block.texts.filter(({ isDocument }) => isDocument || !source);
      const length = texts.reduce((sum, { text }) => sum + text.length, 0);
      if (texts.length > 0) yield placesAmong(texts, length, (stored) => hitsInText(stored, pattern, source));
      unsearched = block.unsearched;
    }
  }
  yield* askTexts(folder, options, inTexts);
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
      const { url, markup } = page;
      const complaint = (): string => `The selector took too long on ${url}, and the search was stopped.`;
      yield withinTimeLimit(markup.length, () => select(page), complaint).map((found) => ({ url, ...found }));
      searched.add(url);
    }
  }
  options.onEnd?.(await findUnsearched(folder, report, searched, false));
}

/** The places of `search`, some at a time. Each series must be read before the next is asked for. */
export function searchInSeries(folder: Folder, text: string, options: SearchOptions): AsyncIterable<Iterable<SearchPlace>> {
  return (options.select ? selectIn : searchFor)(folder, text, options);
}

/** Gives each place in a report's stored pages and documents where a text stands, as it is found. */
export async function* search(folder: Folder, text: string, options: SearchOptions = {}): AsyncGenerator<SearchPlace> {
  for await (const places of searchInSeries(folder, text, options)) yield* places;
}
