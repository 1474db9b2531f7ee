import type { DocumentProperties } from '../../model/document-properties.ts';
import type { Fault } from '../../model/finding.ts';
import type { Rule } from '../rule.ts';

/** A rule whose findings are no problems, and are listed in `advice.jsonl`. */
export function advice({ wording, ...rule }: Omit<Rule, 'severity' | 'count'>): Rule<never> {
  return { ...rule, severity: 'advice', isAdvice: true, wording: { ...wording, file: 'advice.csv' } };
}

interface DocumentRule extends Required<Pick<Rule, 'id' | 'wording' | 'ofDocuments'>> {
  /** Gives the `detail`. */
  check(properties: DocumentProperties): string | null;
}

/** Advice on what a PDF or office file says of itself. */
export function documentAdvice({ check, ...rule }: DocumentRule): Rule<never> {
  return advice({
    ...rule,
    checkVisit: (_crawl, _number, { document }) =>
      document?.properties && rule.ofDocuments.judges(document.properties) ? check(document.properties) : null,
  });
}

export function remark(url: string, detail: string, fix: string | null = null): Fault {
  return { url, status: null, reason: null, fix, detail };
}
