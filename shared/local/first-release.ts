import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { POSSIBLE_FILES } from '../report/writers/writers.ts';
import { indexName } from '../storage/cdxj.ts';
import { warcName } from './disk-archive.ts';
import { filesOfReport, reportIn, STACK_WARC } from './report-files.ts';

// The first release kept no journal of a run's files, and no note of a move. Both are worked out here from what it left.

/** It stood in the staging folder for as long as a run was unfinished. */
export const RUN_MARK = 'sitecensus-run.json';
const SCRATCH = /^work\/(spec\.json$|stop$|(results|steps|robots|snapshot|report|pieces)\/)/;

/** Those of a staging folder's `names` that its journal would list. */
export async function filesOfMarkedRun(staging: string, names: Set<string>): Promise<string[]> {
  const own = new Set([RUN_MARK, ...POSSIBLE_FILES, ...(await filesOfReport(staging)).files]);
  for (const nameOf of [indexName, (number: number): string => `pages/${warcName(number)}`]) {
    for (let number = 0; names.has(nameOf(number)); number++) own.add(nameOf(number));
  }
  return [...names].filter((name) => own.has(name) || SCRATCH.test(name) || STACK_WARC.test(name));
}

/** The move that a kill cut short, if any. It removed report.json, then the earlier report's rest, and moved `pages` first. */
export async function moveOfMarkedRun(
  folder: string,
  staging: string,
  staged: string[],
): Promise<{ incoming: string[]; outgoing: string[] } | null> {
  if (!existsSync(join(staging, RUN_MARK)) || existsSync(join(folder, 'report.json'))) return null;
  const report = await reportIn(staging);
  if (!report) return null;
  const { files: present } = await filesOfReport(folder, report);
  const hasBegun = !existsSync(join(staging, 'pages'));
  return { incoming: hasBegun ? [...present, ...staged] : staged, outgoing: present };
}
