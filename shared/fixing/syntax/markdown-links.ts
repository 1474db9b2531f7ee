import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { HTML_CODE, tagLinks, templateLinks } from './html-links.ts';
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

/** The parser knows where blocks are, and not where within a line a link is. So it finds the code, and patterns the links. */
const parsers = {
  markdown: new MarkdownIt({ html: true }).use(footnotes).disable(['inline', 'footnote_tail']),
  // In MDX, indentation makes no code, and Markdown goes on inside tags.
  mdx: new MarkdownIt().disable(['inline', 'code']),
};

export const FRONT_MATTER = /^\ufeff?(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?:.*?[\r\n])?(?:\1|\.\.\.)[ \t]*(?=[\r\n]|$)/s;
/** MkDocs indents what these hold. A list item does the same, so the parser is shown one. */
const ADMONITION = /^([ \t]*)(?:!!!|\?\?\?\+?|===[+!]?) (?=\S)/gm;
const HIGHLIGHTED =
  /\{%-?\s*(highlight|comment)\b.*?\{%-?\s*end\1|\{\{[<%]\s*highlight\b.*?\{\{[<%]\s*\/highlight|\{\{[<%]\/\*.*?\*\/[>%]\}\}|\{\/\*.*?\*\/\}/gs;
const MODULE_LINE = /^(?:import|export)\s.*(?:(?:\r\n?|\n).+)*/gm;
const CODE_SPAN = /\\.|(`+)(?!`)(?:.*?[^`]\1(?!`))?/gs;
const CODE_ELEMENT = /<(pre|code)\b[^<>]*>.*?<\/\1>/gis;

const ESCAPED_BRACKET = /\\[\\[\]]/g;
const DESTINATION = String.raw`<([^<>\r\n]*)>|((?:\\.|[^\s()\\]|\([^\s()]{0,200}\))+)`;
const INLINE = new RegExp(String.raw`\]\(\s*(?:${DESTINATION})(?=\s*\)|\s+["'(])`, 'dg');
const DEFINITION = /^[ \t>]*\[(?!\^)[^\]\r\n]+\]:\s*(?:<([^<>\r\n]*)>|(\S+))(?=[ \t]*(?:["'(]|$))/dgm;
const AUTOLINK = /<(https?:\/\/[^\s<>]+)>/dg;
/** A URL in a link's text is no link. */
const LINK_TEXT = /\[[^[\]]*\](?=[([:])|>[^<>]*<\/a>/gi;

function codeIn(source: string, isMdx: boolean): Span[] {
  const matter = FRONT_MATTER.exec(source)?.[0] ?? '';
  const hasKeys = /^[\w"'-]+ *[:=]/m.test(matter);
  const code: Span[] = [...(hasKeys ? [[0, matter.length] as Span] : [])];
  const text = blanked(source, code);
  const starts = [...spansOf(text, LINE).map(([start]) => start), text.length];
  const shown = text.replace(/^\ufeff/, '').replace(ADMONITION, '$1-   ');
  for (const { type, map } of parsers[isMdx ? 'mdx' : 'markdown'].parse(shown, {})) {
    const [start = text.length, end = text.length] = map?.map((line) => starts[line]) ?? [];
    if (type === 'fence' || type === 'code_block') code.push([start, end]);
    if (type !== 'inline' && type !== 'html_block' && type !== 'tr_open') continue;
    for (const { index, 0: span, 1: ticks } of text.slice(start, end).matchAll(CODE_SPAN))
      if (ticks && span !== ticks) code.push([start + index, start + index + span.length]);
  }
  const rest = blanked(text, code);
  return [
    ...code,
    ...[HTML_CODE, HIGHLIGHTED, ...(isMdx ? [MODULE_LINE] : [])].flatMap((pattern) => spansOf(rest, pattern)),
  ];
}

function linksIn(text: string): SourceLink[] {
  const { links: inTags, tags } = tagLinks(text);
  const rest = blanked(text, tags);
  const code = spansOf(rest.includes('</') ? text : '', CODE_ELEMENT);
  const inProse = aroundCode(rest, code, (prose) => {
    const unescaped = prose.replace(ESCAPED_BRACKET, '\\_');
    const marked = [
      ...linksBy(unescaped, INLINE, { syntax: 'markdown' }).filter(
        ({ start }) => unescaped.lastIndexOf('[', start) >= 0,
      ),
      ...linksBy(unescaped, DEFINITION, { syntax: 'markdown' }),
      ...linksBy(prose, AUTOLINK, { syntax: 'quoted' }),
    ];
    return [...marked, ...bareUrls(blanked(without(prose, marked), spansOf(unescaped, LINK_TEXT)))];
  });
  return [...templateLinks(text), ...inTags, ...inProse];
}

export const markdownLinks = (source: string, isMdx: boolean): SourceLink[] =>
  aroundCode(source, codeIn(source, isMdx), linksIn);

export const unescapedMarkdown = (written: string): string => parsers.markdown.utils.unescapeAll(written);
