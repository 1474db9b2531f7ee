import type { CrawlState } from '../plan/crawl-state.ts';
import type { Entry } from '../plan/step.ts';
import { FLAG, NOBODY } from '../plan/url-table.ts';
import { queryOf } from '../url/url-parts.ts';
import { loosePath } from './likely-fix.ts';
import type { Verdicts } from './verdicts.ts';

/** Whether one of the site's URLs answers as the site does for a URL that cannot exist. */
export function isSoft404(crawl: CrawlState, verdicts: Verdicts, { ticket, page }: Entry): boolean {
  const { urls, missingPagePrints, missingPageTargets } = crawl;
  if (missingPagePrints.length + missingPageTargets.length === 0) return false;
  if (!urls.has(ticket, FLAG.site) || urls.depth.get(ticket) === 0) return false;

  // Many sites answer with their home page, which is not missing under its own names.
  const url = urls.url(ticket);
  if (page) return missingPagePrints.includes(page.shapePrint) && loosePath(url) !== '';
  const end = verdicts.end(ticket);
  if (end === NOBODY || end === ticket || !missingPageTargets.includes(urls.url(end))) return false;
  return loosePath(url) !== loosePath(urls.url(end)) && (loosePath(url) !== '' || queryOf(url) !== '');
}
