import type { Fault } from '../../model/finding.ts';
import type { Rule } from '../rule.ts';

/** A rule whose findings are no problems, and are listed in `advice.jsonl`. */
export function advice({ wording, ...rule }: Omit<Rule, 'severity' | 'count'>): Rule<never> {
  return { ...rule, severity: 'advice', isAdvice: true, wording: { ...wording, file: 'advice.csv' } };
}

export function remark(url: string, detail: string, fix: string | null = null): Fault {
  return { url, status: null, reason: null, fix, detail };
}
