import { compileGlob } from '../url/glob.ts';
import { isSameSite, type Mount, mountOf } from '../url/mount.ts';
import { type Corrections, folderMatcher } from '../url/scope.ts';
import type { CrawlSpec } from './spec.ts';

/** What a run looks at: a site, folders or a list. They mix, since a list's rows or a site's part may lie in a folder. */
export class Subject {
  /** The seed: a list's rows in place of start URLs, and each page of a folder once links lead to no more. */
  readonly list: CrawlSpec['list'];
  readonly folders: Mount[];
  /** A list has no start page that shows the site to be there, and its pages' links are not followed. */
  readonly isCrawled: boolean;
  /** Whether one page may stand in for the rest. A folder's files are what they are. */
  readonly mayBeClosed: boolean;

  constructor({ list, mounts = [] }: Pick<CrawlSpec, 'list' | 'mounts'>) {
    this.list = list;
    this.folders = mounts;
    this.isCrawled = !list;
    this.mayBeClosed = mounts.length === 0;
  }

  /** The folder that answers for a URL in place of a server. */
  folderOf(url: string): Mount | undefined {
    return mountOf(this.folders, url);
  }

  hasFolderOn(origin: string): boolean {
    return this.folders.some(({ url }) => isSameSite(url, origin));
  }

  /** Those of some URLs that a server answers for. */
  served(urls: string[]): string[] {
    return urls.filter((url) => !this.folderOf(url));
  }

  /** A pattern's path may also start at a folder's top. */
  matcher(pattern: string, corrections?: Corrections): (url: string) => boolean {
    return folderMatcher([pattern], this.folders, false, corrections);
  }

  /** A file's name or a malformed link is no URL, so the pattern is also tried on the text as it is. */
  textMatcher(pattern: string, corrections?: Corrections): (text: string) => boolean {
    const [asUrl, asText] = [this.matcher(pattern), compileGlob(pattern)];
    return (text) =>
      (asText(text) || (/^https?:\/\//.test(text) && asUrl(text))) !==
      (corrections?.get(text)?.includes(pattern) ?? false);
  }
}
