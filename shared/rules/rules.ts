import type { Document } from '../model/document.ts';
import type { Finding } from '../model/finding.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { dead } from './dead.ts';
import { fragment } from './fragment.ts';
import { malformed } from './malformed.ts';
import { isProblem, type Rule } from './rule.ts';
import { suspected } from './suspected.ts';
import { unsure } from './unsure.ts';
import { wrongTarget } from './wrong-target.ts';

/** In the order in which reports show them. */
export const RULES = [dead, wrongTarget, fragment, malformed, suspected, unsure];

export function ruleOf(id: string): Rule {
  const rule = RULES.find((one) => one.id === id);
  if (!rule) throw new Error(`there is no rule ${id}`);
  return rule;
}

/** The figures that rules add to `report.json`. */
export const RULE_COUNTS = RULES.flatMap(({ id, count, wording }) => (count ? [{ id, ...count, wording }] : []));

export function checkDocument(document: Document, url: string): Visit['findings'] {
  const findings = RULES.flatMap((rule) =>
    (rule.checkDocument?.(document, url) ?? []).map((found) => ({ type: rule.id, ...found, url: keptUrl(found.url) })),
  );
  return findings.length > 0 ? findings : undefined;
}

const PROBLEM_TYPES = RULES.filter(isProblem).map(({ id }) => id);

export const problemsAmong = (findings: Finding[]): Finding[] =>
  findings.filter(({ type }) => PROBLEM_TYPES.includes(type));
