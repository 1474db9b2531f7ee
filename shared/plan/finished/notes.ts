import type { CrawlSpec } from '../../settings/spec.ts';
import type { Subject } from '../../settings/subject.ts';
import type { Mount } from '../../url/mount.ts';
import { pathOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import { EXTRA_URLS } from '../frontier.ts';

function addressNote({ path, url, source, isMarkdown }: Mount): string {
  const folder = path === '.' ? 'This folder' : `The folder ${path}`;
  if (isMarkdown)
    return `${folder} was checked as GitHub shows Markdown, at ${url}${source ? `, from ${source}` : ''}.`;
  const why = source ? `, taken from ${source}` : ', since it names no address of its own';
  return `${folder} was checked at ${url}${why}.${source === '--base-url' ? '' : ' --base-url sets another.'}`;
}

/** What a reader should know of how the crawl went. */
export function notesOn(crawl: CrawlState, spec: CrawlSpec, subject: Subject): string[] {
  const { settings } = spec;
  const notes = [...subject.folders.map(addressNote), ...(spec.notes ?? []), ...crawl.notes];
  const path = subject
    .served(settings.urls)
    .map(pathOf)
    .find((one) => one !== '/');
  if (path !== undefined && settings.include.length === 0) {
    const folder = path.replace(/[^/]*\.\w+$/, '').replaceAll("'", '*');
    const advice = folder === '/' ? '--include does' : `to stay under it, add --include '${folder}*'`;
    notes.push(`A start URL's path does not narrow the crawl; ${advice}.`);
  }
  if (crawl.controlled.missing.looks.length > 0) {
    notes.push(
      'The site answers 200 for pages that do not exist. Links that lead to that answer are listed as suspected.',
    );
  }
  const unlisted = crawl.gaps.list().find(({ reason }) => reason === 'max-urls')?.count;
  if (unlisted) {
    const most = (settings.maxUrls + EXTRA_URLS).toLocaleString('en-US');
    notes.push(`The census holds at most ${most} URLs and 1.4 GB of their text; ${unlisted} links found no room.`);
  }
  return notes;
}

export function whyInconclusive({ unseenStart, controlled, collapse }: CrawlState): string | null {
  if (unseenStart !== null) return unseenStart;
  if (controlled.ending === 'logged-out')
    return 'The log-in ran out during the crawl. Send a fresh one with --header, or use --login.';
  if (controlled.closure !== null || collapse.collapsed === 0) return controlled.closure;
  const [some, all] = [collapse.collapsed, collapse.pages].map((count) => count.toLocaleString('en-US'));
  return `${some} of the baseline's ${all} pages now show one and the same page, or fail. If the site is meant to be so, run once with --no-baseline.`;
}
