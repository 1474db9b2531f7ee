import { realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { CensusError } from '../../model/census-error.ts';
import { kindByName } from '../../model/kind.ts';
import { parseSettings, SettingsError } from '../../settings/settings.ts';
import {
  INDEX_NAMES,
  isUnder,
  type Mount,
  placeholderOrigin,
  sourcePath,
  spellingsOf,
  urlOfFile,
} from '../../url/mount.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { originOf, pathOf } from '../../url/url-parts.ts';
import { gitTop } from '../checkout.ts';
import { causeOf, FolderFiles } from './folder-files.ts';
import type { Hosting } from './hosting/hosting.ts';
import { readHosting } from './hosting/read-hosting.ts';
import type { Address } from './learn-address.ts';
import { suggestPath } from './mistyped-folder.ts';
import { MARKDOWN_FILE, readmeOf } from './repository-host.ts';
import { fileAt, StaticHost } from './static-host.ts';
import { isWiki, WikiHost } from './wiki-host.ts';

export interface LocalMount extends Mount {
  /** The folder's real path. */
  root: string;
  /** The URL of the repository's top, which may lie above the folder. */
  top: string;
  /** What was found wrong with its files before the crawl. */
  notes: string[];
  hosting?: Hosting;
}

/** A folder, or some Markdown files and folders of one repository. */
interface Source {
  root: string;
  path: string;
  /** For Markdown: the real path of the repository's top. */
  repository?: string;
  /** The real paths that the user named, unless that is just the folder. */
  named?: string[];
}

const PAGE_FILE = /\.x?html?$/i;
const ERROR_PAGE = /(^|\/)[45]\d\d(\/index)?\.html?$/;

const slashed = (path: string): string => path.replaceAll(sep, '/');
const fromHere = (path: string): string => slashed(relative('', path)) || '.';

/** Replaces the folders and Markdown files among start points with the URLs that stand for them. */
export async function mountFolders(
  starts: string[],
  baseUrl: unknown,
): Promise<{ urls: string[]; mounts: LocalMount[] }> {
  const sources: Source[] = [];
  const places = starts.map((start) => addSource(sources, start) ?? start);
  const given = baseUrl === undefined ? null : givenAddress(baseUrl, sources.length);
  const mounts: LocalMount[] = [];
  const startUrls: string[][] = [];
  for (const [position, source] of sources.entries()) {
    const files = new FolderFiles(source.root, source.path);
    const origin = placeholderOrigin(position);
    const { starts: urls, ...mount } = source.repository
      ? mountRepository(files, source, origin, given)
      : await mountSite(files, origin, given, mounts);
    mounts.push({ ...mount, root: source.root, path: source.path, notes: [...files.notes] });
    startUrls.push(urls);
  }
  const urls = [...new Set(places)].flatMap((place) => (typeof place === 'string' ? place : (startUrls[place] ?? [])));
  return { urls, mounts };
}

function givenAddress(baseUrl: unknown, folders: number): Address {
  const typed = parseSettings({ urls: ['host'], baseUrl }).settings.baseUrl ?? '';
  if (folders !== 1) throw new SettingsError('baseUrl', `is the address of one folder, and ${folders} were given`);
  const url = toStartUrl(typed)?.url ?? '';
  return { url: originOf(url) + pathOf(url).replace(/(\/index\.html?|\/)?$/, '/'), source: '--base-url' };
}

function statOf(start: string): Stats | null {
  try {
    return /^https?:\/\//i.test(start) ? null : statSync(start);
  } catch (error) {
    if (!['ELOOP', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw new CensusError(`Cannot read ${start}: ${causeOf(error)}.`);
  }
}

function adviceOnFile(name: string): string {
  if (PAGE_FILE.test(name)) return 'Give the folder that holds the site.';
  const host = toStartUrl(name)?.url;
  const forHost = host && kindByName(name) === null ? ` For the site of that name, give ${host}` : '';
  return `A crawl starts from a URL, a folder or Markdown. If it lists URLs, run: sitecensus check ${name}.${forHost}`;
}

/** Gives the position of the start point's source, or `null` if it is a URL. */
function addSource(sources: Source[], start: string): number | null {
  const stats = statOf(start);
  const isFile = stats?.isFile() === true && MARKDOWN_FILE.test(start);
  if (!stats?.isDirectory() && !isFile) {
    if (stats) throw new CensusError(`${start} is a file. ${adviceOnFile(start)}`);
    if (!/^([./\\~]|[a-z]:\\)/i.test(start)) return null;
    throw new CensusError(
      `There is no ${MARKDOWN_FILE.test(start) ? 'file' : 'folder'} ${start}.${suggestPath(start)}`,
    );
  }
  const real = realpathSync.native(start);
  const path = fromHere(resolve(start));
  const repository = isFile
    ? topOfFile(real)
    : isMarkdown(new FolderFiles(real, path))
      ? isWiki(real)
        ? real
        : (gitTop(real) ?? real)
      : undefined;
  const twin = sources.find((one) =>
    repository ? one.repository === repository : one.root === real && !one.repository,
  );
  if (twin && (repository === undefined || (twin.root === real && !twin.named))) return sources.indexOf(twin);
  // A wiki's links name pages in any of its folders.
  const isWhole = repository === undefined || real === repository || !isWiki(repository);
  if (repository === undefined || (!twin && !isFile && isWhole))
    return sources.push({ root: real, path, repository }) - 1;

  // A file's links, and those between two parts of a repository, lead anywhere in it.
  const named = [...(twin ? (twin.named ?? [twin.root]) : []), real];
  const source = { root: repository, path: fromHere(repository), repository, named };
  return twin ? sources.indexOf(Object.assign(twin, source)) : sources.push(source) - 1;
}

function isMarkdown(files: FolderFiles): boolean {
  if (INDEX_NAMES.some((name) => files.file([name]) !== null)) return false;
  return files.names('').some((name) => MARKDOWN_FILE.test(name)) || readmeOf(files, ['.github'], false) !== undefined;
}

function topOfFile(file: string): string {
  const here = realpathSync.native('.');
  return gitTop(dirname(file)) ?? (file.startsWith(join(here, sep)) ? here : dirname(file));
}

type Mounted = Omit<LocalMount, 'root' | 'path' | 'notes'> & { starts: string[] };

function mountRepository(files: FolderFiles, source: Source, origin: string, given: Address | null): Mounted {
  const { root, repository = root, named } = source;
  const below = urlOfFile(`${origin}/`, slashed(join(relative(repository, root), sep)).replace(/^\.?\/$/, ''));
  const url = given?.url ?? below;
  const top = url.endsWith(pathOf(below)) ? url.slice(0, url.length - pathOf(below).length + 1) : url;
  const parts = (named ?? [root]).map((real) => {
    const path = slashed(relative(root, real));
    const names = path.split('/').filter(Boolean);
    if (files.file(names) !== null) return [path];
    const home = real === repository && isWiki(real) ? new WikiHost(url, files, top).pageNamed('Home') : undefined;
    const first = home && MARKDOWN_FILE.test(home) ? home : readmeOf(files, names, real === repository);
    return [first ?? [], files.search(MARKDOWN_FILE, path)].flat();
  });
  const starts = parts.flatMap((pages) => pages.slice(0, 1)).map((page) => urlOfFile(url, page));
  if (starts.length === 0) throw new CensusError([`${files.path} has no Markdown to read.`, ...files.notes].join(' '));
  // A README beside `en/` or `public/` must not pass for a check of the site in there.
  const site = named ? undefined : files.search(/^index\.html?$/).find((page) => /^[^/]+\/[^/]+$/.test(page));
  const folder = site && sourcePath(files, dirname(site));
  if (folder) files.notes.add(`The HTML pages in ${folder} were not checked. Give that folder to check them.`);
  const facts = { sitemaps: [], pages: parts.flat(), isMarkdown: true, isSelection: named !== undefined };
  // The rest of a long list of files is read as unlinked pages are.
  return { url, top, source: given?.source ?? null, starts: starts.slice(0, 100), ...facts };
}

async function mountSite(files: FolderFiles, origin: string, given: Address | null, others: Mount[]): Promise<Mounted> {
  const pages = files.search(PAGE_FILE);
  const candidates = [
    ...pages.filter((page) => /(^|\/)index\.html?$/.test(page) && !ERROR_PAGE.test(page)),
    ...pages.filter((page) => PAGE_FILE.test(page) && !ERROR_PAGE.test(page)),
  ];
  const index = fileAt(files, '/') ?? candidates[0];
  if (index === undefined) {
    const lack = `The folder ${files.path} has no index.html, no other page, and no Markdown file at its top.`;
    throw new CensusError([lack, ...files.notes].join(' '));
  }
  // It reads pages, which a crawl of URLs leaves to its thread.
  const { learnAddress, sitemapsOf } = await import('./learn-address.ts');
  let address = given ?? (await learnAddress(files, index, pages, origin));
  const isTaken = others.some(({ url }) => isUnder(url, address.url) && isUnder(address.url, url));
  if (isTaken) address = { url: origin + pathOf(address.url), source: null };

  const { url } = address;
  const hosting = await readHosting(files, url);
  const host = new StaticHost(url, files, hosting);
  host.checkRules();
  const { loop } = host.follow(url);
  if (loop) throw new CensusError(`The home page never opens: ${loop}`);
  const opens = (start: string): boolean => host.follow(start).end.file !== undefined;
  const urlOf = (page: string): string => urlOfFile(url, spellingsOf(page)[0] ?? page);
  const first = opens(url) ? '' : candidates.find((page) => opens(urlOf(page)));
  if (first === undefined) throw new CensusError(`The redirects of ${files.path} let none of its pages open.`);
  const facts = { sitemaps: sitemapsOf(files, url), pages, isMarkdown: false, isSelection: false, hosting };
  return { ...address, top: url, starts: [urlOf(first)], ...facts };
}
