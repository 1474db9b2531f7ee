import { type Likeness, Pairing } from '../pairing/pairing.ts';
import type { Profile } from '../pairing/profile.ts';
import { readable } from '../report/writers/html/url-link.ts';
import { loosePath } from '../url/page-name.ts';
import { queryOf, targetOf } from '../url/url-parts.ts';
import type { CrawledSite, SitePage } from './crawled-site.ts';
import type { MoveRow } from './move.ts';
import type { Way, Ways } from './ways.ts';

/** What became of an old page. `partner` is the page that it is now, if that is one of the new site's. */
export interface Fate extends Pick<MoveRow, 'new' | 'result' | 'by' | 'answer' | 'candidates'> {
  old: SitePage;
  way: Way;
  partner?: SitePage;
  /** It is kept, and its path shows a page that has nothing of it. */
  isReplaced?: boolean;
  /** Its path answers with a page that has an address of its own, so a redirect would hide nothing. */
  showsAnother?: boolean;
}

/** Two paths are often one page's old and new name. */
const MANY_PATHS = 3;

const originalOf = (page: SitePage): SitePage => page.original ?? page;
const placeOf = (url: string): string => loosePath(url) + queryOf(url);
const isAkin = ({ isRelated, isUnknown }: Likeness): boolean => isRelated || isUnknown;
const lookOf = ({ title, profile }: SitePage): string | undefined => profile.digest && `${title} ${profile.digest}`;

/** `first` is the first that the crawl met, and `paths` has a few of them all. */
type Looks = Map<string | undefined, { first: SitePage; paths: Set<string> }>;

function byLook(pages: SitePage[]): Looks {
  const looks: Looks = new Map();
  for (const page of pages.filter(lookOf)) {
    const look = looks.get(lookOf(page)) ?? { first: page, paths: new Set() };
    looks.set(lookOf(page), look);
    if (look.paths.size < MANY_PATHS) look.paths.add(loosePath(page.url));
  }
  return looks;
}

/** Gives each old page its result, from where its path leads and where its content stands. */
export class Results {
  private readonly pairing: Pairing;
  /** Of each site: the pages that show one text under one title. */
  private readonly looks: Record<'before' | 'after', Looks>;
  /** The new pages that are an old one at its own path. */
  private readonly taken = new Set<Profile>();
  /** The titles of the new site's page for missing URLs. */
  private readonly missingTitles: Set<string | undefined>;
  private readonly homes: Set<string>;
  private readonly olds: SitePage[];

  constructor(
    before: CrawledSite,
    private readonly after: CrawledSite,
    private readonly ways: Ways,
  ) {
    const profiles = (pages: SitePage[]): Profile[] =>
      [...new Set(pages.map(originalOf))].map(({ profile }) => profile);
    const news = [...after.pages.values()].filter(({ refreshesTo }) => !refreshesTo);
    // A page that only refreshed was a redirect already.
    this.olds = [...before.pages.values()].filter(({ refreshesTo }) => !refreshesTo);
    this.looks = { before: byLook(this.olds), after: byLook(news) };
    this.missingTitles = new Set(
      [...after.rows.values()].flatMap(({ suspected, title }) => (suspected && title) || []),
    );
    for (const url of after.landings) this.missingTitles.delete(after.rows.get(url)?.title);
    this.homes = new Set([...before.landings, ...after.landings].map(placeOf).concat(''));
    this.pairing = new Pairing(profiles(this.olds), profiles(news));
  }

