/// <reference path="./markdown-it-footnote.d.ts" />
import MarkdownIt, { type Token } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import type { Dialect } from './dialect.ts';
import { mdx } from './mdx.ts';
import { wikiLinks } from './wiki-links.ts';

/** GitHub shows these as text, or drops them (GFM, "Disallowed Raw HTML", and its sanitiser). */
const INERT_TAG =
  /<(?=\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext|base|link|meta|object|embed)[\s/>])/gi;
const FRONT_MATTER = /^---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
/** No NUL of the source survives parsing, so a number between two can only be ours. */
const LINE_MARK = /\0(\d+)\0/;

/** The lines before each inline token within its block. The parser keeps only the lines of blocks. */
const linesBefore = new WeakMap<Token, number>();
const parsers = new Map<Dialect, InstanceType<typeof MarkdownIt>>();

function newParser(dialect: Dialect): InstanceType<typeof MarkdownIt> {
  const markdown = new MarkdownIt({ html: true, linkify: true }).use(footnotes).disable('footnote_inline');
  // The link resolver judges and escapes what was written. GitHub escapes a backslash, so it is no separator.
  markdown.validateLink = () => true;
  markdown.normalizeLink = (url) => (/^[a-z]:\\/i.test(url) ? url : url.replaceAll('\\', '%5C'));
  markdown.normalizeLinkText = (text) => text;
  // GFM, "Autolinks (extension)": a bare name is a link only after `www.`. Else `setup.py` would be one.
  markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false }).add('//', null);
  markdown.linkify.add('www.', {
    validate: (text, position, self) =>
      Math.max(0, self.testSchemaAt(`//www.${text.slice(position)}`, 'http:', 0) - '//www.'.length),
    normalize: (match) => void Object.assign(match, { url: `http://${match.url}` }),
  });

  markdown.inline.State = class extends markdown.inline.State {
    private counted = 0;
    private lines = 0;

    override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
      for (; this.counted < this.pos; this.counted++) if (this.src[this.counted] === '\n') this.lines++;
      const token = super.push(type, tag, nesting);
      linesBefore.set(token, this.lines + Number(type.endsWith('break')));
      return token;
    }
  };

  const { rules } = markdown.renderer;
  const labelOf = (token?: Token): string => markdown.utils.escapeHtml(String(token?.meta?.label));
  rules.html_block = (tokens, index) => tokens[index]?.content.replace(INERT_TAG, '&lt;') ?? '';
  rules.html_inline = rules.html_block;
  rules.footnote_ref = (tokens, index) => `<sup id="fnref-${labelOf(tokens[index])}"></sup>`;
  rules.footnote_open = (tokens, index) => `<li id="fn-${labelOf(tokens[index])}">`;
  rules.footnote_anchor = () => '';
  if (dialect !== 'gfm') markdown.use(dialect === 'mdx' ? mdx : wikiLinks);
  return markdown;
}

function lineMark(line: number): Token {
  return Object.assign(new MarkdownIt.Token('html_inline', '', 0), { content: `\0${line}\0` });
}

/** Puts a mark before each token that can hold a link. */
function markLines(blocks: Token[]): Token[] {
  let start = 1;
  return blocks.flatMap((block) => {
    // A table's cell has the line of its row.
    if (block.map) start = block.map[0] + 1;
    let line = start;
    block.children &&= block.children.flatMap((token) => {
      line = linesBefore.has(token) ? start + (linesBefore.get(token) ?? 0) : line;
      return ['link_open', 'image', 'html_inline'].includes(token.type) ? [lineMark(line), token] : token;
    });
    return block.type === 'html_block' ? [lineMark(start), block] : block;
  });
}

/** Text between two rules is front matter only if it has a key. Its lines stay, empty. */
function withoutFrontMatter(source: string): string {
  return source.replace(FRONT_MATTER, (matter) => (/^[\w"'-]+ *:/m.test(matter) ? matter.replace(/.+/g, '') : matter));
}

/** Markdown as HTML. `sourceLines` gives, for each line of that from 0, the line of the source that it shows. */
export function renderMarkdown(source: string, dialect: Dialect = 'gfm'): { html: string; sourceLines: number[] } {
  const markdown = parsers.get(dialect) ?? newParser(dialect);
  parsers.set(dialect, markdown);
  const environment = {};
  const tokens = markLines(markdown.parse(withoutFrontMatter(source), environment));
  const pieces = markdown.renderer.render([lineMark(1), ...tokens], markdown.options, environment).split(LINE_MARK);
  const sourceLines = [1];
  let html = '';
  for (let index = 1; index < pieces.length; index += 2) {
    const piece = pieces[index + 1] ?? '';
    // Within a comment, the new line parts no word.
    html += `<!--\n-->${piece}`;
    for (const offset of piece.split('\n').keys()) sourceLines.push(Number(pieces[index]) + offset);
  }
  return { html, sourceLines };
}
