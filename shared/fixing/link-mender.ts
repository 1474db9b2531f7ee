import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { decodeHTMLAttribute } from 'entities/decode';
import type { UrlRows } from '../format/url-rows.ts';
import { isPlaceholder, urlOfFile } from '../url/mount.ts';
import { withoutHash } from '../url/route.ts';
import { originOf, pathOf, targetOf } from '../url/url-parts.ts';
import { addressLike, HAS_HOST, partsOf, relativePath, rewritten, type Start } from './link-form.ts';
import type { Repairs } from './repairs.ts';
import type { SourceFile } from './source-file.ts';
import type { SourcePages } from './source-pages.ts';
import { unescapedMarkdown } from './syntax/markdown-links.ts';
import type { SourceLink } from './syntax/source-link.ts';

export const WHY_LEFT = {
  code: 'It stands in code, a comment or front matter.',
  table: "A link of another length would break the table's columns.",
  ambiguous: 'It is not clear which page this file becomes, and so where the link leads.',
  form: 'A link of this form cannot lead there.',
  'home-page': 'It redirects to a home page, so its own page may be gone.',
  'not-found': 'No source file has this link. It is mended already, or something else writes it.',
} as const;

/** What is to become of one link: its new `text`, or else `why` it is left. */
export interface Mend {
  /** The report's URLs that ask for it. */
  reasons: string[];
  to: string;
  text?: string;
  why?: keyof typeof WHY_LEFT;
}

export interface Sources {
  rows: UrlRows;
  repairs: Repairs;
  pages: SourcePages;
  /** Every file, of any kind, by its path from the top. */
  paths: Set<string>;
  isRepository: boolean;
  /** The generator turns a link to a source file into one to its page, as MkDocs does. */
  followsFiles: boolean;
}

const MARKUP_FILE = /\.(md|markdown|mdx)$/i;
const nameOf = (url: string): string => posix.basename(partsOf(url)[0]) + partsOf(url)[2];

/** A link as a browser or a generator reads it. */
export function valueIn(file: SourceFile, { start, end, syntax }: SourceLink): string {
  const written = file.decoded(file.text.slice(start, end));
  return syntax === 'markdown'
    ? unescapedMarkdown(written)
    : syntax === 'attribute'
      ? decodeHTMLAttribute(written)
      : written;
}

/** The file that a relative path names, from a source file's own folder. */
export const fileBeside = (file: string, value: string): string =>
  posix.join(posix.dirname(file), percentDecode(partsOf(value)[0]));

/** Works out where each link of a source file leads, and what should stand in its place. */
export class LinkMender {
  /** The report's faulty URLs by their last names. */
  private readonly byName: Map<string, string>;

  constructor(private readonly sources: Sources) {
    this.byName = new Map([...sources.repairs.wanted.keys()].map((url) => [nameOf(url), url]));
  }

