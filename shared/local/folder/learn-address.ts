import { Parser } from 'htmlparser2';
import { CensusError } from '../../model/census-error.ts';
import { decodeMarkup, decodePlainText } from '../../read/decode-text.ts';
import { readPage } from '../../read/html/read-page.ts';
import { readRobots } from '../../read/robots/robots.ts';
import { readSitemap } from '../../read/sitemap/sitemap.ts';
import { isPlaceholder, isUnder, type Mount, mountOf, sourcePath, urlOfFile } from '../../url/mount.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { isTemplate } from '../../url/template.ts';
import { originOf, pathOf } from '../../url/url-parts.ts';
import type { FolderFiles } from './folder-files.ts';
import { heldAt } from './static-host.ts';

export type Address = Pick<Mount, 'url' | 'source'>;

const SITEMAP_NAMES = ['sitemap.xml', 'sitemap-index.xml', 'sitemap_index.xml', 'sitemap.xml.gz'];
const MOST_SAMPLES = 1000;
const SAMPLED_PAGES = 50;
const DEEPEST_BASE = 12;
const MOST_ENTRANCES = 4;

/** Where a built folder will stand, by its own word. `index` is its first page, and `origin` its placeholder. */
export async function learnAddress(
  files: FolderFiles,
  index: string,
  pages: string[],
  origin: string,
): Promise<Address> {
  const entrances = entrancesFrom(files, index);
  for (const entrance of entrances) {
    // Below the top, a page's own address is not the folder's.
    const mayBeTop = entrance === index;
    for (const [source, named] of ownUrls(files, entrance)) {
      const url = likeliestBase([named], (rest) => (mayBeTop || rest !== '/') && mayBeNamed(files, rest, named));
      if (url) return { url, source: `${source} in ${sourcePath(files, entrance)}` };
    }
  }
  const folders = new Set(['', ...entrances.slice(1).map((entrance) => entrance.replace(/[^/]*$/, ''))]);
  for (const folder of folders) {
    for (const name of SITEMAP_NAMES.map((one) => folder + one)) {
      const holds = (rest: string): boolean => (folder === '' || rest !== '/') && heldAt(files, rest) !== null;
      const url = likeliestBase(await urlsInSitemap(files, name, origin), holds);
      if (url) return { url, source: sourcePath(files, name) };
    }
  }
  const [host = ''] = decodePlainText(bytesOf(files, 'CNAME')).text.trim().split(/\s/);
  const named = toStartUrl(host)?.url;
  if (named && !isPlaceholder(named)) return { url: `${originOf(named)}/`, source: sourcePath(files, 'CNAME') };
  for (const entrance of entrances) {
    const url = baseOfLinks(files, entrance, pages, origin);
    if (url) return { url, source: `the root-relative links in ${sourcePath(files, entrance)}` };
  }
  return { url: `${origin}/`, source: null };
}

/** The first page, and those that it refreshes into, as the top of a site with versions or languages does. */
function entrancesFrom(files: FolderFiles, index: string): string[] {
  const entrances = new Set([index]);
  for (const file of entrances) {
    const written = headOf(bytesOf(files, file)).refresh;
    const target = written && URL.parse(written, urlOfFile('https://host/', file))?.pathname.split('/');
    // From the root, its path may start with the base that is being looked for.
    const rests = target ? target.slice(1).map((_, skipped) => `/${target.slice(1 + skipped).join('/')}`) : [];
    const next = rests.map((rest) => (rest === '/' ? null : heldAt(files, rest))).find((held) => held !== null);
    if (next && entrances.size < MOST_ENTRANCES) entrances.add(next);
  }
  return [...entrances];
}

/** The folder's sitemaps: those of its own that robots.txt names, or else the first with a usual name. */
export function sitemapsOf(files: FolderFiles, url: string): string[] {
  const { sitemaps } = readRobots(bytesOf(files, 'robots.txt'), originOf(url), '');
  const own = sitemaps.filter((sitemap) => mountOf([{ url }], sitemap));
  const usual = SITEMAP_NAMES.find((name) => files.file([name]) !== null);
  return own.length > 0 || usual === undefined ? own : [url + usual];
}

/** For a file that need not be there. One that is unreadable is noted. */
function bytesOf(files: FolderFiles, name: string): Uint8Array {
  const file = files.file(name.split('/'));
  try {
    return file === null ? new Uint8Array() : files.read(file);
  } catch {
    return new Uint8Array();
  }
}

