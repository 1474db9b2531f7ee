import type { JudgedFinding, Report } from '../../format/report-format.ts';
import type { Rule } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import { counted, faultName, grouped, inPlaces } from '../wording.ts';

type Gate = Report['gate'];

/** A heading with the findings under it, and what to say of those that are left out. */
export interface Listing {
  title: string;
  /** Each stands for all its places, and is on no page's list. */
  inTemplate: JudgedFinding[];
  /** By file or page. */
  groups: JudgedFinding[][];
  rest: string | null;
}

/** For a place where a long URL would push the rest out. */
export const clipped = (text: string, length = 500): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** The stack that wrote a report may have rules that this version doesn't. */
const wordingOf = (type: string): Pick<Rule['wording'], 'noun' | 'file' | 'showsReasons' | 'textExplains'> =>
  RULES.find(({ id }) => id === type)?.wording ?? { noun: `${type} problem` };

/** The link's text, unless `describeFinding` has said it. */
export const linkTextOf = ({ type, text }: JudgedFinding): string => (wordingOf(type).textExplains ? '' : text);

/** What is wrong, in a sentence. `quote` marks off the text that comes from the site. */
export function describeFinding(finding: JudgedFinding, quote: (text: string) => string = clipped): string {
  const { type, url, fix, text, detail } = finding;
  const { noun, showsReasons, textExplains } = wordingOf(type);
  const why = showsReasons ? ` (${faultName(finding)})` : textExplains ? `: ${quote(text)}` : '';
  const more = detail ? `: ${quote(detail)}` : fix ? `; did you mean ${quote(fix)}` : '';
  const where = finding.places ? ` in the template (${counted(finding.places, 'place')})` : '';
  return `${finding.new ? 'new ' : ''}${noun} ${quote(url)}${why}${where}${more}`;
}

/** How many places these findings stand for. */
export const placesOf = (findings: JudgedFinding[]): number =>
  findings.reduce((sum, { places = 1 }) => sum + places, 0);

/** Whether the run passes, and why, in a sentence. */
export function describeGate({ failOn, onlyNew, failed, failedByType, failedUrlsByType, accepted }: Gate): string {
  const flag = `--fail-on ${[...(onlyNew ? ['new'] : []), ...failOn].join(',') || 'none'}`;
  const kinds = Object.entries(failedByType).map(([type, places]) => {
    const urls = failedUrlsByType?.[type] ?? places;
    return counted(urls, wordingOf(type).noun) + inPlaces(urls, places);
  });
  const verdict = failed > 0 ? `Failed (${flag}): ${kinds.join(', ')}.` : `Nothing fails the run (${flag}).`;
  return accepted > 0 ? `${verdict} ${counted(accepted, 'problem is', 'problems are')} accepted.` : verdict;
}

function byPlace(findings: JudgedFinding[]): JudgedFinding[][] {
  const groups = new Map<string, JudgedFinding[]>();
  for (const finding of findings) {
    const key = finding.file ?? finding.page;
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  return [...groups.values()].map((group) =>
    group.sort((a, b) => (a.documentPage ?? a.line) - (b.documentPage ?? b.line)),
  );
}

/** New breakage first, then the rest of what fails the run, then some of what doesn't. */
export function listingsOf({ first, failed, failedByType, passed }: Gate, most = first.length): Listing[] {
  const listings = (title: string, fails: boolean, total: number, files: string[]): Listing[] => {
    const shown = first.filter((finding) => finding.fails === fails).slice(0, most);
    const parts = [
      { title: `${title}, new since the baseline`, findings: shown.filter((finding) => finding.new) },
      { title, findings: shown.filter((finding) => !finding.new) },
    ].filter(({ findings }) => findings.length > 0);
    const where = [...new Set(files)].join(' and ');
    const left = total - placesOf(shown);
    const rest = `Those are the first ${grouped(shown.length)}. ${grouped(left)} more in ${where}.`;
    return parts.map(({ title, findings }, position) => ({
      title,
      inTemplate: findings.filter(({ template }) => template),
      groups: byPlace(findings.filter(({ template }) => !template)),
      rest: position === parts.length - 1 && left > 0 ? rest : null,
    }));
  };
  const files = Object.keys(failedByType).map((type) => wordingOf(type).file ?? 'problems.csv');
  return [...listings('Failures', true, failed, files), ...listings('Warnings', false, passed, ['problems.csv'])];
}
