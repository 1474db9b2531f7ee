import { mkdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { OWNERS_FOLDER } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { moveFile, removeFile } from '../storage/held-file.ts';
import { ifMissing } from './durable-file.ts';
import { type Move, STAGING } from './report-store.ts';
import { type Staging, WORK } from './staging.ts';

// Many files can't be replaced in one step. So a note takes the place of report.json in one step, and the new report.json
// takes the note's place in another. In between, a script still finds the file, nothing can take the mix of files for a
// report, and the note tells our own readers where the new one is.

const NOTE = `A new report was being moved up from ${STAGING}/. Run "sitecensus resume" on this folder to finish that.`;

/** Once this is done, the staged report is the folder's. */
export async function beginMove(folder: string, staging: Staging, move: Move): Promise<void> {
  await staging.write(`${WORK}move`, Buffer.from(JSON.stringify({ note: NOTE, ...move }, null, 2)));
  await moveFile(join(staging.path, WORK, 'move'), join(folder, 'report.json'));
}

/** Can be repeated from wherever a kill left it. */
export async function finishMove(folder: string, { incoming, outgoing }: Move): Promise<void> {
  const moveUp = (name: string): Promise<void> => moveFile(join(folder, STAGING, name), join(folder, name));
  const replaced = new Set(incoming);
  try {
    for (const name of outgoing) if (!replaced.has(name)) await removeFile(join(folder, name));
    await mkdir(join(folder, 'pages'), { recursive: true });
    const hasOwners = (names: string[]): boolean => names.some((name) => name.startsWith(OWNERS_FOLDER));
    if (hasOwners(incoming)) await mkdir(join(folder, OWNERS_FOLDER), { recursive: true });
    else if (hasOwners(outgoing)) await rmdir(join(folder, OWNERS_FOLDER)).catch(() => {});
    for (const name of incoming) if (name !== 'report.json') await moveUp(name).catch(ifMissing(undefined));
    await moveUp('report.json');
  } catch (error) {
    const cause = `The new report is saved, but cannot be moved into place: ${(error as Error).message}.`;
    throw new CensusError(`${cause} Close it or fix that, then run: sitecensus resume ${folder}`, { cause: error });
  }
}
