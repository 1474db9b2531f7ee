import { renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { CensusError } from '../model/census-error.ts';

const WAIT_MS = 100;
/** Windows and its network drives give any of these for a file that is open elsewhere, as in a virus scanner. */
const WAITS_TO_CHANGE: Record<string, number> = { EPERM: 100, EACCES: 100, EBUSY: 100 };

/** `mostWaits` says how often to wait, by the error's code. */
export async function patiently<Value>(
  mostWaits: Record<string, number>,
  action: () => Value | Promise<Value>,
): Promise<Value> {
  for (let waits = 0; ; waits++) {
    try {
      return await action();
    } catch (error) {
      if (waits >= (mostWaits[(error as NodeJS.ErrnoException).code ?? ''] ?? 0)) throw error;
      await sleep(WAIT_MS);
    }
  }
}

/** Waits for another program to let go of a file. If it does not, the error's message names the file. */
export function changeFile(path: string, change: () => void | Promise<void>): Promise<void> {
  return patiently(WAITS_TO_CHANGE, change).catch((error) => {
    const { code, syscall } = error;
    if (!(code in WAITS_TO_CHANGE)) throw error;
    throw Object.assign(new CensusError(`${path} is open in another program, or is protected (${code})`), { syscall });
  });
}

export const moveFile = (from: string, to: string): Promise<void> => changeFile(to, () => renameSync(from, to));

/** A missing file is no fault. */
export const removeFile = (path: string): Promise<void> => changeFile(path, () => rmSync(path, { force: true }));

/** To free a large file's blocks takes milliseconds, so these go side by side. */
export async function removeFiles(paths: string[]): Promise<void> {
  await pMap(paths, (path) => changeFile(path, () => rm(path, { force: true })), { concurrency: 8 });
}
