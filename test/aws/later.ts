import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// vitest runs no test until every set-up has ended. Installing and deploying mostly wait, so they go on beside other tests.

/** Provides a file that will hold what `prepare` makes of the emulator, or `null` without one. Gives the set-up's end. */
export function provideLater(project, name, starting, prepare) {
  const folder = mkdtempSync(join(tmpdir(), 'sitecensus-provided-'));
  const [draft, file] = [join(folder, 'draft'), join(folder, name)];
  project.provide(name, file);
  const written = starting
    .then(async (emulator) => ({ value: emulator && (await prepare(emulator)) }))
    .catch((error) => ({ error: error.stack }))
    .then((result) => {
      writeFileSync(draft, JSON.stringify(result));
      renameSync(draft, file);
    });
  return async () => {
    await written;
    rmSync(folder, { recursive: true });
    await (await starting.catch(() => null))?.stop();
  };
}

/** What `provideLater` writes into that file. */
export async function awaited(file) {
  while (!existsSync(file)) await sleep(250);
  const { value, error } = JSON.parse(readFileSync(file, 'utf8'));
  if (error) throw new Error(`The set-up failed: ${error}`);
  return value;
}
