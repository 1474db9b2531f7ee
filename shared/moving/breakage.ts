import type { Document } from '../model/document.ts';
import { inStoredOrder } from '../pairing/stored-content.ts';
import { detach } from '../read/excerpt.ts';
import { anchorSpellings, needsAnchor } from '../url/fragment.ts';
import type { CrawledSite, SitePage } from './crawled-site.ts';
import type { Breakage } from './move.ts';
import type { KeptLink } from './page-reading.ts';
import type { Fate } from './results.ts';

const MOST_OLD_LINKS_A_PAGE = 20;

/** Finds what a move broke in the pages that are still there. */
export class BreakageFinder {
  /** By old page: the fragments that other pages linked to. */
  private readonly linkedAnchors = new Map<string, Set<string>>();
  private readonly oldLinks = new Map<SitePage, string[]>();
  /** A menu's link stands on every page, and is kept once. */
  private readonly spellings = new Map<string, string>();

  constructor(private readonly before: CrawledSite) {}

  readOld({ url: own, row }: SitePage, anchored: KeptLink[]): void {
    for (const { url, fragment } of anchored) {
      if (!needsAnchor(fragment)) continue;
      const end = this.before.rows.hops(url).at(-1);
      if (!end?.internal || (end.sameAs ?? end.url) === (row.sameAs ?? own)) continue;
      const anchors = this.linkedAnchors.get(end.url) ?? new Set();
      if (!anchors.has(fragment)) this.linkedAnchors.set(end.url, anchors.add(detach(fragment)));
    }
  }

  readNew(page: SitePage, toOldHosts: KeptLink[]): void {
    const urls = new Set(toOldHosts.map(({ url }) => url));
    if (urls.size === 0) return;
    const kept = [...urls].slice(0, MOST_OLD_LINKS_A_PAGE).map((url) => {
      if (!this.spellings.has(url)) this.spellings.set(detach(url), detach(url));
      return this.spellings.get(url) as string;
    });
    this.oldLinks.set(page, kept);
  }

  /** In the order of `fates`. */
  async find(fates: Fate[]): Promise<Breakage[]> {
    const lostAnchors = new Map<Fate, string[]>();
    const linked = fates.filter(({ old, partner }) => partner && this.linkedAnchors.has(old.url));
    for (const fate of linked.sort((a, b) => inStoredOrder(a.old, b.old)))
      lostAnchors.set(fate, await this.lostAnchors(fate.old, fate.partner as SitePage));

    const told = new Set<SitePage>();
    return fates.flatMap((fate) => {
      const { old, partner, way, result, isReplaced } = fate;
      const of = (problem: Breakage['problem'], details: string[] | false | undefined): Breakage[] =>
        (details || []).map((detail) => ({ problem, old: old.url, new: fate.new ?? '', detail }));
      const isFirst = partner && told.size < told.add(partner).size;
      return [
        ...of('lost-anchor', lostAnchors.get(fate)),
        ...of('noindex', partner?.isNoindex && !old.isNoindex && ['']),
        ...of('old-host', isFirst && this.oldLinks.get(partner)),
        ...of('temporary-redirect', result === 'redirected' && way.temporary !== undefined && [String(way.temporary)]),
        ...of('other-content', isReplaced && [partner?.title ?? '']),
      ];
    });
  }

  private async lostAnchors(old: SitePage, partner: SitePage): Promise<string[]> {
    const has = ({ anchors }: Document): ((fragment: string) => boolean) => {
      const names = new Set(anchors);
      return (fragment) => anchorSpellings(fragment).some((name) => names.has(name));
    };
    const [{ page: was }, { page: is }] = [await old.reader.read(old), await partner.reader.read(partner)];
    if (!was || !is) return [];
    const [had, keeps] = [has(was), has(is)];
    return [...(this.linkedAnchors.get(old.url) ?? [])].flatMap((name) =>
      had(name) && !keeps(name) ? `#${name}` : [],
    );
  }
}
