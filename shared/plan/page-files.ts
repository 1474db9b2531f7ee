import type { LinkList } from '../model/link-list.ts';
import { NO_URL, ORPHAN } from '../model/url-number.ts';
import type { Visit } from '../model/visit.ts';
import type { Selection } from '../settings/spec.ts';
import type { Subject } from '../settings/subject.ts';
import { sourcePath, spellingsOf, urlOfFile } from '../url/mount.ts';
import { isTemplate } from '../url/template.ts';
import { pathOf } from '../url/url-parts.ts';
import type { CrawlState } from './crawl-state.ts';

/** Generators give their error page a canonical link and translations under a route that they never write. */
const ERROR_ROUTE = /\/([45]\d\d)(\/|\/index\.html|\.html)?$/;
const INDEX_NAME = /\/index(\.html)?$/;

/** The pages that are read whether or not a link leads to them: the files of the crawl's folders, or a selection. */
export class PageFiles {
  private readonly selected: Set<string>;
  private readonly selection?: Record<keyof Selection, Set<string>>;

  constructor(
    private readonly state: CrawlState,
    private readonly subject: Subject,
    selection?: Selection,
  ) {
    const sets = Object.entries(selection ?? {}).map(([name, urls]) => [name, new Set(urls)]);
    this.selection = selection && Object.fromEntries(sets);
    const selections = subject.folders.filter(({ isSelection }) => isSelection);
    this.selected = new Set(selections.flatMap((mount) => mount.pages.map((page) => sourcePath(mount, page))));
  }

  /** A URL for each file that is unread, and that the report does not account for under another. */
  *unread(): Iterable<string> {
    if (this.selection) return yield* [...this.selection.pages, ...this.selection.urls];
    const { urls, filesRead } = this.state;
    const isAccountedFor = (number: number): boolean =>
      number !== NO_URL && urls.reason(number) !== 'trap' && !['ok', 'redirect'].includes(urls.outcome(number) ?? '');
    for (const mount of this.subject.folders) {
      for (const page of mount.pages) {
        if (filesRead.find(sourcePath(mount, page)) >= 0) continue;
        const spellings = spellingsOf(page).map((path) => urlOfFile(mount.url, path));
        if (!spellings.some((url) => isAccountedFor(urls.find(url)))) yield spellings[0] as string;
      }
    }
  }

  /** Whether this is a page file's URL, as `unread` would give it. */
  isUsualSpelling(url: string): boolean {
    const mount = this.subject.folderOf(url);
    return mount?.pages.some((page) => urlOfFile(mount.url, spellingsOf(page)[0] as string) === url) ?? false;
  }

  /** A visit without the links that are not to be followed. */
  sift(visit: Visit, isUnlinked: boolean): Visit {
    const { selection, state } = this;
    if (!selection) return this.siftFile(visit, isUnlinked);
    const { url, page, links } = visit;
    // A refresh works like a redirect, and only its links tell whether a start page with a form or a notice closes the site.
    const mayClose =
      ['log-in', 'locked', 'notice'].includes(page?.sign ?? '') && state.urls.depth.get(state.urls.find(url)) === 0;
    if (!selection.pages.has(url) && !page?.refresh && !mayClose)
      return { ...visit, links: undefined, findings: undefined };
    const safe = links && mapLinks(links, (target) => (selection.unsafe.has(target) ? '' : target));
    return this.siftFile({ ...visit, links: safe }, selection.unlinked.has(url));
  }

  siftSitemap(links: LinkList): LinkList {
    const wanted = this.selection?.inSitemaps;
    return wanted ? mapLinks(links, (target) => (wanted.has(target) ? target : '')) : links;
  }

  /** Unlinked files are often templates, or error pages. */
  private siftFile(visit: Visit, isUnlinked: boolean): Visit {
    const { url, source, links, findings } = visit;
    if (!source) return visit;
    const isFirst = !this.state.filesRead.repeats(source.file);
    if (this.subject.folderOf(url)?.isSelection && !this.selected.has(source.file))
      return { ...visit, links: undefined, findings: undefined };
    for (const line of (isFirst && visit.uncheckedLines) || [])
      this.state.uncheckedLinks.push(`${source.file}:${line}`);
    if (!isUnlinked) return visit;
    const status = ERROR_ROUTE.exec(url)?.[1];
    const isLink = (target: string, fragment: string): boolean =>
      !isTemplate(target + fragment) && (status === undefined || ERROR_ROUTE.exec(pathOf(target))?.[1] !== status);
    const kept = findings?.filter((finding) => !isTemplate(finding.url));
    // An empty line is no link, and the other columns stay in step.
    const sifted = links && mapLinks(links, (target, name) => (isLink(target, name) ? this.asOffered(target) : ''));
    return { ...visit, links: sifted, findings: kept };
  }

  /** An unlinked file is offered under a URL of our choice, so a link that spells it otherwise must not count it again. */
  private asOffered(url: string): string {
    const { urls } = this.state;
    if (urls.find(url) !== NO_URL) return url;
    const usual = INDEX_NAME.test(url) ? url.replace(INDEX_NAME, '/') : `${url}.html`;
    const number = urls.find(usual);
    const isOffered = number !== NO_URL && urls.parent.get(number) === NO_URL && urls.depth.get(number) === ORPHAN;
    return isOffered && urls.outcome(number) !== 'skipped' ? usual : url;
  }
}

function mapLinks(list: LinkList, map: (url: string, fragment: string) => string): LinkList {
  const fragments = list.fragments?.split('\n');
  const urls = list.urls.split('\n').map((url, position) => url && map(url, fragments?.[position] ?? ''));
  return { ...list, urls: urls.join('\n') };
}