  mend(file: SourceFile, link: SourceLink): Mend | null {
    const value = valueIn(file, link);
    if (value === '' || /\{[{%]|<[?%]/.test(value)) return null;
    const starts = this.startsOf(file, link, value);
    if (starts.length === 0) return this.suspect(value);
    const mends = starts.map((start) => this.mendFrom(start, file, link, value));
    const mend = mends.find(Boolean);
    if (!mend) return null;
    // One file may be several pages. A slash at the start has several meanings, of which the report knows one.
    const isClear = value.startsWith('/') || mends.every((one) => one === null || one.text === mend.text);
    const isDoubtful = mend.reasons.some((url) => this.sources.repairs.doubtful.has(url));
    const why = link.obstacle ?? mend.why ?? (isDoubtful ? 'home-page' : isClear ? undefined : 'ambiguous');
    return why ? { ...mend, text: undefined, why } : mend;
  }

  /** A relative link in a file that is no known page. */
  private suspect(value: string): Mend | null {
    const url = this.byName.get(nameOf(value));
    return url === undefined
      ? null
      : { reasons: [url], to: this.sources.repairs.wanted.get(url) ?? '', why: 'ambiguous' };
  }

  /** Where the link may start from. With `isBase`, its path stands for that very page. */
  private startsOf(file: SourceFile, link: SourceLink, value: string): (Start & { isBase?: boolean })[] {
    const { pages, isRepository, followsFiles, paths, rows } = this.sources;
    const own = pages.urlsOf(file.path);
    const top = pages.top;
    if (link.isFromTop) return [{ base: top, top, isFromTop: true }];
    const beside = link.syntax === 'markdown' && MARKUP_FILE.test(partsOf(value)[0]) && fileBeside(file.path, value);
    const named =
      link.file === undefined
        ? followsFiles && beside && paths.has(beside) && beside
        : this.referred(file.path, link.file);
    if (named || link.file !== undefined) return pages.urlsOf(named || '').map((base) => ({ base, top, isBase: true }));
    const [page = top] = own;
    const root = `${originOf(page)}/`;
    if (HAS_HOST.test(value)) return [{ base: page, top: root }];
    if (value.startsWith('/')) {
      // In a repository a slash is its top, which may be any folder above the one that was checked.
      const names = isRepository ? pathOf(top).split('/').slice(1, -1) : [];
      const tops = [root, ...names.map((_, index) => `${root + names.slice(0, index + 1).join('/')}/`)];
      const known = tops.filter((one) => rows.has(withoutHash(URL.parse(`.${value}`, one)?.href ?? '')));
      return [{ base: page, top: known.at(-1) ?? root }];
    }
    const baseHref = /<base\s[^>]*href\s*=\s*["']?([^\s"'>{]+)/i.exec(
      /\.x?html?$/i.test(file.path) ? file.text.slice(0, 20_000) : '',
    )?.[1];
    return own.map((url) => ({ base: URL.parse(baseHref ?? '', url)?.href ?? url, top: root }));
  }

  /** The file that Hugo's `ref` or Jekyll's `link` names: beside this one, or the only one whose path ends so. */
  private referred(file: string, name: string): string | undefined {
    const { paths } = this.sources;
    const stem = (path: string): string => `/${path}`.replace(/(\/_?index)?\.\w+$|\/$/, '').replace(/^\/+/, '/');
    if (name === '' || paths.has(fileBeside(file, name))) return name === '' ? file : fileBeside(file, name);
    const files = [...paths].filter((path) => MARKUP_FILE.test(path) && stem(path).endsWith(stem(name)));
    return files.length === 1 ? files[0] : undefined;
  }

  private mendFrom(
    start: Start & { isBase?: boolean },
    file: SourceFile,
    link: SourceLink,
    value: string,
  ): Mend | null {
    const { base, top, isFromTop, isBase } = start;
    const isRooted = isFromTop || /^\/(?!\/)/.test(value);
    const url = isBase
      ? URL.parse(partsOf(value)[2], base)
      : isRooted
        ? URL.parse(`./${value.replace(/^\//, '')}`, top)
        : URL.parse(value, base);
    const repair = url && /^https?:$/.test(url.protocol) && this.sources.repairs.for(url.href);
    if (!url || !repair) return null;
    const mend = { reasons: repair.reasons, to: repair.url };
    const placeOf = (one: string): string => withoutHash(one).replace(/\?.*/, '');
    if (placeOf(url.href) === placeOf(repair.url))
      return { ...mend, text: rewritten(link, file, url.href, repair.url, undefined) };
    const asFile = isRooted || HAS_HOST.test(value) ? undefined : this.fileFor(file, link, value, placeOf(repair.url));
    const address =
      asFile ?? (isBase || (link.namesFile && !HAS_HOST.test(value)) ? null : addressLike(value, repair.url, start));
    // A folder without an address has one that only the report knows.
    if (address === null || (HAS_HOST.test(address) && isPlaceholder(repair.url))) return { ...mend, why: 'form' };
    return { ...mend, text: rewritten(link, file, url.href, repair.url, address) };
  }

  /** The relative path to the source of a URL, where a link names sources. */
  private fileFor(file: SourceFile, link: SourceLink, value: string, url: string): string | undefined {
    const { pages, paths, followsFiles, rows } = this.sources;
    if (!link.namesFile && !(followsFiles && link.syntax === 'markdown')) return undefined;
    const folders = file.path.split('/').map((_, index, names) => names.slice(0, index));
    const asset = (): string | undefined =>
      folders.map((names) => [...names, ...pages.namesIn(url)].join('/')).findLast((path) => paths.has(path));
    const isPage = rows.get(url)?.kind === 'html';
    const source = !rows.get(url)?.internal
      ? undefined
      : isPage
        ? MARKUP_FILE.test(partsOf(value)[0]) && pages.fileOf(url)
        : asset();
    const escaped = (path: string): string => targetOf(urlOfFile('https://host/', path));
    return source ? relativePath(escaped(file.path).replace(/[^/]*$/, ''), escaped(source), value) : undefined;
  }
}
