import { tagLinks } from './html-links.ts';
import {
  aroundCode,
  bareUrls,
  blanked,
  LINE,
  linksBy,
  type SourceLink,
  type Span,
  spansOf,
  without,
} from './source-link.ts';

// https://docutils.sourceforge.io/docs/ref/rst/restructuredtext.html
const CODE_DIRECTIVE = /^\.\.\s+(?:code|code-block|sourcecode|doctest|testcode|testoutput|math|literalinclude)::/;
/** Explicit markup that is no target, footnote, substitution or directive. */
const COMMENT = /^\.\.(?:$|\s+(?![_[|]|[\w:+.-]+::))/;
/** It ends with its paragraph, and a title's line of backticks starts none. */
const INLINE_CODE = /(?<!`)``(?!`*\s)(?:(?!\n[ \t\r]*\n|\r[ \t]*\r).){1,1000}?``|:(?:code|samp|literal|file):`[^`]*`/gs;
/** This, and a target's URL, may be wrapped over several lines. */
const EMBEDDED = /<\s*([^\s<>`][^<>`]*?)(?<![^\\]_)\s*>`__?/dg;
const TARGET_START = String.raw`^([ \t]*)(?:\.\. _(?:\x60[^\x60]+\x60|(?:\\.|[^:\\\r\n])+):|__|:target:)`;
const WRAP = String.raw`[ \t]*\\?(?:\r\n?|\n)\1[ \t]+`;
const TARGET = new RegExp(String.raw`${TARGET_START}(?:${WRAP}|[ \t]+)(\S+(?:${WRAP}\S+)*)(?<![^\\]_)[ \t]*$`, 'dgm');
const PICTURE = /^[ \t]*\.\. (?:\|[^|\r\n]+\| )?(?:image|figure)::[ \t]+(\S+)/dgm;
const LINK_TEXT = /`[^`<>]*(?=<[^<>`]*>`_)/g;
const GRID_ROW = /^[ \t]*[|+].*[|+][ \t]*$/gm;
const SIMPLE_BORDER = /^[ \t]*=+(?: +=+)+[ \t]*$/;

const indentOf = (line: string): number => line.replace(/^\ufeff/, '').search(/\S/);

/** Literal blocks, comments and doctests, and simple tables. */
function blocksIn(source: string): { code: Span[]; tables: Span[] } {
  const [code, tables]: [Span[], Span[]] = [[], []];
  // Code goes on while lines are indented further than this.
  let outer: number | null = null;
  let [isDoctest, isTable, wasBorder] = [false, false, false];
  for (const span of spansOf(source, LINE)) {
    const line = source.slice(...span).trimEnd();
    const [indent, text] = [indentOf(line), line.trim()];
    isDoctest = text !== '' && (isDoctest || text.startsWith('>>> '));
    isTable = SIMPLE_BORDER.test(line) || (isTable && !(wasBorder && text === ''));
    wasBorder = SIMPLE_BORDER.test(line);
    if (isTable) tables.push(span);
    if (text === '') continue;
    if (outer !== null && indent <= outer) outer = null;
    if (outer !== null || isDoctest || COMMENT.test(text)) code.push(span);
    if (outer !== null) continue;
    if (CODE_DIRECTIVE.test(text) || (COMMENT.test(text) && text !== '..')) outer = indent;
    else if (text === '..' && !/^\s*?[\r\n]/.test(source.slice(span[1], span[1] + 80))) outer = indent;
    // A list item's text starts after its bullet.
    else if (text.endsWith('::') && !text.startsWith('.. '))
      outer = indent + (/^(?:[-*+]|[\d#]+\.) +/.exec(text)?.[0].length ?? 0);
  }
  return { code, tables };
}

function linksIn(text: string): SourceLink[] {
  const { links: inTags, tags } = tagLinks(text);
  const marked = [
    ...inTags,
    ...[EMBEDDED, TARGET].flatMap((pattern) => linksBy(text, pattern, { syntax: 'rst' })),
    ...linksBy(text, PICTURE, { syntax: 'quoted', namesFile: true }),
  ];
  return [...marked, ...bareUrls(blanked(without(text, marked), [...tags, ...spansOf(text, LINK_TEXT)]))];
}

/** Only an escaped space is part of a URL. */
export const unescapedRst = (written: string): string => written.replace(/\\(.)|\s/g, '$1');

export function rstLinks(source: string): SourceLink[] {
  const { code, tables } = blocksIn(source);
  const rows = [...tables, ...spansOf(source, GRID_ROW)];
  // A table's columns are drawn, so a URL of another length would break it.
  return aroundCode(source, [...code, ...spansOf(blanked(source, code), INLINE_CODE)], linksIn).map((link) =>
    rows.some(([start, end]) => link.start >= start && link.start < end) ? { obstacle: 'table', ...link } : link,
  );
}
