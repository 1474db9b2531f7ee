import { isMissing } from '../../model/answer.ts';
import type { CrawlState } from '../../plan/crawl-state.ts';
import { FLAG } from '../../plan/url-table.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { isSameSite, mountOf } from '../../url/mount.ts';
import { Scope } from '../../url/scope.ts';
import { pathOf, targetOf } from '../../url/url-parts.ts';
import { FolderFiles } from './folder-files.ts';
import { RepositoryHost } from './repository-host.ts';
import type { LocalMount } from './start-points.ts';
import { type FolderHost, heldAt, StaticHost } from './static-host.ts';
import { notesOnUnchecked } from './unchecked-links.ts';

const MOST_NOTES = 10;

/** The folders of one run: who answers for them, and what only they can add to the crawl's findings. */
export class MountedFolders {
  readonly hosts: FolderHost[];

  constructor(private readonly spec: Omit<CrawlSpec, 'mounts'> & { mounts: LocalMount[] }) {
    this.hosts = spec.mounts.map(({ url, root, path, top, isMarkdown, notes }) => {
      const files = new FolderFiles(root, path);
      for (const note of notes) files.notes.add(note);
      return isMarkdown ? new RepositoryHost(url, files, top) : new StaticHost(url, files);
    });
  }

  /** Call between the crawl and its report. */
  conclude(crawl: CrawlState): void {
    this.findForgottenBases(crawl);
    crawl.notes.push(...notesOnUnchecked(crawl, this.spec.mounts));
    const notes = this.hosts.flatMap(({ files }) => [...files.notes]);
    crawl.notes.push(...notes.slice(0, MOST_NOTES));
    if (notes.length > MOST_NOTES)
      crawl.notes.push(`Files or rules have ${notes.length - MOST_NOTES} more such faults.`);
  }

  /** A URL outside the base is dead if nothing says otherwise, and a folder holds that very path. */
  private findForgottenBases({ urls, forgottenBases }: CrawlState): void {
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
      forgottenBases.set(number, holder.url);
    }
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
