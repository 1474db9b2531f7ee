import type { StoredReport } from '../format/report-format.ts';
import { ADVICE } from '../rules/rules.ts';
import { grouped } from './wording.ts';

type Advised = Pick<StoredReport, 'documents'>;

/** A rule that names most documents tells of how the site makes them. It is one line, and not so many pieces of advice. */
export const isWidespread = ({ documents }: Advised, id: string): boolean =>
  documents?.widespread.some(({ rule }) => rule === id) ?? false;

/** Each as a number and what follows it: "812" and "of 825 PDFs have no tags". */
export function widespreadAdvice({ documents }: Advised): { rule: string; named: string; text: string }[] {
  return (documents?.widespread ?? []).map(({ rule, named, of }) => {
    // A newer stack may have rules that this release does not know.
    const share = ADVICE.find(({ id }) => id === rule)?.ofDocuments?.share ?? 'documents';
    return { rule, named: grouped(named), text: `of ${grouped(of)} ${share}` };
  });
}
