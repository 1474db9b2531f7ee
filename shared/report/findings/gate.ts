import type { JudgedFinding, Report } from '../../format/report-format.ts';
import { isProblem } from '../../rules/rule.ts';
import { ruleOf } from '../../rules/rules.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import type { FailPolicy } from '../fail-on.ts';
import { newRanking, offer, ranked } from '../ranking.ts';
import { templateKey } from './written-places.ts';

/** GitHub keeps no more results of one SARIF run. */
const MOST_KEPT = 5000;
/** How many `report.json` has, and so the terminal. */
const LISTED = { failures: 100, others: 20 };

/** Counts the findings that fail the run and the problems that don't, and keeps the most urgent. */
export class Gate {
  /** By rule. */
  failures: Record<string, number> = {};
  private failedUrls: Record<string, number> = {};
  private passed = 0;
  private accepted = 0;
  urgent = newRanking<JudgedFinding>(MOST_KEPT);
  private readonly urls = new FingerprintSet();
  /** The first place of each problem in the template, which stands for the others. */
  private readonly inTemplate = new Map<string, JudgedFinding & { places: number }>();

  add(finding: JudgedFinding): void {
    const { type, url, fails, accepted } = finding;
    if (fails) this.failures[type] = (this.failures[type] ?? 0) + 1;
    else if (accepted) this.accepted++;
    else if (isProblem(ruleOf(type))) this.passed++;
    else return;
    if (fails && !this.urls.repeats(`failed ${type} ${url}`)) this.failedUrls[type] = (this.failedUrls[type] ?? 0) + 1;
    const key = finding.template && !accepted && `${fails} ${finding.new} ${templateKey(finding)}`;
    const first = key && this.inTemplate.get(key);
    if (first) {
      first.places++;
      return;
    }
    if (key) this.inTemplate.set(key, { ...finding, places: 1 });
    // A dead link in a footer must not crowd out the rest, so each URL's first place comes before any second one.
    const ranks = [fails, !accepted, finding.new, !this.urls.repeats(`${type} ${url}`)];
    const score = ranks.reduce((sum: number, rank) => 2 * sum + (rank ? 1 : 0), 0);
    offer(this.urgent, score, () => (key && this.inTemplate.get(key)) || finding);
  }

  summary(policy: FailPolicy): Report['gate'] {
    const { failures, passed, accepted } = this;
    const { items } = ranked(this.urgent);
    return {
      ...policy,
      failed: Object.values(failures).reduce((sum, count) => sum + count, 0),
      failedByType: failures,
      failedUrlsByType: this.failedUrls,
      passed,
      accepted,
      first: [
        ...items.filter(({ fails }) => fails).slice(0, LISTED.failures),
        ...items.filter(({ fails, accepted }) => !fails && !accepted).slice(0, LISTED.others),
      ],
    };
  }
}