  all(): Fate[] {
    const followed = this.olds.map((old) => ({ old, way: this.ways.from(old.url) }));
    const { taken } = this;
    const settled = new Map<SitePage, SitePage>();
    for (const { old, way } of followed) {
      if (!way.page || way.isRedirected || old.original) continue;
      const isHome = this.homes.has(placeOf(old.url));
      const likeness = this.likeness(old, way.page);
      if (!isHome && !(likeness.by || (isAkin(likeness) && !this.showsAnother(old, way.page)))) continue;
      taken.add(originalOf(way.page).profile);
      settled.set(old, way.page);
    }
    const wanted = new Set(this.olds.map(originalOf).filter((old) => !settled.has(old)));
    const pairs = this.pairing.pair(
      [...wanted].map(({ profile }) => profile),
      taken,
    );
    return followed.map(({ old, way }): Fate => {
      const kept = settled.get(originalOf(old));
      const pair = pairs.get(originalOf(old).profile);
      const partner = kept ?? this.after.pages.get(pair?.partner?.url ?? '');
      const candidates = pair?.candidates.map(({ url }) => url) ?? [];
      const by = pair?.by ?? (partner?.isDocument ? 'bytes' : 'content');
      const found = { old, way, partner, new: partner?.url ?? null, by: partner ? by : null, candidates };
      const arrival = way.end === 'answer' ? this.arrival(old, way, partner, pair?.by) : 'astray';
      if (arrival === 'there' || arrival === 'replaced') {
        const how = way.isRedirected
          ? ({ result: 'redirected', by: 'redirect' } as const)
          : ({ result: 'kept', by: 'path' } as const);
        const isReplaced = arrival === 'replaced';
        return { old, way, ...how, partner: way.page, new: way.url, answer: null, candidates: [], isReplaced };
      }
      const isUnsure = way.end === 'unknown' || arrival === 'unknown';
      const shown = way.isRedirected
        ? `Redirects to ${readable(way.row?.internal ? targetOf(way.url) : way.url)}`
        : 'Another page';
      const answer = way.fault ?? shown;
      const showsAnother = way.page && !way.isRedirected && this.showsAnother(old, way.page);
      return { ...found, answer, showsAnother, result: isUnsure ? 'unsure' : partner ? 'moved' : 'lost' };
    });
  }

  /** Whether the page at which an old URL ends is that URL's. `partner` is where its content was found. */
  private arrival(
    old: SitePage,
    way: Way,
    partner?: SitePage,
    by?: string,
  ): 'there' | 'replaced' | 'astray' | 'unknown' {
    const { page, url, isRedirected } = way;
    const isHome = this.homes.has(placeOf(old.url));
    if (!page) {
      if (way.row?.internal || (loosePath(url) === '' && !isHome)) return 'astray';
      // Another site's page is not read, so only its name can vouch for it.
      const nameOf = (one: string): string => placeOf(one).replace(/.*\//, '');
      return isHome || nameOf(url) === nameOf(old.url) ? 'there' : partner ? 'astray' : 'unknown';
    }
    if (isHome || (partner && originalOf(partner) === originalOf(page))) return 'there';
    const likeness = this.likeness(old, page);
    const rival = partner && this.likeness(old, partner);
    if (!isRedirected || placeOf(url) === placeOf(old.url)) {
      if (likeness.by) return 'there';
      if (old.isDocument !== page.isDocument || this.showsAnother(old, page)) return 'astray';
      return isAkin(likeness) ? 'there' : by === 'content' ? 'astray' : 'replaced';
    }
    if (this.homes.has(placeOf(url)) && !likeness.by) return 'astray';
    if (rival && rival.score > likeness.score && !likeness.isSame) return 'astray';
    // Another old page lives on there, so a like title or name is not enough.
    if (this.taken.has(originalOf(page).profile) && !likeness.sharesText && !likeness.isUnknown) return 'astray';
    return likeness.isRelated ? 'there' : likeness.isUnknown ? 'unknown' : 'astray';
  }

  /** A site that ignores a query, or answers every path, shows a page whose own address is another. */
  private showsAnother(old: SitePage, page: SitePage): boolean {
    if (page.title !== old.title && this.missingTitles.has(page.title)) return true;
    const [was, is] = [this.looks.before.get(lookOf(old)), this.looks.after.get(lookOf(page))];
    const owner = page.original ?? is?.first ?? page;
    // Pages that were all alike, such as empty sections, may rightly be so still.
    if (page.isDocument || ((was?.paths.size ?? 0) > 1 && !this.homes.has(placeOf(owner.url)))) return false;
    const isOwner = [old.url, originalOf(old).url].some(
      (url) => placeOf(this.ways.startOf(url)) === placeOf(owner.url),
    );
    return !isOwner || is?.paths.size === MANY_PATHS;
  }

  /** At an old page's own path, its name is no evidence. */
  private likeness(old: SitePage, page: SitePage): Likeness {
    const [one, other] = [originalOf(old), originalOf(page)];
    return this.pairing.likeness(one.profile, other.profile, placeOf(one.url) !== placeOf(other.url) || one.isDocument);
  }
}
