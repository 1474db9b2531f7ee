import type { RowEnd } from '../model/url-list.ts';
import { isTarget } from '../url/target.ts';
import type { Rule } from './rule.ts';

/** Whether a row is known not to end at its target. Where its end has no verdict, it may yet lead on to there. */
export function missesTarget({ row, lastUrl, isKnown }: RowEnd): boolean {
  return row.target !== undefined && isKnown && (lastUrl === null || !isTarget(lastUrl, row.target, row.url));
}

export const wrongTarget: Rule<'wrongTargets'> = {
  id: 'wrong-target',
  severity: 'error',
  count: { key: 'wrongTargets', of: 'places', description: 'Rows of a list that do not end where it says.' },
  wording: {
    title: 'Wrong targets',
    lead: 'These rows of the list do not end where it says they should.',
    noun: 'wrong target',
    textExplains: true,
    phrases: ['row that ends at a wrong target', 'rows that end at a wrong target'],
  },
  checkListRow(end) {
    if (!missesTarget(end)) return null;
    const { row, url, lastUrl, status, hops } = end;
    const way = lastUrl === null ? 'never ends' : hops > 0 ? `ends at ${lastUrl}` : 'is not redirected';
    const text = `${way}, but should end at ${row.target}`;
    return { url, line: row.line, text, status, reason: 'wrong-target', fix: null };
  },
};
