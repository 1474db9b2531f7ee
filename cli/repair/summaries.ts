import type { Fixes } from '../../shared/fixing/fix.ts';
import type { Recheck } from '../../shared/fixing/recheck.ts';
import type { Finding } from '../../shared/model/finding.ts';
import { type Breakage, MAP_FILES, type Move, RESULTS } from '../../shared/moving/move.ts';
import { BREAKAGE_WORDING, headlineOf, RESULT_WORDING } from '../../shared/moving/wording.ts';
import { templateKey } from '../../shared/report/findings/written-places.ts';
import { counted, faultName, grouped, inFile, position } from '../../shared/report/wording.ts';
import { shortUrl } from '../../shared/report/writers/html/url-link.ts';

/** A heading with its count, and the first of its items. Nothing if there are none. */
function listed<Item>(
  title: string,
  items: Item[],
  most: number,
  describe: (item: Item) => string | string[],
): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, most).flatMap(describe);
  const more = items.length > most ? [`and ${grouped(items.length - most)} more`] : [];
  return ['', `${title} (${grouped(items.length)}):`, ...[...lines, ...more].map((line) => `  ${line}`)];
}

export function moveLines(move: Move, page: string): string[] {
  const { from, to, counts, rows, broken, unmapped, notes } = move;
  const width = grouped(rows.length).length + 2;
  const results = (['lost', 'moved', 'unsure'] as const).flatMap((result) =>
    listed(
      RESULT_WORDING[result].title,
      rows.filter((row) => row.result === result),
      5,
      (row) => {
        const now = result === 'moved' ? ` is now ${shortUrl(row.new ?? '', to)}` : `: ${row.answer}`;
        return (
          shortUrl(row.old, from) + now + (row.candidates[0] ? `, perhaps ${shortUrl(row.candidates[0], to)}` : '')
        );
      },
    ),
  );
  const breakage = (Object.keys(BREAKAGE_WORDING) as Breakage['problem'][]).flatMap((problem) =>
    listed(
      BREAKAGE_WORDING[problem].title,
      broken.filter((one) => one.problem === problem),
      3,
      (one) => `${shortUrl(one.new, to)}  ${one.detail}`.trim(),
    ),
  );
  return [
    headlineOf(move),
    '',
    ...RESULTS.map((result) => `${grouped(counts[result]).padStart(width)}  ${result}`),
    ...results,
    ...listed('Not in a map', unmapped, 3, ({ map, old, why }) => `${map}: ${shortUrl(old, from)}  ${why}`),
    ...breakage,
    ...notes.flatMap((note) => ['', note]),
    '',
    `Open ${page}${counts.moved > 0 ? `. Beside it lie ${MAP_FILES.join(', ')}` : ''}`,
  ];
}

const MOST_PROBLEMS = 50;

/** A problem in the template is one, at its first place. */
function once<Problem extends Finding>(problems: Problem[]): Problem[] {
  const seen = new Set<string>();
  return problems.filter((problem) => !problem.template || seen.size < seen.add(templateKey(problem)).size);
}

export function recheckLines({ unreadPages, ...found }: Recheck): string[] {
  const [fixed, remaining, unseen] = [once(found.fixed), once(found.remaining), once(found.unseen)];
  const placeOf = (problem: Finding): string =>
    (problem.template ? 'the template, such as ' : '') +
    (problem.file ? inFile(problem) : `${problem.page}, ${position(problem)}`);
  const marks = (problem: Finding): string => `${problem.new ? ', new' : ''}${problem.accepted ? ', accepted' : ''}`;
  return [
    `${counted(fixed.length, 'problem')} fixed, ${grouped(remaining.length)} remaining${unseen.length > 0 ? `, ${grouped(unseen.length)} not seen` : ''}`,
    ...listed('Remaining', remaining, MOST_PROBLEMS, (problem) => [
      problem.url,
      `  ${faultName(problem)}${marks(problem)}, in ${placeOf(problem)}`,
      ...(problem.fix ? [`  Likely fix: ${problem.fix}`] : []),
    ]),
    ...listed('Not seen', unseen, MOST_PROBLEMS, (problem) => [
      problem.url,
      `  ${problem.why}, in ${placeOf(problem)}`,
    ]),
    ...listed('Pages that could not be read', unreadPages, MOST_PROBLEMS, ({ page, why }) => `${page}  ${why}`),
    ...listed('Fixed', fixed, MOST_PROBLEMS, (problem) => [problem.url, `  in ${placeOf(problem)}`]),
  ];
}

export function fixLines({ changed, left, withoutFix, notes }: Omit<Fixes, 'diff'>, isWritten: boolean): string[] {
  const files = new Set(changed.map(({ file }) => file)).size;
  const what = `${counted(changed.length, 'link')} in ${counted(files, 'file')}`;
  const done = isWritten ? `Changed ${what}.` : `This changes ${what}. To apply it, add --write.`;
  const reasons = [...new Set(left.map(({ why }) => why))].flatMap((why) =>
    listed(
      `Left. ${why.slice(0, -1)}`,
      left.filter((one) => one.why === why),
      MOST_PROBLEMS,
      ({ file, line, url, fix }) => `${file ? `${file}:${line}  ` : ''}${url} should be ${fix}`,
    ),
  );
  return [
    changed.length > 0 ? done : 'There is nothing to change.',
    ...(withoutFix > 0 ? [`The report has no fix for ${counted(withoutFix, 'faulty URL')}.`] : []),
    ...notes,
    ...reasons,
  ];
}
