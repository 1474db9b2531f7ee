import type { JudgedFinding, LinkCounts } from '../../format/report-format.ts';
import type { Fault } from '../../model/finding.ts';
import { isProblem, type Rule } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { emptyExcerpt, newRanking, offer, type Ranking, ranked } from '../ranking.ts';
import type { FindingGroup, ReportView, RuleFindings } from '../writers/report-view.ts';

/** How many URLs each rule shows, and how many places all of them together. */
export const SHOWN = {
  problems: { urls: 10_000, places: 100_000 },
  others: { urls: 1000, places: 20_000 },
  advice: { urls: 500, places: 10_000 },
};
/** A URL keeps so many places also when the room for them is used up. */
const FEWEST_PLACES = 5;
/** A longer place counts as several, so that the room is one of bytes too. */
const PLACE_LENGTH = 250;
/** What is so in any of a URL's places. `open`: not accepted. */
const STANDING = { seen: 1, open: 2, new: 4 };

interface RuleTally extends Pick<RuleFindings, 'links' | 'openPlaces'> {
  templatePlaces: number;
  /** Distinct URLs. */
  urls: number;
  /** Those that are new and not accepted. Only of a problem that lies in links, and not in their URLs. */
  newUrls: number;
  places: number;
  tier: keyof typeof SHOWN;
  /** For a rule that checks URLs, those that most pages hold are shown; for any other, the first. */
  isRanked: boolean;
  ranking: Ranking<FindingGroup>;
  shown: Map<string, FindingGroup>;
}

export const tierOf = (rule: Rule): keyof typeof SHOWN =>
  isProblem(rule) ? 'problems' : rule.isAdvice ? 'advice' : 'others';

function newTally(rule: Rule): RuleTally {
  const tier = tierOf(rule);
  return {
    urls: 0,
    newUrls: 0,
    places: 0,
    openPlaces: 0,
    templatePlaces: 0,
    links: { internal: 0, external: 0, accepted: 0 },
    tier,
    isRanked: rule.checkUrl !== undefined,
    ranking: newRanking(SHOWN[tier].urls),
    shown: new Map(),
  };
}

type Facts = Omit<FindingGroup, keyof Fault | 'failures' | 'places'>;

/** Of a group that only its findings describe. */
export const NO_FACTS: Facts = { internal: true, pages: 0, isNew: false, isAccepted: true };

export function newGroup(fault: Fault, facts: Facts): FindingGroup {
  const { url, status, reason, fix, deadSince, archived, detail } = fault;
  return { url, status, reason, fix, deadSince, archived, detail, ...facts, failures: 0, places: emptyExcerpt() };
}

export function addStanding(group: FindingGroup, finding: JudgedFinding): void {
  if (finding.fails) group.failures++;
  if (finding.new) group.isNew = true;
  if (!finding.accepted) group.isAccepted = false;
  group.acceptedBecause ??= finding.acceptedBecause;
}

/** Counts a place, and lists it unless `room` is `null` or used up. Gives the room that it took. */
export function addPlace(
  group: FindingGroup,
  found: JudgedFinding,
  isFirstOnPage: boolean,
  room: number | null,
): number {
  const { page, file, line, documentPage, text, accepted, template, owner } = found;
  if (isFirstOnPage) group.pages++;
  if (template) group.isInTemplate = true;
  const { places } = group;
  places.total++;
  if (room === null || (places.items.length >= FEWEST_PLACES && room <= 0)) return 0;
  places.items.push({ page, file, line, documentPage, text, accepted, template, owner, new: found.new });
  return Math.ceil((page.length + text.length + 1) / PLACE_LENGTH);
}

export const byUrgency = (a: FindingGroup, b: FindingGroup): number =>
  Math.sign(b.failures) - Math.sign(a.failures) || Number(b.isNew) - Number(a.isNew) || b.pages - a.pages;

/** Counts each rule's findings, and groups a bounded number of them by URL. */
export class FindingGroups {
  private readonly tallies = new Map(RULES.map((rule) => [rule.id, newTally(rule)]));
  private readonly seenUrls = new FingerprintSet();
  private readonly standings = new Column(Uint8Array);
  private readonly room = { problems: SHOWN.problems.places, others: SHOWN.others.places, advice: SHOWN.advice.places };

