import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { CensusError } from '../model/census-error.ts';
import { REPORT_FILE_NAME } from '../report/writers/writers.ts';
import { DiskStore } from './disk-store.ts';
import { ifMissing, moveFile, removeFile } from './durable-file.ts';
import { readJson } from './report-files.ts';
import { STAGING, type Staging, WORK } from './staging.ts';

// Many files can't be replaced in one step. So a note takes the place of report.json in one step, and the new report.json
// takes the note's place in another. In between, a script still finds the file, nothing can take the mix of files for a
// report, and the note tells our own readers where the new one is.

const NOTE = `A new report was being moved up from ${STAGING}/. Run "sitecensus resume" on this folder to finish that.`;
const names = z.array(z.string().regex(REPORT_FILE_NAME));
const moveSchema = z.object({ incoming: names, outgoing: names });

/** The files of the new report, and those of the earlier one. */
export type Move = z.infer<typeof moveSchema>;

export async function pendingMove(folder: string): Promise<Move | null> {
  const move = moveSchema.safeParse(await readJson(folder, 'report.json')).data;
  return move && existsSync(join(folder, STAGING, 'report.json')) ? move : null;
}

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
    for (const name of incoming) if (name !== 'report.json') await moveUp(name).catch(ifMissing(undefined));
    await moveUp('report.json');
  } catch (error) {
    const cause = `The new report is saved, but cannot be moved into place: ${(error as Error).message}.`;
    throw new CensusError(`${cause} Close it or fix that, then run: sitecensus resume ${folder}`, { cause: error });
  }
}

/** Reads a report folder. If a move is pending there, it shows the new report whole, and changes nothing. */
export class ReportStore extends DiskStore {
  private incoming: Promise<Set<string> | null> | undefined;

  override async read(key: string, range?: { start: number; end: number }): Promise<Buffer | null> {
    const incoming = await this.incomingFiles();
    if (!incoming) return super.read(key, range);
    return incoming.has(key) ? ((await super.read(`${STAGING}/${key}`, range)) ?? super.read(key, range)) : null;
  }

  override async list(prefix: string): Promise<string[]> {
    const incoming = await this.incomingFiles();
    return incoming ? [...incoming].filter((key) => key.startsWith(prefix)).sort() : super.list(prefix);
  }

  private incomingFiles(): Promise<Set<string> | null> {
    this.incoming ??= pendingMove(this.root).then((move) => move && new Set(move.incoming));
    return this.incoming;
  }
}
