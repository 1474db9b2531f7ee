import type { Entry } from '../../model/entry.ts';
import { NO_URL } from '../../model/url-number.ts';
import { loosePath } from '../../url/page-name.ts';
import { queryOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import { endsInRot } from '../other-sites/rot.ts';
import { mayBeStandIn, shownAt } from '../shown-pages.ts';
import { FLAG } from '../url-table.ts';
import type { Verdicts } from './verdicts.ts';

const HOME_ROUTE = /#!?\/?(home|index)\/?$/i;

/** Whether a URL answers as its site does for a URL that cannot exist. */
export function isSoft404(crawl: CrawlState, verdicts: Verdicts, { taskId, page, source }: Entry): boolean {
  const { urls } = crawl;
  const { shapes, looks, targets } = crawl.controlled.missing;
  if (endsInRot(crawl, taskId)) return true;
  if (looks.length === 0) return false;
  if (source && !source.isRewrite && !urls.url(taskId).includes('#')) return false;
  if (!urls.has(taskId, FLAG.site) || urls.depth.get(taskId) === 0 || verdicts.showsAnotherPage(taskId)) return false;

  // Many sites answer with their home page, which is not missing under its own names.
  const url = urls.url(taskId);
  if (page?.renderedAt && (targets.includes(url) || HOME_ROUTE.test(url))) return false;
  if (page)
    return (
      shapes.includes(page.shapeHash) &&
      (loosePath(url) !== '' || (queryOf(url) !== '' && page.look !== shownAt(urls, 0)))
    );
  const end = urls.end(taskId);
  if (end === NO_URL || end === taskId || !targets.includes(urls.url(end))) return false;
  return loosePath(url) !== loosePath(urls.url(end)) && (loosePath(url) !== '' || queryOf(url) !== '');
}

/** Whether a URL answers with a page that others show too, and that does not say why. It may be a closed site's. */
export function mayHideItsPage(crawl: CrawlState, verdicts: Verdicts, number: number, isSuspected: boolean): boolean {
  const { urls, controlled } = crawl;
  if ((!isSuspected && controlled.repeated.size === 0) || !['ok', 'redirect'].includes(verdicts.outcome(number)))
    return false;
  if (isSuspected) return !endsInRot(crawl, number) && urls.sign.get(urls.end(number)) !== 'missing';
  return controlled.repeated.has(shownAt(urls, number)) && (urls.depth.get(number) === 0 || mayBeStandIn(urls, number));
}
