import { createHash } from 'node:crypto';
import { constants, existsSync, realpathSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { COMPARED_FILES, keptPrefix } from '../format/kept-baseline.ts';
import { damageIn } from '../format/read-rows.ts';
import { CensusError } from '../model/census-error.ts';
import { checkBaselineTells } from '../report/comparing/known-findings.ts';
import { defaultBaseline } from '../report/default-baseline.ts';
import type { Subject } from '../report/likeness.ts';
import { mountOf, targetWithin } from '../url/mount.ts';
import type { LocalSpec } from './local-run.ts';
import { pendingMove } from './report-move.ts';
import { earlierRuns, localFolder, readLocalReport, type Whereabouts } from './report-places.ts';
import { STAGING, type Staging, WORK } from './staging.ts';

/** A report to compare with, and those of its files that are sound. */
export interface LocalBaseline {
  path: string;
  files: string[];
}

export const keptIn = (staging: Staging): string => join(staging.path, keptPrefix(WORK));

/** A digest, so that a report that is passed around does not show the paths of this machine. */
export function placeOf({
  mounts,
  list,
  settings,
}: Pick<LocalSpec, 'mounts' | 'list' | 'settings'>): string | undefined {
  const places = mounts.map((mount) => {
    const named = mount.isSelection ? settings.urls.filter((url) => mountOf(mounts, url) === mount) : [];
    return [mount.root, ...named.map((url) => targetWithin(mount.url, url)).sort()];
  });
  // A pipe has another real path each time.
  if (list?.file && existsSync(list.file) && !/^\/(dev|proc)\//.test(resolve(list.file)))
    places.push([realpathSync(list.file)]);
  return places.length > 0 ? createHash('sha256').update(JSON.stringify(places)).digest('hex').slice(0, 16) : undefined;
}

/** Throws a `CensusError` if it cannot serve, so that no crawl is wasted. */
export async function namedBaseline(path: string, { settings }: Subject, out?: string): Promise<LocalBaseline> {
  if (out !== undefined && resolve(path) === resolve(out, STAGING))
    throw new CensusError(`The new run would be built in ${path}. Copy the baseline elsewhere first.`);
  const report = await readLocalReport(path);
  const damage = await damageIn(localFolder(path), report);
  if (damage.has('urls.jsonl')) throw new CensusError(damage.get('urls.jsonl'));
  await checkBaselineTells(settings, localFolder(path), report, damage);
  return { path, files: COMPARED_FILES.filter((name) => !damage.has(name)) };
}

export async function lastLikeRun(
  subject: Subject,
  where: Whereabouts,
): Promise<{ baseline: LocalBaseline | null; notes: string[] }> {
  const { baseline, notes } = await defaultBaseline(await earlierRuns(where), subject, {
    takesCut: where.wantsNews,
    faultOf: async ({ folder, report }) => [...(await damageIn(folder, report)).values()][0],
  });
  return { baseline: baseline && { path: baseline.name, files: COMPARED_FILES }, notes };
}

export async function keepBaseline({ path, files }: LocalBaseline, staging: Staging): Promise<void> {
  const places = (await pendingMove(path)) ? [join(path, STAGING), path] : [path];
  await staging.announce(files.map((name) => keptPrefix(WORK) + name));
  await mkdir(keptIn(staging), { recursive: true });
  for (const name of files) {
    const source = places.map((place) => join(place, name)).find(existsSync);
    if (source) await copyFile(source, join(keptIn(staging), name), constants.COPYFILE_FICLONE);
  }
}
