import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { REPORT_FILE_NAME } from '../format/report-format.ts';
import { DiskStore } from './disk-store.ts';

/** A run is built here, inside the report folder, and moved up when it is whole. */
export const STAGING = 'unfinished';

export function parseJson(text: unknown): Record<string, unknown> | null {
  try {
    return JSON.parse(String(text));
  } catch {
    return null;
  }
}

/** `null` unless the file is there and is JSON. */
export const readJson = (folder: string, name: string): Promise<Record<string, unknown> | null> =>
  new DiskStore(folder).read(name).then(parseJson, () => null);

const names = z.array(z.string().regex(REPORT_FILE_NAME));
const moveSchema = z.object({ incoming: names, outgoing: names });

/** The files of the new report, and those of the earlier one. */
export type Move = z.infer<typeof moveSchema>;

export async function pendingMove(folder: string): Promise<Move | null> {
  const move = moveSchema.safeParse(await readJson(folder, 'report.json'), { jitless: true }).data;
  return move && existsSync(join(folder, STAGING, 'report.json')) ? move : null;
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
