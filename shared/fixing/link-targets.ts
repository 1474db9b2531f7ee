import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { withoutHash } from '../url/route.ts';
import { originOf, pathOf, targetOf } from '../url/url-parts.ts';
import { HAS_HOST, partsOf, type Start } from './link-form.ts';
import type { SourceFile } from './source-file.ts';
import type { Sources } from './sources.ts';
import type { SourceLink } from './syntax/source-link.ts';

export const MARKUP_FILE = /\.(md|markdown|mdx)$/i;

/** Where a link leads once the site is built. */
export interface Target extends Start {
  url: string;
  /** A generator wrote its path, from the name of a source file. */
  isGenerated?: boolean;
}

export const isRelative = (value: string): boolean => !HAS_HOST.test(value) && !value.startsWith('/');

/** The file that a relative path names, from a source file's own folder. */
export const fileBeside = (file: string, value: string): string =>
  posix.join(posix.dirname(file), percentDecode(partsOf(value)[0]));

/** The file that a path names from the nearest of the folders that hold `file`. */
export const fileAbove = (file: string, path: string, paths: Set<string>): string | undefined =>
  file
    .split('/')
    .map((_, index, names) => posix.join('.', ...names.slice(0, index), path))
    .findLast((one) => paths.has(one));

const stemOf = (path: string): string => `/${path}`.replace(/(\/_?index)?\.\w+$|\/$/, '').replace(/^\/+/, '/');

function resolved(value: string, from: string, start: Omit<Target, 'url'>): Target[] {
  const url = URL.parse(value, from)?.href ?? '';
  return /^https?:/.test(url) ? [{ ...start, url }] : [];
}

/** Reads a source file's links as its generator and then a browser would. */
export class LinkTargets {
  /** The Markdown files, by the last name of their stems. */
  private readonly byName = new Map<string, string[]>();

  constructor(private readonly sources: Sources) {
    for (const path of [...sources.paths].filter((one) => MARKUP_FILE.test(one))) {
      const name = posix.basename(stemOf(path));
      if (!this.byName.get(name)?.push(path)) this.byName.set(name, [path]);
    }
  }

  /** One for each page that the file is, if the link is relative. None if that page is not known. */
  of(file: SourceFile, link: SourceLink, value: string): Target[] {
    const { pages } = this.sources;
    const { top } = pages;
    const fromTop = `./${value.replace(/^\//, '')}`;
    if (link.isFromTop) return resolved(fromTop, top, { base: top, top, isFromTop: true });
    const named = link.file === undefined ? this.fileNamed(file, link, value) : this.referred(file.path, link.file);
    if (named !== undefined) {
      const path = (base: string): string => (link.repeatsBase ? top + targetOf(base).slice(1) : partsOf(value)[2]);
      return pages.urlsOf(named).flatMap((base) => resolved(path(base), base, { base, top, isGenerated: true }));
    }
    const own = pages.urlsOf(file.path);
    const [base = top] = own;
    const root = `${originOf(base)}/`;
    if (HAS_HOST.test(value)) return resolved(value, base, { base, top: root });
    if (isRelative(value)) {
      const bases = own.map((url) => URL.parse(file.baseHref, url)?.href ?? url);
      return bases.flatMap((one) => resolved(value, one, { base: one, top: root }));
    }
    const slash = this.repositoryTop(fromTop) ?? root;
    return resolved(fromTop, slash, { base, top: slash });
  }

  /** In a repository a slash is its top, which may be any folder above the one that was checked. */
  private repositoryTop(path: string): string | undefined {
    const { isRepository, pages, rows } = this.sources;
    const names = isRepository ? pathOf(pages.top).split('/').slice(1, -1) : [];
    const tops = names.map((_, index) => `${originOf(pages.top)}/${names.slice(0, index + 1).join('/')}/`);
    return tops.findLast((top) => rows.has(withoutHash(URL.parse(path, top)?.href ?? '')));
  }

  private fileNamed({ path }: SourceFile, { syntax }: SourceLink, value: string): string | undefined {
    const { followsFiles, pages, paths, rows } = this.sources;
    const [name] = partsOf(value);
    if (!followsFiles || syntax !== 'markdown' || HAS_HOST.test(value) || !MARKUP_FILE.test(name)) return undefined;
    if (isRelative(value) && paths.has(fileBeside(path, value))) return fileBeside(path, value);
    // Docusaurus also looks from the top of its docs. Where the crawl met the link as written, no generator did.
    const [page = pages.top] = pages.urlsOf(path);
    if (name.startsWith('.') || rows.has(URL.parse(name, page)?.href ?? '')) return undefined;
    return fileAbove(path, percentDecode(name), paths);
  }

  /** The file that Hugo's `ref` or Jekyll's `link` names: one beside this one, or the only one whose path ends so. */
  private referred(file: string, name: string): string {
    if (name === '') return file;
    const all = this.byName.get(posix.basename(stemOf(name))) ?? [];
    const beside = all.filter((path) => stemOf(path) === stemOf(fileBeside(file, name)));
    const files = beside.length > 0 ? beside : all.filter((path) => stemOf(path).endsWith(stemOf(name)));
    return files.length === 1 ? (files[0] as string) : '';
  }
}
