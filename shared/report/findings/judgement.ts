import type { UpgradedReport } from '../../format/read-rows.ts';
import type { JudgedFinding } from '../../format/report-format.ts';
import type { Finding } from '../../model/finding.ts';
import { NO_URL } from '../../model/url-number.ts';
import { dead } from '../../rules/dead.ts';
import type { Rule } from '../../rules/rule.ts';
import { RULES, ruleOf } from '../../rules/rules.ts';
import { isOnMostPages } from '../comparing/known-findings.ts';
import type { ReportJob } from '../report-job.ts';
import { chainOf, isAcceptedUrl } from './accepted-urls.ts';

/** Whether a known dead URL is on more pages than before. */
export function hasSpread({ state, baseline }: ReportJob, number: number): boolean {
  const before = state.comparison.holdersBefore(number);
  if (!baseline || before === undefined) return false;
  return state.graph.pages.get(number) > before && !isOnMostPages(before, baseline.report);
}

/** `null` if no baseline tells. */
function isNew(job: ReportJob, rule: Rule, finding: Finding, number: number): boolean | null {
  const { known } = job.state.comparison;
  if (!job.baseline || known.whyUntold(rule, job.baseline.report)) return null;
  if (rule !== dead) return !known.has(finding, job.baseline.report);
  const leadsToNewlyDead = job.urls.hops(number).some((hop) => job.state.comparison.isUnknownDead(job.urls, hop));
  return leadsToNewlyDead || (hasSpread(job, number) && !known.heldDeadLink(finding));
}

/** An entry for a link that has been fixed must show as unused, whatever advice its page draws. */
export const mayBeAccepted = ({ policy }: ReportJob, rule: Rule): boolean =>
  !rule.isAdvice || policy.failOn.includes(rule.id);

/** The one place that decides whether a finding fails the run. `isLink` is false for a URL that no page holds. */
export function judge(job: ReportJob, finding: Finding, isLink = true): JudgedFinding {
  const { policy, accept, state } = job;
  const rule = ruleOf(finding.type);
  const number = rule.checkUrl && (job.baseline || !accept.isEmpty) ? job.urls.find(finding.url) : NO_URL;
  const chain = number === NO_URL || accept.isEmpty ? [finding] : chainOf(job, number);
  const entries = mayBeAccepted(job, rule) ? accept.matching(chain, finding) : [];
  for (const { position } of entries) state.usedAccepts.add(position);
  const accepted = entries.length > 0 || (!isLink && isAcceptedUrl(job, number));
  const novelty = isNew(job, rule, finding, number);
  const fails = policy.failOn.includes(rule.id) && !accepted && !(policy.onlyNew && novelty === false);
  // Adding keys to a spread copy takes V8 several times as long, and a menu's dead link comes here for every page.
  return Object.assign({}, finding, {
    new: novelty || undefined,
    accepted: accepted || undefined,
    acceptedBecause: entries.find(({ reason }) => reason)?.reason,
    owner: job.ownerOf(finding),
    fails,
  });
}

/** What `--fail-on new` could not be sure of. */
export function notesOnNovelty({ policy, state }: ReportJob, baseline: UpgradedReport): string[] {
  return RULES.flatMap((rule) => {
    const why = policy.onlyNew && state.gate.failures[rule.id] && state.comparison.known.whyUntold(rule, baseline);
    return why ? `All ${rule.wording.noun}s count as new, since the baseline ${why}.` : [];
  });
}
