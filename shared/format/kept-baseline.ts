import type { Backend, Folder } from '../model/ports.ts';

/** What a comparison reads. `report.json` is last, so a copy that has it is whole. */
export const COMPARED_FILES = ['urls.jsonl', 'problems.jsonl', 'advice.jsonl', 'report.json'];

/** A run copies those files among its scratch files at its start, so that nothing can take them away. */
export const keptPrefix = (workPrefix: string): string => `${workPrefix}compared/`;

/** `null` for a run that is compared with nothing. */
export async function keptBaseline({
  store,
  workPrefix,
}: Pick<Backend, 'store' | 'workPrefix'>): Promise<Folder | null> {
  const prefix = keptPrefix(workPrefix);
  return (await store.read(`${prefix}report.json`)) && { store, prefix };
}
