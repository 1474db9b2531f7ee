import type { NumberedLinks } from '../../model/entry.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { Visit } from '../../model/visit.ts';
import { anchorSpellings } from '../../url/fragment.ts';
import { FLAG, type UrlTable } from '../url-table.ts';
import { keepsName } from './addresses.ts';

const MOST_FRAGMENTS = 200_000;
/** Scripts answer these: a state, a line of code, a comment that is loaded later, a tracker's tag, a repository's tab. */
const FOR_SCRIPTS = /[=&/]|^L\d+|(?:comment|discussion|diff|event)[-_]?r?[\da-f]+$|^\.|^readme$/;

/** The fragments that links ask of other sites' pages. Only those pages are read whole, and their anchors are not kept. */
export class WantedAnchors {
  /** By URL: for each fragment whether it is lost, or `null` until the page was read for it. */
  private wanted = new Map<number, Map<string, boolean | null>>();
  /** The redirects that take a link's fragment to their target. */
  private passing = new Set<number>();
  private count = 0;

  wantAll(urls: UrlTable, { targets, fragments }: Pick<NumberedLinks, 'targets' | 'fragments'>): void {
    let each: string[] | undefined;
    for (let position = 0; fragments !== undefined && position < targets.length; position++) {
      const target = targets[position] as number;
      if (target === NO_URL || urls.has(target, FLAG.site) || urls.outcome(target) === 'skipped') continue;
      each ??= fragments.split('\n');
      const fragment = each[position];
      // A slice would keep all of the page's fragments in memory.
      if (fragment && !FOR_SCRIPTS.test(fragment)) this.want(urls, target, Buffer.from(fragment).toString());
    }
  }

  isWanted(number: number): boolean {
    return this.wanted.has(number);
  }

  /** Takes the answer of another site's URL. */
  hear(urls: UrlTable, number: number, { url, status, redirectsTo, redirectFragment, otherPage }: Visit): void {
    const fragments = this.wanted.get(number) ?? new Map<string, boolean | null>();
    if (redirectsTo !== null) {
      // A temporary redirect to another name may lead to a gate.
      const isSamePage = status === 301 || status === 308 || keepsName(url, redirectsTo);
      if (isSamePage && redirectFragment === undefined) this.passing.add(number);
      for (const fragment of fragments.keys()) this.want(urls, number, fragment);
    } else if (fragments.size > 0) {
      const anchors = otherPage?.anchors === undefined ? null : new Set(otherPage.anchors.split('\n'));
      for (const fragment of otherPage?.isReadForAnchors ? fragments.keys() : [])
        fragments.set(fragment, anchors !== null && !anchorSpellings(fragment).some((name) => anchors.has(name)));
    }
  }

  /** The pages that were requested before a link asked for one of their anchors. */
  unread(urls: UrlTable): number[] {
    const isPage = (number: number): boolean => urls.kind(number) === 'html' && !urls.has(number, FLAG.site);
    return [...this.wanted].flatMap(([number, all]) =>
      isPage(number) && [...all.values()].includes(null) ? number : [],
    );
  }

  lostAt(urls: UrlTable, number: number): string[] {
    const page = this.wanted.has(number) ? this.wanted.get(this.way(urls, number).at(-1) as number) : undefined;
    return page ? [...page].flatMap(([fragment, isLost]) => (isLost ? fragment : [])) : [];
  }

  private want(urls: UrlTable, number: number, fragment: string): void {
    for (const hop of this.way(urls, number)) {
      const fragments = this.wanted.get(hop) ?? new Map();
      if (!fragments.has(fragment) && this.count++ < MOST_FRAGMENTS)
        this.wanted.set(hop, fragments.set(fragment, null));
    }
  }

  /** The URL, and each that its fragment is known to be passed on to. */
  private way(urls: UrlTable, number: number): number[] {
    const chain = urls.chain(number);
    return chain.slice(0, chain.findIndex((hop) => !this.passing.has(hop)) + 1 || undefined);
  }
}
