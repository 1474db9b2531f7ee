import { workerData } from 'node:worker_threads';
import { localFolder } from '../shared/local/report-places.ts';
import { CensusError } from '../shared/model/census-error.ts';
import type { ThreadReply, Work } from '../shared/stored/threads.ts';

/** By their names. */
const WORKS: Record<string, () => Promise<Work<never, never, unknown>>> = {
  links: async () => (await import('../shared/stored/file-links.ts')).linkReading,
  texts: async () => (await import('../shared/stored/search/write-texts.ts')).textReading,
  properties: async () => (await import('../shared/stored/document-rows.ts')).propertyReading,
  main: async () => (await import('../shared/stored/diff/versions.ts')).mainReading,
  source: async () => (await import('../shared/stored/search/markup.ts')).markupSearch,
  select: async () => (await import('../shared/stored/search/select.ts')).selection,
  profiles: async () => (await import('../shared/moving/page-reading.ts')).profileReading,
};

// tinypool puts its own data first.
const { name, path, given } = workerData[1] as { name: string; path: string; given: never };
const work = (await WORKS[name]?.())?.start(localFolder(path), given);

/** What the threads of `workOn` run. */
export default async function run(items: never[]): Promise<ThreadReply<unknown>> {
  if (!work) throw new Error(`no work is called ${name}`);
  try {
    return { results: await work.run(items) };
  } catch (error) {
    if (error instanceof CensusError) return { refusal: error.message };
    throw error;
  }
}
