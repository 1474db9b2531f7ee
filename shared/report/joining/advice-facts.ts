import type { Entry } from '../../model/entry.ts';
import type { FinishedCrawl } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { ADVICE } from '../../rules/rules.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { originOf } from '../../url/url-parts.ts';
import { Twins } from './twins.ts';

const COMPARING = ADVICE.filter(({ likeness }) => likeness);

/** What the advice rules need to know beyond one visit. */
export class AdviceFacts {
  readonly twins = new Twins();
  readonly inSitemap = new Column(Uint8Array);
  /** By origin of the site: the earliest end of the certificates that it showed. */
  certificates = new Map<string, number>();
  /** The links that have their row, since advice on a link is listed at its first place alone. */
  readonly listed = new FingerprintSet();

  read({ urls, sourceOf }: FinishedCrawl, entry: Entry): void {
    const { taskId, links, certificateExpires: expires } = entry;
    if (sourceOf(taskId) === 'sitemap') {
      for (const target of links?.targets ?? []) if (target !== NO_URL) this.inSitemap.set(target, 1);
      return;
    }
    if (!urls.isSite(taskId)) return;
    COMPARING.forEach((rule, position) => {
      const likeness = rule.likeness?.(entry);
      if (likeness) this.twins.read(taskId, likeness, position);
    });
    if (expires === undefined) return;
    const origin = originOf(urls.url(taskId));
    this.certificates.set(origin, Math.min(expires, this.certificates.get(origin) ?? expires));
  }
}
