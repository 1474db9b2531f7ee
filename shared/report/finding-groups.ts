import type { Fault } from '../model/finding.ts';
import type { Rule } from '../rules/rule.ts';
import { RULES } from '../rules/rules.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { newRanking, offer, type Ranking, ranked } from './ranking.ts';
import type { JudgedFinding } from './report-format.ts';
import { append, emptyExcerpt, type FindingGroup, type ReportView } from './report-view.ts';

/** How many URLs a rule shows, and how many places a URL. */
const SHOWN = { errors: 2000, others: 1000, places: 25 };

interface RuleTally {
  /** Distinct URLs. */
  urls: number;
  places: number;
  /** For a rule that checks URLs, those that most pages hold are shown; for any other, the first. */
  isRanked: boolean;
  ranking: Ranking<FindingGroup>;
  shown: Map<string, FindingGroup>;
}

function newTally({ severity, checkUrl }: Rule): RuleTally {
  const ranking = newRanking<FindingGroup>(severity === 'error' ? SHOWN.errors : SHOWN.others);
  return { urls: 0, places: 0, isRanked: checkUrl !== undefined, ranking, shown: new Map() };
}

const byUrgency = (a: FindingGroup, b: FindingGroup): number =>
  Math.sign(b.failures) - Math.sign(a.failures) || Number(b.isNew) - Number(a.isNew) || b.pages - a.pages;

/** Counts each rule's findings, and groups a bounded number of them by URL. */
export class FindingGroups {
  private readonly tallies = new Map(RULES.map((rule) => [rule.id, newTally(rule)]));
  private readonly seenUrls = new FingerprintSet();

  of(ruleId: string): RuleTally {
    const tally = this.tallies.get(ruleId);
    if (!tally) throw new Error(`there is no rule ${ruleId}`);
    return tally;
  }

  /** A new fault is shown however few pages hold it. */
  addFaultyUrl(
    { id }: Rule,
    fault: Fault,
    facts: Pick<FindingGroup, 'internal' | 'pages' | 'isNew' | 'isAccepted'>,
  ): void {
    this.of(id).urls++;
    offer(this.of(id).ranking, facts.pages + (facts.isNew ? 1e9 : 0), () => ({
      ...fault,
      ...facts,
      failures: 0,
      places: emptyExcerpt(),
    }));
  }

  /** Call after every faulty URL is in, and before any finding. */
  choose(): void {
    for (const { ranking, shown } of this.tallies.values())
      for (const group of ranked(ranking)) shown.set(group.url, group);
  }

  addFinding(finding: JudgedFinding, isFirstOnPage: boolean): void {
    const {
      type,
      page,
      file,
      line,
      documentPage,
      text,
      fails,
      new: isNew,
      accepted,
      acceptedBecause,
      ...fault
    } = finding;
    const tally = this.of(type);
    tally.places++;
    if (!tally.isRanked && !this.seenUrls.repeats(`${type} ${fault.url}`) && tally.urls++ < tally.ranking.size) {
      tally.shown.set(fault.url, {
        ...fault,
        internal: true,
        pages: 0,
        isNew: false,
        isAccepted: true,
        failures: 0,
        places: emptyExcerpt(),
      });
    }
    const group = this.addJudgement(finding);
    if (!group) return;
    if (!tally.isRanked && isFirstOnPage) group.pages++;
    append(group.places, SHOWN.places, () => ({ page, file, line, documentPage, text }));
  }

  /** Gives the finding's group, if that is shown. */
  addJudgement({ type, url, fails, accepted, new: isNew }: JudgedFinding): FindingGroup | undefined {
    const group = this.of(type).shown.get(url);
    if (!group) return undefined;
    if (fails) group.failures++;
    if (isNew) group.isNew = true;
    if (!accepted) group.isAccepted = false;
    return group;
  }

  view(): ReportView['findings'] {
    const excerpts = [...this.tallies].map(([id, { shown, urls }]) => {
      return [id, { items: [...shown.values()].sort(byUrgency), total: urls }];
    });
    return Object.fromEntries(excerpts);
  }
}