/** As written: the URLs that a page gives as its own, by what gives each, and where it refreshes to. */
function headOf(page: Uint8Array): { own: Record<string, string | undefined>; refresh?: string } {
  const head: ReturnType<typeof headOf> = { own: { 'the canonical link': undefined, 'og:url': undefined } };
  new Parser({
    onopentag(name, { rel = '', href, property, name: key, content = '', 'http-equiv': header }) {
      if (name === 'link' && /(^|\s)canonical(\s|$)/i.test(rel)) head.own['the canonical link'] ??= href;
      if (name === 'meta' && (property ?? key) === 'og:url') head.own['og:url'] ??= content;
      if (name === 'meta' && header?.toLowerCase() === 'refresh')
        head.refresh ??= /[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content)?.[1];
    },
  }).end(decodeMarkup(page, null).text);
  return head;
}

/** The absolute URLs that a page gives as its own, each after what gives it. */
function ownUrls(files: FolderFiles, file: string): [string, string][] {
  const written = headOf(files.read(file)).own;
  return Object.entries(written).flatMap(([source, value = '']): [string, string][] => {
    const url = /^\s*(https?:)?\/\//i.test(value) && !isTemplate(value) && URL.parse(value, 'https://host');
    return url ? [[source, url.origin + url.pathname]] : [];
  });
}

/** A site at `/docs/` may have a folder `docs` of its own, whose page then calls itself `/docs/docs/`. */
function mayBeNamed(files: FolderFiles, rest: string, named: string): boolean {
  const file = heldAt(files, rest);
  if (file === null || rest === '/') return file !== null;
  return !ownUrls(files, file).some(([, url]) => pathOf(url).startsWith(pathOf(named).replace(/\/?$/, '') + rest));
}

async function urlsInSitemap(files: FolderFiles, name: string, origin: string): Promise<string[]> {
  try {
    const source = { url: `${origin}/${name}`, charset: null, xhtml: false };
    const { links, sitemaps = [] } = readSitemap(bytesOf(files, name), source);
    // Only another language's link has a text, and that may be another site's.
    const urls = [...sitemaps, ...links.flatMap(({ url, malformed, text }) => (malformed || text !== '' ? [] : url))];
    return urls.filter((url) => !isPlaceholder(url));
  } catch (error) {
    // The crawl will say that it is damaged.
    if (error instanceof CensusError) return [];
    throw error;
  }
}

function rootRelativePaths(files: FolderFiles, file: string, origin: string): string[] {
  const page = readPage(bytesOf(files, file), { url: urlOfFile(`${origin}/`, file), charset: null, xhtml: false });
  const written = page.writtenLinks?.split('\n').filter((value) => /^\s*\/(?![/\\])/.test(value)) ?? [];
  // `/` exists under any base, and is often a link to the host's own home page.
  return written.map((value) => new URL(value, origin).pathname).filter((path) => path !== '/');
}

/**
 * The prefix under which the index page's root-relative links exist, if none does as written. A wrong one would hand the
 * site's dead links to another site, so most of the root-relative links in a sample of all pages must lie under it.
 */
function baseOfLinks(files: FolderFiles, index: string, pages: string[], origin: string): string | null {
  const own = rootRelativePaths(files, index, origin);
  if (own.some((path) => heldAt(files, path) !== null)) return null;
  const base = likeliestBase(
    own.map((path) => origin + path),
    (rest) => rest !== '/' && heldAt(files, rest) !== null,
  );
  if (!base) return null;
  const sample = pages.filter((_, position) => position % Math.ceil(pages.length / SAMPLED_PAGES) === 0);
  const paths = [...new Set([...own, ...sample.flatMap((page) => rootRelativePaths(files, page, origin))])];
  return 2 * paths.filter((path) => isUnder(base, origin + path)).length > paths.length ? base : null;
}

/** The address under which the folder holds the most of these URLs, and of several the shortest. */
function likeliestBase(urls: string[], holds: (rest: string) => boolean): string | null {
  const votes = new Map<string, number>();
  for (const url of [...new Set(urls)].slice(0, MOST_SAMPLES)) {
    const names = pathOf(url.replace(/#.*/s, '')).split('/');
    // `/repo` may be the address itself, without its slash.
    const ends = names.length - Number(/^$|\.[a-z]+$/i.test(names.at(-1) ?? ''));
    for (let end = 1; end <= Math.min(ends, DEEPEST_BASE); end++) {
      const base = `${originOf(url)}${names.slice(0, end).join('/')}/`;
      if (holds(`/${names.slice(end).join('/')}`)) votes.set(base, (votes.get(base) ?? 0) + 1);
    }
  }
  const [best] = [...votes].sort(([a, forA], [b, forB]) => forB - forA || pathOf(a).length - pathOf(b).length);
  return best?.[0] ?? null;
}
