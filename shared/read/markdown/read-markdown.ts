import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import GithubSlugger from 'github-slugger';
import { Parser } from 'htmlparser2';
import type { Document, DocumentSource } from '../../model/document.ts';
import { kindByName } from '../../model/kind.ts';
import type { Link } from '../../model/link.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import { decodePlainText } from '../decode-text.ts';
import { excerpt } from '../excerpt.ts';
import { parsePage } from '../html/page-parser.ts';
import { TITLE_LENGTH } from '../html/read-page.ts';
import { LinkResolver } from '../link-resolver.ts';
import { isMistyped } from '../mistyped-link.ts';
import type { Dialect } from './dialect.ts';
import { renderMarkdown } from './render.ts';

/** Places that GitHub's own page has: lines of the source, and the README's box and tabs. */
const GITHUB_PLACE = /^(L\d+(C\d+)?(-L\d+(C\d+)?)?|readme|.+-ov-file)$/;
/** Their text is shown in an issue or a pull request, and its relative links start from there. */
const FORM_TEXT = /\/(issue|pull_request)_template[./]/i;
/** A wiki finds a picture from its own top, though any other link that starts with `/` leads from GitHub's. */
const WIKI_FILE = /^\/(?!.*\/(blob|raw|wiki|assets|files)\/).*\.(png|jpe?g|gif|svg|webp)$/i;
const HAS_HOST = /^([a-z][a-z\d+.-]*:|\/\/)/i;
/** GitHub puts it before every id, and its script finds one with or without. */
const ID_PREFIX = 'user-content-';
/** A file is shown at `/owner/repo/blob/branch/`. Branches lie one level above that, and GitHub's own pages two. */
const FILE_ABOVE = /^(\.\.\/){1,2}[^/]+\.(mdx?|markdown|rst|txt|pdf|png|jpe?g|gif|svg|webp)$/i;
const MARKDOWN_ABOVE = /^\.\.\/\.\.\/(?!(\.\.|blob|tree|raw|edit|delete|blame|commits|wiki|releases|files)\/).+\.md$/i;
/** Generators let a heading name itself: `{#id}`, `{: #id .class}`, that as an MDX comment, or `[#id]`. */
const OWN_ID = /\s*(?:\{(?::|\/\*)?\s*(?:\.[\w-]+\s+)*#([^\s}*]+)[^{}]*\}|\[#([^\s\]]+)\])\s*$/;

/** Reads a Markdown file as GitHub shows it. `top` is the URL of its repository's top. */
export function readMarkdown(
  body: Uint8Array,
  { url }: DocumentSource,
  top = `${originOf(url)}/`,
  dialect: Dialect = 'gfm',
): Document {
  const { html, sourceLines } = renderMarkdown(decodePlainText(body).text, dialect);
  const content = parsePage(html);
  const resolver = new LinkResolver(url);
  const links: Link[] = [];
  const values: string[] = [];
  const uncheckedLines: number[] = [];
  for (const written of content.links) {
    const [typed, line] = [written.value.trim(), sourceLines[written.line - 1] ?? 1];
    const value = dialect === 'wiki' ? fromWikiTop(typed, url) : typed;
    const reach = isRoute(typed, dialect) ? 'github' : reachOf(value, url, top);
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
  const ownIds = headings.flatMap((heading) => OWN_ID.exec(heading)?.slice(1).find(Boolean) ?? []);
  const ids = [...content.anchors, ...ownIds].map((id) => id.toLowerCase().replace(ID_PREFIX, ''));
  return {
    title: excerpt(headings[0]?.replace(OWN_ID, '') ?? '', TITLE_LENGTH),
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

/** Whether only the site that shows the file could answer for a link. MDX is made into one, and a wiki lies within GitHub's. */
function isRoute(value: string, dialect: Dialect): boolean {
  if (dialect === 'gfm' || HAS_HOST.test(value) || isMistyped(value)) return false;
  const path = value.replace(/[?#].*/s, '');
  if (dialect === 'wiki') return /^(\/|\.\.(?!\/wiki(\/|$)))/.test(path) && !WIKI_FILE.test(path);
  const namesFile = /\.(mdx|markdown|[jt]sx?|py|sh|toml)$/i.test(path) || (kindByName(path) ?? 'html') !== 'html';
  return path !== '' && (/^[/@~]/.test(path) || !path.includes('.') || !namesFile);
}

/** A wiki shows all its pages in one folder, `wiki/`, but for the home page, which stands in that folder's place. */
function fromWikiTop(value: string, url: string): string {
  if (HAS_HOST.test(value) || isMistyped(value) || /^([#?/]|$)/.test(value)) return value;
  const folder = /\/(home|_sidebar|_footer)\.\w+$/i.test(url)
    ? /^(\.\.?\/)?wiki(\/|(?=#|$))/
    : /^\.\.\/wiki(\/|(?=#|$))/;
  return `/${value.replace(folder, '')}`;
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
