import { isMissing } from '../../model/answer.ts';
import type { CrawlState } from '../../plan/crawl-state.ts';
import { FLAG } from '../../plan/url-table.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { isSameSite, mountOf, targetWithin, urlOfFile } from '../../url/mount.ts';
import { isNamedAsPage } from '../../url/page-name.ts';
import { Scope } from '../../url/scope.ts';
import { pathOf, queryOf, targetOf } from '../../url/url-parts.ts';
import { FolderFiles } from './folder-files.ts';
import { RepositoryHost } from './repository-host.ts';
import type { LocalMount } from './start-points.ts';
import { type FolderHost, heldAt, namesOf, StaticHost } from './static-host.ts';
import { notesOnUnchecked } from './unchecked-links.ts';
import { isWiki, WikiHost } from './wiki-host.ts';

const MOST_NOTES = 10;

/** The folders of one run: who answers for them, and what only they can add to the crawl's findings. */
export class MountedFolders {
  readonly hosts: FolderHost[];

  constructor(private readonly spec: Omit<CrawlSpec, 'mounts'> & { mounts: LocalMount[] }) {
    this.hosts = spec.mounts.map(({ url, root, path, top, isMarkdown, notes, hosting }) => {
      const files = new FolderFiles(root, path);
      for (const note of notes) files.notes.add(note);
      if (!isMarkdown) return new StaticHost(url, files, hosting);
      return new (isWiki(root) ? WikiHost : RepositoryHost)(url, files, top);
    });
  }

  /** Call between the crawl and its report. */
  conclude(crawl: CrawlState): void {
    this.findForgottenBases(crawl);
    if (this.hosts.length > 0) this.findMisspeltFiles(crawl);
    crawl.notes.push(...notesOnUnchecked(crawl, this.spec.mounts));
    const notes = this.hosts.flatMap(({ files }) => [...files.notes]);
    crawl.notes.push(...notes.slice(0, MOST_NOTES));
    if (notes.length > MOST_NOTES)
      crawl.notes.push(`Files or rules have ${notes.length - MOST_NOTES} more such faults.`);
  }

  /** A URL outside the base is dead if nothing says otherwise, and a folder holds that very path. */
  private findForgottenBases({ urls, folderFixes }: CrawlState): void {
    const based = this.hosts.filter((host) => host instanceof StaticHost && pathOf(host.url) !== '/');
    if (based.length === 0) return;
    const scope = new Scope(this.spec, []);
    for (let number = 0; number < urls.size; number++) {
      const isOpen = urls.outcome(number) === 'skipped' || isMissing(urls.status.get(number));
      const url = isOpen && !urls.has(number, FLAG.site) ? urls.url(number) : null;
      if (url === null || pathOf(url) === '/') continue;
      const holders = based.filter(
        ({ url: base, files }) =>
          isSameSite(base, url) && !scope.startRefusal(base + targetOf(url).slice(1)) && holds(files, pathOf(url)),
      );
      const parent = urls.parent.get(number);
      // Of several, the one whose page has the link.
      const holder = (parent >= 0 && mountOf(holders, urls.url(parent))) || holders[0];
      if (!holder) continue;
      urls.settle(number, 'dead', 'base-forgotten');
      folderFixes.set(number, holder.url + targetOf(url).slice(1));
    }
  }

  /** All pages are read, but a picture whose only link is misspelt is in no crawl. Its author's disk may have ignored the slip. */
  private findMisspeltFiles({ urls, folderFixes }: CrawlState): void {
    for (let number = 0; number < urls.size; number++) {
      const url = isMissing(urls.status.get(number)) ? urls.url(number) : '';
      const host = url === '' || isNamedAsPage(url) ? undefined : mountOf(this.hosts, url);
      const file = host && nearlyNamed(host.files, namesOf(targetWithin(host.url, url)));
      if (host && file) folderFixes.set(number, urlOfFile(host.url, file) + queryOf(url));
    }
  }
}

/** The one file whose path differs from these names only in letter case, or in how accents are composed. */
function nearlyNamed(files: FolderFiles, names: string[]): string | undefined {
  const loosely = (name: string): string => name.toLowerCase().normalize();
  const entriesOf = (folder: string[]): string[] => {
    const found = files.find(folder);
    return found?.isFolder ? files.names(found.path) : [];
  };
  try {
    let paths: string[][] = [[]];
    for (const name of names.map(loosely))
      paths = paths.flatMap((folder) =>
        entriesOf(folder).flatMap((entry) => (loosely(entry) === name ? [[...folder, entry]] : [])),
      );
    const [path = [], other] = paths;
    return !other && files.file(path) !== null && path.join('/') !== names.join('/') ? path.join('/') : undefined;
  } catch {
    // The unreadable folder is noted.
    return undefined;
  }
}

function holds(files: FolderFiles, path: string): boolean {
  try {
    return heldAt(files, path) !== null;
  } catch {
    // The unreadable folder is noted.
    return false;
  }
}
