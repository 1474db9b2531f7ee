import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import GithubSlugger from 'github-slugger';
import { Parser } from 'htmlparser2';
import type { Document, DocumentSource } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import { decodePlainText } from '../decode-text.ts';
import { excerpt } from '../excerpt.ts';
import { parsePage } from '../html/page-parser.ts';
import { TITLE_LENGTH } from '../html/read-page.ts';
import { LinkResolver } from '../link-resolver.ts';
import { isMistyped } from '../mistyped-link.ts';
import { renderMarkdown } from './render.ts';

/** Places that GitHub's own page has: lines of the source, and the README's box and tabs. */
const GITHUB_PLACE = /^(L\d+(C\d+)?(-L\d+(C\d+)?)?|readme|.+-ov-file)$/;
/** Their text is shown in an issue or a pull request, and its relative links start from there. */
const FORM_TEXT = /\/(issue|pull_request)_template[./]/i;
const HAS_HOST = /^([a-z][a-z\d+.-]*:|\/\/)/i;
/** GitHub puts it before every id, and its script finds one with or without. */
const ID_PREFIX = 'user-content-';
/** A file is shown at `/owner/repo/blob/branch/`. Branches lie one level above that, and GitHub's own pages two. */
const FILE_ABOVE = /^(\.\.\/){1,2}[^/]+\.(md|markdown|rst|txt|pdf|png|jpe?g|gif|svg|webp)$/i;
const MARKDOWN_ABOVE = /^\.\.\/\.\.\/(?!(\.\.|blob|tree|raw|edit|delete|blame|commits|wiki|releases|files)\/).+\.md$/i;

/** Reads a Markdown file as GitHub shows it. `top` is the URL of its repository's top. */
export function readMarkdown(body: Uint8Array, { url }: DocumentSource, top = `${originOf(url)}/`): Document {
  const { html, sourceLines } = renderMarkdown(decodePlainText(body).text);
  const content = parsePage(html);
  const resolver = new LinkResolver(url);
  const links: Link[] = [];
  const values: string[] = [];
  const uncheckedLines: number[] = [];
  for (const written of content.links) {
    const [value, line] = [written.value.trim(), sourceLines[written.line - 1] ?? 1];
    const reach = reachOf(value, url, top);
    if (reach === 'github') {
      uncheckedLines.push(line);
      continue;
    }
    const link = resolver.resolve(
      value.replace(/^\/(?!\/)/, () => top),
      line,
      written.text(),
    );
    if (!link) continue;
    if (written.isLoaded) link.isLoaded = true;
    if (reach === 'nowhere') Object.assign(link, { url: value, fragment: '', malformed: true });
    links.push(link.url.startsWith(top) ? asGitHubReadsIt(link) : link);
    values.push(written.value);
  }

  const headings = headingsIn(html);
  const slugger = new GithubSlugger();
  const ids = content.anchors.map((id) => id.toLowerCase().replace(ID_PREFIX, ''));
  return {
    title: excerpt(headings[0] ?? '', TITLE_LENGTH),
    text: content.text,
    links,
    imagesWithoutAlt: content.imagesWithoutAlt.map(({ source, line }) => ({
      source,
      line: sourceLines[line - 1] ?? 1,
    })),
    anchors: [...headings.map((heading) => slugger.slug(heading)), ...ids].flatMap((name) => [name, ID_PREFIX + name]),
    loadsByProxy: true,
    isCutShort: resolver.isExhausted,
    uncheckedLines: uncheckedLines.length > 0 ? uncheckedLines : undefined,
    writtenLinks: values.join('\n'),
  };
}

/** Only GitHub could answer for a link such as `../../issues`. Not even it has `../a.md` above the repository's top. */
function reachOf(value: string, url: string, top: string): 'checkable' | 'github' | 'nowhere' {
  if (HAS_HOST.test(value) || isMistyped(value)) return 'checkable';
  if (FORM_TEXT.test(url) && !value.startsWith('#')) return 'github';
  const folder = value.startsWith('/') ? '' : posix.dirname(pathOf(url).slice(pathOf(top).length));
  const path = posix.normalize(`./${folder}/${value.replace(/[?#].*/s, '')}`);
  if (!/^\.\.(\/|$)/.test(path)) return 'checkable';
  return FILE_ABOVE.test(path) || MARKDOWN_ABOVE.test(path) ? 'nowhere' : 'github';
}

/** `?raw=true` and `?plain=1` show the same file. A fragment that is not found as written is tried in lower case. */
function asGitHubReadsIt(link: Link): Link {
  const name = GITHUB_PLACE.test(link.fragment) ? '' : percentDecode(link.fragment);
  const fragment = name && (name === name.toLowerCase() ? link.fragment : encodeURI(name.toLowerCase()));
  return { ...link, url: link.url.slice(0, link.url.length - queryOf(link.url).length), fragment };
}

/** The text of each heading, whether it was written in Markdown or in HTML. */
function headingsIn(html: string): string[] {
  const headings: string[] = [];
  let text: string | null = null;
  const isHeading = (name: string): boolean => /^h[1-6]$/.test(name);
  new Parser({
    onopentagname(name) {
      if (isHeading(name)) text = '';
    },
    ontext(more) {
      if (text !== null) text += more;
    },
    onclosetag(name) {
      if (!isHeading(name) || text === null) return;
      headings.push(text);
      text = null;
    },
  }).end(html);
  return headings;
}
