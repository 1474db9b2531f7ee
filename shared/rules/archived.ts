import type { CrawledUrls } from '../model/finished-crawl.ts';

/** For another site's URL: the Wayback Machine's list of its copies. The newest copy would often show the rot. */
export function archivedAddress(urls: Pick<CrawledUrls, 'isSite' | 'url'>, number: number): string | undefined {
  return urls.isSite(number) ? undefined : `https://web.archive.org/web/*/${urls.url(number)}`;
}
