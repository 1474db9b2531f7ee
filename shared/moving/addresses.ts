import { isPlaceholder, isSameSite } from '../url/mount.ts';
import { hostOf, originOf, targetOf, withoutWww } from '../url/url-parts.ts';
import type { CrawledSite } from './crawled-site.ts';

/** Where the old site's URLs lie on the new one. Hosts that only one of them has are paired in the order of their start URLs. */
export class Addresses {
  private readonly tops = new Map<string, string>();
  /** The hosts that are the old site's alone. */
  readonly oldHosts = new Set<string>();

  constructor(before: CrawledSite, after: CrawledSite) {
    const nameOf = (url: string): string => withoutWww(hostOf(url));
    const origins = (site: CrawledSite): string[] => [...new Set(site.landings.map(originOf))];
    const fresh = origins(after).filter((origin) => !before.landings.some((url) => isSameSite(url, origin)));
    for (const origin of origins(before)) {
      const same = origins(after).find((other) => isSameSite(other, origin));
      const home = same ?? fresh.shift() ?? after.origin;
      // A folder of unknown address says nothing of the path at which it stood.
      const folder = isPlaceholder(origin) && after.report.folderUrls.find((url) => originOf(url) === home);
      this.tops.set(nameOf(origin), (folder || `${home}/`).slice(0, -1));
      if (!same) this.oldHosts.add(nameOf(origin));
    }
    for (const host of before.report.hosts.map(withoutWww))
      if (!this.tops.has(host)) this.tops.set(host, this.tops.get(nameOf(before.origin)) ?? after.origin);
  }

  /** The same path on the new site. */
  onNewSite(url: string): string {
    const top = this.tops.get(withoutWww(hostOf(url)));
    return top === undefined ? url : top + targetOf(url);
  }

  isOnOldHost(url: string): boolean {
    return this.oldHosts.size > 0 && this.oldHosts.has(withoutWww(hostOf(url)));
  }

  /** For `exclude`. */
  get oldHostPatterns(): string[] {
    return [...this.oldHosts].flatMap((host) =>
      ['http', 'https'].flatMap((scheme) => [`${scheme}://${host}/*`, `${scheme}://www.${host}/*`]),
    );
  }
}
