/** A URL as it stands in a source file. */
export interface SourceLink {
  start: number;
  end: number;
  /** What surrounds it, which decides how it is escaped. `bare` is running text, `quoted` has no escapes, and `rst` may be wrapped. */
  syntax: 'markdown' | 'attribute' | 'quoted' | 'rst' | 'bare';
  /** A template puts the site's address before it. */
  isFromTop?: boolean;
  /** It is only a fragment, and a generator puts this source file's URL before it. */
  file?: string;
  /** It is only the base path before `file`'s URL, which since Jekyll 4 has one of its own. */
  repeatsBase?: boolean;
  /** It names a file by its place among the sources, whatever the page's URL. */
  namesFile?: boolean;
  /** Why it must stay as it is. */
  obstacle?: 'code' | 'table';
}

export type Span = [start: number, end: number];

export const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** Not the punctuation after it (GFM, "Autolinks (extension)"). */
const BARE_URL = /(?<![\w/=])(https?:\/\/(?:[^\s<>()[\]"`|]|\([^\s<>()]{0,200}\))+)/dg;
const TRAILING = /[?!.,:;*_~'\\]{1,20}$/;

/** For each match of a pattern with the flags `d` and `g`: the last of its groups that matched. */
export function linksBy(text: string, pattern: RegExp, facts: Omit<SourceLink, 'start' | 'end'>): SourceLink[] {
  return Array.from(text.matchAll(pattern), ({ indices = [] }) => {
    const [start = 0, end = 0] = indices.slice(1).findLast(Boolean) ?? [];
    return { start, end, ...facts };
  });
}

export const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), ({ index, 0: match }) => [index, index + match.length]);

export function bareUrls(text: string): SourceLink[] {
  return linksBy(text, BARE_URL, { syntax: 'bare' }).map((link) => ({
    ...link,
    end: link.end - (TRAILING.exec(text.slice(link.start, link.end))?.[0].length ?? 0),
  }));
}

/** The text with spaces in these places, so that all else keeps its offset and its line. */
export function blanked(text: string, spans: Span[]): string {
  let [result, done] = ['', 0];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += text.slice(done, from) + text.slice(from, end).replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
    done = end;
  }
  return result + text.slice(done);
}

export const without = (text: string, links: SourceLink[]): string =>
  blanked(
    text,
    links.map(({ start, end }) => [start, end]),
  );

/** The links outside `code`, and then those within, which are marked. */
export function aroundCode(text: string, code: Span[], find: (text: string) => SourceLink[]): SourceLink[] {
  const within = code.flatMap(([from, to]) =>
    find(text.slice(from, to)).map((link) => ({
      ...link,
      start: from + link.start,
      end: from + link.end,
      obstacle: 'code' as const,
    })),
  );
  return [...find(blanked(text, code)), ...within];
}
