import type { LinkList } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { type Mount, mountOf, sourcePath, spellingsOf, urlOfFile } from '../url/mount.ts';
import { isTemplate } from '../url/template.ts';
import { pathOf } from '../url/url-parts.ts';
import type { CrawlState } from './crawl-state.ts';
import { NO_URL } from './url-table.ts';

/** Generators give their error page a canonical link and translations under a route that they never write. */
const ERROR_ROUTE = /\/([45]\d\d)(\/|\/index\.html|\.html)?$/;

/** The page files of the crawl's folders, which are read whether or not a link leads to them. */
export class PageFiles {
  private readonly selected: Set<string>;

  constructor(
    private readonly state: CrawlState,
    private readonly mounts: Mount[] = [],
  ) {
    const selections = mounts.filter(({ isSelection }) => isSelection);
    this.selected = new Set(selections.flatMap((mount) => mount.pages.map((page) => sourcePath(mount, page))));
  }

  /** A URL for each file that is unread, and that the report does not account for under another. */
  *unread(): Iterable<string> {
    const { urls, filesRead } = this.state;
    const isAccountedFor = (number: number): boolean =>
      number !== NO_URL && urls.reason(number) !== 'trap' && !['ok', 'redirect'].includes(urls.outcome(number) ?? '');
    for (const mount of this.mounts) {
      for (const page of mount.pages) {
        if (filesRead.find(sourcePath(mount, page)) >= 0) continue;
        const spellings = spellingsOf(page).map((path) => urlOfFile(mount.url, path));
        if (!spellings.some((url) => isAccountedFor(urls.find(url)))) yield spellings[0] as string;
      }
    }
  }

  /** A file's visit without what is no link of the site's. Unlinked files are often templates, or error pages. */
  sift(visit: Visit, isUnlinked: boolean): Visit {
    const { url, source, links, findings } = visit;
    if (!source) return visit;
    this.state.filesRead.add(source.file);
    if (mountOf(this.mounts, url)?.isSelection && !this.selected.has(source.file))
      return { ...visit, links: undefined, findings: undefined };
    if (!isUnlinked) return visit;
    const status = ERROR_ROUTE.exec(url)?.[1];
    const isLink = (target: string, fragment: string): boolean =>
      !isTemplate(target + fragment) && (status === undefined || ERROR_ROUTE.exec(pathOf(target))?.[1] !== status);
    const kept = findings?.filter((finding) => !isTemplate(finding.url));
    return { ...visit, links: links && filterLinks(links, isLink), findings: kept };
  }
}

function filterLinks(list: LinkList, isKept: (url: string, fragment: string) => boolean): LinkList {
  const fragments = list.fragments?.split('\n');
  const kept = list.urls.split('\n').map((url, position) => isKept(url, fragments?.[position] ?? ''));
  // An empty line is no link, and the other columns stay in step.
  const urls = list.urls.split('\n').map((url, position) => (kept[position] ? url : ''));
  return { ...list, urls: urls.join('\n') };
}
