import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { counted, grouped } from '../shared/report/wording.ts';
import { type Difference, diffReports } from '../shared/stored/diff/diff.ts';
import { printable, printableJson } from './printable.ts';

function linesOf({ url, change, passages, note }: Difference): string[] {
  const sides = passages.flatMap(({ before, after }) => [before && `- ${before}`, after && `+ ${after}`]);
  return [`${change} ${url}`, ...sides.filter(Boolean), ...(note ? [`  ${note}`] : [])];
}

export async function printDifferences(
  oldPath: string,
  newPath: string,
  typed: string | undefined,
  { json }: { json?: boolean },
): Promise<void> {
  for (const path of [oldPath, newPath]) await readLocalReport(path);
  const counts = { edited: 0, added: 0, removed: 0, unknown: 0 };
  let isFirst = true;
  for await (const difference of diffReports(localFolder(oldPath), localFolder(newPath), typed)) {
    const text = json
      ? (isFirst ? '[' : ',') + printableJson([difference]).slice(1, -2)
      : `${isFirst ? '' : '\n'}${linesOf(difference).map(printable).join('\n')}\n`;
    if (await new Promise((resolve) => process.stdout.write(text, resolve))) return;
    counts[difference.change]++;
    isFirst = false;
  }
  const { edited, added, removed, unknown } = counts;
  const uncompared = unknown > 0 ? ` ${counted(unknown, 'file')} could not be compared.` : '';
  if (json) process.stdout.write(isFirst ? '[]\n' : '\n]\n');
  else if (isFirst) process.stderr.write('Nothing was edited, added or removed.\n');
  else if (typed === undefined)
    process.stderr.write(
      `${counted(edited, 'file')} edited, ${grouped(added)} added, ${grouped(removed)} removed.${uncompared}\n`,
    );
}
