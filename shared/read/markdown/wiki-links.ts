import type MarkdownIt from 'markdown-it';
import { kindByName } from '../../model/kind.ts';

const WIKI_LINK = /\[\[([^[\]\n]+)\]\]/y;

/** Makes a parser read a GitHub wiki's `[[Page]]`, `[[text|Page]]` and `[[picture.png|alt=text]]`. */
export function wikiLinks(markdown: InstanceType<typeof MarkdownIt>): void {
  markdown.inline.ruler.before('link', 'wiki_link', (state, isSilent) => {
    WIKI_LINK.lastIndex = state.pos;
    const [written, inner] = WIKI_LINK.exec(state.src) ?? [];
    // `[[1]](url)` is an ordinary link, `'[[a]]` is escaped, and `[[_TOC_]]` asks for a table of contents.
    if (!written || !inner || state.pos + written.length > state.posMax) return false;
    if (state.src[state.pos + written.length] === '(' || state.src[state.pos - 1] === "'" || inner.startsWith('_TOC_'))
      return false;
    if (!isSilent) state.push('html_inline', '', 0).content = htmlOf(inner, markdown.utils.escapeHtml);
    state.pos += written.length;
    return true;
  });
}

function htmlOf(inner: string, escaped: (text: string) => string): string {
  const [first = '', ...rest] = inner.split('|').map((part) => part.trim());
  if (kindByName(first) === 'image') {
    const alt = rest.find((option) => option.startsWith('alt='))?.slice('alt='.length) ?? first;
    return `<img src="${escaped(first)}" alt="${escaped(alt)}">`;
  }
  const target = rest[0] ?? first;
  // A page's title may hold what would end a URL's path, or start with what looks like a scheme.
  const href = /^(https?:\/\/|mailto:|#)/.test(target)
    ? target
    : target.replace(/[%?:]/g, encodeURIComponent).replaceAll(' ', '-');
  return `<a href="${escaped(href)}">${escaped(first)}</a>`;
}
