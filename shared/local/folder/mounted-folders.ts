import { isMissing } from '../../model/answer.ts';
import type { CrawlState } from '../../plan/crawl-state.ts';
import { FLAG } from '../../plan/url-table.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { isSameSite } from '../../url/mount.ts';
import { Scope } from '../../url/scope.ts';
import { pathOf, targetOf } from '../../url/url-parts.ts';
import { FolderFiles } from './folder-files.ts';
import { RepositoryHost } from './repository-host.ts';
import type { LocalMount } from './start-points.ts';
import { type FolderHost, heldAt, StaticHost } from './static-host.ts';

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
    for (const host of this.hosts) if (host instanceof StaticHost) this.findForgottenBase(host, crawl);
    const notes = this.hosts.flatMap(({ files }) => [...files.notes]);
    crawl.notes.push(...notes.slice(0, MOST_NOTES));
    if (notes.length > MOST_NOTES)
      crawl.notes.push(`Files or rules have ${notes.length - MOST_NOTES} more such faults.`);
  }

  /** A URL outside the base is dead if nothing says otherwise, and the folder holds that very path. */
  private findForgottenBase({ url: base, files }: FolderHost, { urls }: CrawlState): void {
    if (pathOf(base) === '/') return;
    const scope = new Scope(this.spec, []);
    for (let number = 0; number < urls.size; number++) {
      const isOpen = urls.outcome(number) === 'skipped' || isMissing(urls.status.get(number));
      const url = isOpen && !urls.has(number, FLAG.site) ? urls.url(number) : null;
      if (url === null || !isSameSite(base, url) || pathOf(url) === '/') continue;
      const isExcluded = scope.startRefusal(base + targetOf(url).slice(1)) !== null;
      if (!isExcluded && holds(files, pathOf(url))) urls.settle(number, 'dead', 'base-forgotten');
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