  of(ruleId: string): RuleTally {
    return this.tallies.get(ruleId) as RuleTally;
  }

  /** A new fault is shown however few pages hold it. */
  addFaultyUrl({ id }: Rule, fault: Fault, facts: Facts): void {
    const tally = this.of(id);
    tally.urls++;
    if (!facts.isInChain) tally.links[facts.isAccepted ? 'accepted' : facts.internal ? 'internal' : 'external']++;
    offer(tally.ranking, facts.pages + (facts.isNew ? 1e9 : 0), () => newGroup(fault, facts));
  }

  /** Call after every faulty URL is in, and before any finding. Those count its pages anew, without copies and feeds. */
  choose(): void {
    for (const { ranking, shown } of this.tallies.values())
      for (const group of ranked(ranking).items) shown.set(group.url, Object.assign(group, { pages: 0 }));
  }

  addFinding(finding: JudgedFinding, isFirstOnPage: boolean): void {
    const { type, accepted, template } = finding;
    const tally = this.of(type);
    tally.places++;
    if (!accepted) tally.openPlaces++;
    if (!accepted && template) tally.templatePlaces++;
    if (!tally.isRanked) this.countUrl(tally, finding);
    const group = this.addJudgement(finding);
    if (group) this.room[tally.tier] -= addPlace(group, finding, isFirstOnPage, this.room[tally.tier]);
  }

  /** Whether it is shown or not. */
  private countUrl(tally: RuleTally, finding: JudgedFinding): void {
    const { type, url, page, detail } = finding;
    const hasStanding = tally.tier === 'problems';
    const firstNew = this.seenUrls.size;
    // Advice on a page itself comes once, and may come for a million pages.
    const isOnce = !hasStanding && detail !== undefined && url === page;
    const number = isOnce ? firstNew : this.seenUrls.add(`${type} ${url}`);
    if (number === firstNew && tally.urls++ < tally.ranking.size) tally.shown.set(url, newGroup(finding, NO_FACTS));
    if (hasStanding) this.countStanding(tally, finding, number);
  }

  /** A URL counts as accepted until a place turns up that is not. */
  private countStanding(tally: RuleTally, finding: JudgedFinding, number: number): void {
    const before = this.standings.get(number);
    const now = before | STANDING.seen | (finding.accepted ? 0 : STANDING.open) | (finding.new ? STANDING.new : 0);
    this.standings.set(number, now);
    const became = (marks: number): number => Number((now & marks) === marks && (before & marks) !== marks);
    tally.links.accepted += became(STANDING.seen) - became(STANDING.open);
    tally.links.internal += became(STANDING.open);
    tally.newUrls += became(STANDING.open | STANDING.new);
  }

  /** Gives the finding's group, if that is shown. */
  addJudgement(finding: JudgedFinding): FindingGroup | undefined {
    const group = this.of(finding.type).shown.get(finding.url);
    if (group) addStanding(group, finding);
    return group;
  }

  view(): ReportView['findings'] {
    const excerpts = [...this.tallies].map(([id, { shown, urls, tier, links, openPlaces, templatePlaces }]) => {
      const items = [...shown.values()].sort(byUrgency);
      const listed = items.filter(({ isInChain }) => !isInChain);
      const accepted = listed.filter(({ isAccepted }) => isAccepted).length;
      // Of the URLs with advice, only the shown ones are known to be accepted.
      const internal = urls - (items.length - listed.length) - accepted;
      const parts = tier !== 'advice' ? links : { internal, external: 0, accepted };
      return [id, { items, total: urls, links: parts, openPlaces, templatePlaces }];
    });
    return Object.fromEntries(excerpts);
  }

  /** `links` in `report.json`. */
  linkCounts(): Record<string, LinkCounts> {
    const checks = Object.entries(this.view()).filter(([id]) => this.of(id).tier !== 'advice');
    return Object.fromEntries(checks.map(([id, { links, openPlaces }]) => [id, { ...links, places: openPlaces }]));
  }
}
