import { realpathSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import type { UpgradedReport } from '../format/read-rows.ts';
import type { UrlRow } from '../format/row-format.ts';
import type { UrlRows } from '../format/url-rows.ts';
import { namesOf } from '../local/folder/static-host.ts';
import { wordsOf } from '../pairing/profile.ts';
import { mountOf, spellingsOf, targetWithin, urlOfFile } from '../url/mount.ts';
import { originOf, pathOf, queryOf } from '../url/url-parts.ts';
import type { SourceFile } from './source-file.ts';
import { FRONT_MATTER } from './syntax/markdown-links.ts';

const PAGE_ENDING = /\.(md|markdown|mdx|rst|rest|[xs]?html?)$/i;
const INDEX = /^(_?index|readme)$/;
/** Generators drop a post's date, and a number that only orders pages. */
const PREFIX = /^(\d{4}-\d\d-\d\d-|\d+[-_](?=\p{L}))/u;
/** What lies in these is part of many pages, so its relative links start from no one place. */
const TEMPLATES = /(^|\/)_?(includes|layouts|partials|templates|themes|overrides|archetypes|snippets)\//;
/** A name that so many pages have tells nothing. */
const MOST_CLAIMS = 100;
/** Docusaurus keeps each release's docs in a folder of its own. */
const RELEASE_FOLDER = /^.*?versioned_docs\/version-([^/]+)\//;

/** The names on the way to a page or a file, as far as a source and its URL share them. */
function stepsOf(names: string[]): string[] {
  const steps = names.map((name) => name.replace(PAGE_ENDING, '').toLowerCase().normalize());
  if (INDEX.test(steps.at(-1) ?? '')) steps.pop();
  return steps.map((step) => step.replace(PREFIX, '').replace(/[\s_]+/g, '-'));
}

function sharedEnd(one: string[], other: string[]): number {
  let count = 0;
  while (count < one.length && one.at(-1 - count) === other.at(-1 - count)) count++;
  return count;
}

/** The lists of numbers that no other is ahead of, place by place. */
function best<Item>(items: Item[], rankOf: (item: Item) => number[]): Item[] {
  const lead = (a: number[], b: number[]): number => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;
  const [top = []] = items.map(rankOf).sort((a, b) => lead(b, a));
  return items.filter((item) => lead(rankOf(item), top) === 0);
}

function addTo<Item>(groups: Map<string, Item[]>, key: string, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

/** The start of a file's URL that its release gives, and the rest of its path. Beside releases, `docs` is the next one. */
function releaseOf(file: string, hasReleases: boolean): [top: string[], rest: string] {
  const [folder, release = 'next'] =
    RELEASE_FOLDER.exec(file) ?? ((hasReleases && /^(?:[^/]+\/)??docs\//.exec(file)) || []);
  return folder ? [['docs', release], file.slice(folder.length)] : [[], file];
}

const fieldOf = (matter: string, names: string): string | undefined =>
  new RegExp(String.raw`^(?:${names})\s*[:=][ \t]*["']?([^"'\r\n]*[^"'\s])`, 'm').exec(matter)?.[1];

interface Page {
  url: string;
  steps: string[];
  title: string;
}

interface Claim {
  file: string;
  url: string;
  /** The same for each spelling of one page's URL. */
  place?: string;
  rank: number[];
}

/** Which page each source file becomes. Where the report is of a built site, names and front matter tell. */
export class SourcePages {
  /** The address of the site's top, which ends in a slash. */
  readonly top: string;
  private readonly byName = new Map<string, Page[]>();
  private readonly byTitle = new Map<string, Page[]>();
  private readonly files = new Map<string, string[]>();
  private readonly urls = new Map<string, string[]>();
  /** The report's own folders, with their real paths. */
  private readonly folders: { url: string; root: string }[];

  constructor(
    private readonly report: UpgradedReport,
    private readonly rows: UrlRows,
    private readonly root: string,
  ) {
    const start = rows.hops(report.startUrls[0] ?? '').at(-1)?.url ?? report.startUrls[0] ?? '';
    this.top = report.folderUrls[0] ?? originOf(start) + pathOf(start).replace(/[^/]*$/, '');
    this.folders = (report.folders ?? []).flatMap(({ url, path }) => {
      try {
        return { url, root: realpathSync.native(path) };
      } catch {
        return [];
      }
    });
    for (const row of rows.values())
      if (row.internal && row.outcome === 'ok' && queryOf(row.url) === '') this.addPage(row);
  }

  /** The report's own folders that lie within the sources, from the top of those. */
  get innerFolders(): string[] {
    const paths = this.folders.map(({ root }) => relative(this.root, root).replaceAll(sep, '/'));
    return paths.filter((path) => path !== '' && !path.startsWith('..'));
  }

  /** The URLs at which the crawl read this very file. */
  ownUrls(file: string): string[] {
    return this.folders.flatMap(({ url, root }) => {
      const path = relative(root, join(this.root, file)).replaceAll(sep, '/');
      const urls = path.startsWith('../') ? [] : spellingsOf(path).map((one) => urlOfFile(url, one));
      return urls.filter((one) => this.rows.get(one)?.outcome === 'ok');
    });
  }

  /** Of several files that may be a page, the likeliest is. A file that is then left with several pages is none. */
  assign(files: Iterable<SourceFile>, paths: string[]): void {
    const hasReleases = paths.some((path) => RELEASE_FOLDER.test(path));
    const [byUrl, byFile] = [new Map<string, Claim[]>(), new Map<string, Claim[]>()];
    for (const { path: file, text } of files) {
      const own = this.ownUrls(file).map((url) => ({ file, url, rank: [Number.MAX_SAFE_INTEGER] }));
      for (const claim of own.length > 0 ? own : this.claimsOf(file, text, hasReleases)) addTo(byUrl, claim.url, claim);
    }
    for (const claims of byUrl.values())
      for (const claim of best(claims, ({ rank }) => rank)) addTo(byFile, claim.file, claim);
    for (const [file, claims] of byFile) {
      if (new Set(claims.map(({ place }) => place)).size > 1) continue;
      for (const { url } of claims) {
        addTo(this.urls, file, url);
        addTo(this.files, url, file);
      }
    }
  }

  urlsOf(file: string): string[] {
    return this.urls.get(file) ?? [];
  }

  /** The one file that a page is made from. */
  fileOf(url: string): string | undefined {
    const files = this.files.get(url) ?? [];
    return files.length === 1 ? files[0] : undefined;
  }

  /** A URL's path from the site's top, unescaped. */
  namesIn(url: string): string[] {
    const mount = mountOf(
      [...this.report.folderUrls, this.top].map((one) => ({ url: one })),
      url,
    );
    return namesOf(mount ? targetWithin(mount.url, url) : pathOf(url));
  }

  private addPage({ url, kind, title = '' }: UrlRow): void {
    if ((kind !== 'html' && kind !== 'css') || url.includes('#')) return;
    const page = { url, steps: stepsOf(this.namesIn(url)), title: wordsOf(title).join(' ') };
    addTo(this.byName, page.steps.at(-1) ?? '', page);
    for (const part of new Set([title, ...title.split(/\s[-–—|·»]\s/)]))
      addTo(this.byTitle, wordsOf(part).join(' '), page);
  }

  private claimsOf(file: string, text: string, hasReleases: boolean): Claim[] {
    if (TEMPLATES.test(file) && !FRONT_MATTER.test(text)) return [];
    const matter = FRONT_MATTER.exec(text)?.[0] ?? '';
    const heading = fieldOf(matter, 'title') ?? /^\ufeff?# +(.+)|<title>([^<]+)/im.exec(text)?.slice(1).find(Boolean);
    const title = wordsOf(heading ?? '').join(' ');
    // Docusaurus names a page by its `id`, which to other generators means nothing.
    const id = fieldOf(matter, 'id');
    const isNamedById = id && this.byName.get(stepsOf([id]).join())?.some((page) => page.title.includes(title));
    const [address, slug] = [
      fieldOf(matter, 'permalink|url'),
      fieldOf(matter, 'slug') ?? (isNamedById ? id : undefined),
    ];
    const [top, rest] = releaseOf(file, hasReleases);
    const path = stepsOf(rest.split('/'));
    const stated = address?.startsWith('/') && !address.includes(':') ? address : slug?.startsWith('/') && slug;
    const own = stated ? stepsOf(namesOf(stated)) : slug ? [...path.slice(0, -1), ...stepsOf([slug])] : path;
    const steps = [...stepsOf(top), ...own];
    const isIndex = INDEX.test(posix.basename(file).replace(PAGE_ENDING, '').toLowerCase());
    // `docs/index.md` is the home page, and so is `content/en/_index.md`.
    const mayBeHome = isIndex && steps.length <= 2 && !stated;
    const named = this.byName.get(steps.at(-1) ?? '') ?? (mayBeHome ? this.byName.get('') : undefined);
    const rankOf = (page: Page): number[] => {
      const shared = sharedEnd(page.steps, steps);
      const hasTitle = title !== '' && page.title.includes(title);
      return [
        Number(Boolean(stated)),
        shared,
        Number(shared === page.steps.length),
        Number(this.namesIn(page.url).at(-1) === posix.basename(file)),
        Number(hasTitle),
        Number(!/readme/i.test(file)),
        -steps.length,
      ];
    };
    const pages = best(named ?? ((title && this.byTitle.get(title)) || []), rankOf);
    if (pages.length > MOST_CLAIMS) return [];
    return pages.map((page) => ({ file, url: page.url, place: page.steps.join('/'), rank: rankOf(page) }));
  }
}
