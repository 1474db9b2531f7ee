import type { UrlRow } from '../format/row-format.ts';
import { isMissing } from '../model/answer.ts';
import { isMostOf } from '../model/shares.ts';
import { NO_URL } from '../model/url-number.ts';
import type { Visit } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import type { CrawlState } from './crawl-state.ts';
import { shownAt, shownIn } from './shown-pages.ts';
import { FLAG, type UrlTable } from './url-table.ts';

const SAMPLE_SIZE = 8;
/** The look of every answer that is no page: an error, or a file. */
const NO_PAGE = 2;
const isForGood = (status: number | null): boolean => status === 301 || status === 308;

/** All that a row of the baseline tells of a page's content. */
export const printOf = (bytes: number | null, title = ''): number => hash32(`${bytes} ${title}`) | 0;

const lookAt = (urls: UrlTable, number: number): number =>
  shownAt(urls, number) || (urls.outcome(number) === 'ok' && urls.kind(number) !== 'html' ? NO_PAGE : 0);

/** Holds the crawl against its baseline: pages that were different must not have become one, nor most be unlinked. */
export class Collapse {
  /** How many of the baseline's pages show one and the same page, if that is most of them. */
  collapsed = 0;
  /** The baseline's distinct pages within this crawl's reach. */
  pages = 0;
  private unlinked = 0;
  sample: string[] = [];
  /** Those of the sample that are not gone. */
  private answers: { url: string; look: number }[] = [];

  /** Takes the row of a page within this crawl's reach. */
  readRow({ urls, progress }: CrawlState, { url, bytes, title }: UrlRow): void {
    const number = urls.find(url);
    this.pages++;
    if (number !== NO_URL && urls.print.get(number) !== printOf(bytes, title)) urls.mark(number, FLAG.changed);
    // What a limit left waiting may link to it.
    if (number !== NO_URL || progress.queued > 0) return;
    this.unlinked++;
    const last = this.sample[SAMPLE_SIZE - 1];
    if (last !== undefined && hash32(url) > hash32(last)) return;
    this.sample = [...this.sample, url].sort((a, b) => hash32(a) - hash32(b)).slice(0, SAMPLE_SIZE);
  }

  hear(visits: Visit[]): void {
    const [{ url, status }, end] = [visits[0] as Visit, visits.at(-1) as Visit];
    if (isForGood(status) || isMissing(end.status ?? 0) || end.outcome === 'skipped') return;
    this.answers.push({ url, look: shownIn(visits) || NO_PAGE });
  }

  conclude({ urls, gaps, controlled }: CrawlState): void {
    const hasChanged = (number: number): boolean => urls.has(number, FLAG.changed) && lookAt(urls, number) !== 0;
    // Pages that were merged redirect for good. So may those of a closed site, so that is a gap where it is most of them.
    const merged = urls.where((number) => hasChanged(number) && isForGood(urls.status.get(number)));
    const intoOne = merged.filter(
      (number) => lookAt(urls, number) === lookAt(urls, merged[merged.length >> 1] as number),
    );
    if (isMostOf(intoOne.length, this.pages))
      gaps.add('same-page', () => urls.url(intoOne[0] as number), intoOne.length);

    const changed = urls.where((number) => hasChanged(number) && !isForGood(urls.status.get(number)));
    const looks = Int32Array.from([
      ...changed.map((number) => lookAt(urls, number)),
      ...this.answers.map(({ look }) => look),
    ]).sort();
    const shared = new Map<number, number>();
    for (const [index, look] of looks.entries())
      if (look === looks[index - 1]) shared.set(look, (shared.get(look) ?? 1) + 1);
    // One of the sample stands for so many.
    const weight = this.unlinked / this.sample.length;
    for (const { look } of this.answers) if (shared.has(look)) shared.set(look, (shared.get(look) ?? 0) + weight - 1);
    const isCollapse = (look: number): boolean => isMostOf(shared.get(look) ?? 0, this.pages);
    for (const [look, count] of shared) if (isCollapse(look)) this.collapsed = Math.round(count);

    for (const number of changed) {
      const look = lookAt(urls, number);
      // A few pages may well be moved, or be deleted on a site that answers 200 for missing ones.
      const isGone =
        ['refresh', 'missing'].includes(urls.sign.get(number) ?? '') || controlled.missing.looks.includes(look);
      if (isCollapse(look) || (shared.has(look) && !isGone)) urls.mark(number, FLAG.replaced);
    }
    // One that shows a page of this crawl has only moved.
    const own = new Set(this.answers.map(({ look }) => look));
    for (let number = 0; number < urls.size && own.size > 0; number++) own.delete(urls.look.get(number));
    const unseen = this.answers.filter(({ look }) => own.has(look) || shared.has(look));
    if (unseen[0] && isMostOf(this.unlinked, this.pages))
      gaps.add('unlinked', () => unseen[0]?.url ?? '', Math.round(weight * unseen.length));
  }
}
