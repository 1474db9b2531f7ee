import { join } from 'node:path';
import { crawl } from '../../shared/index.ts';
import { fakeClock } from './clock.ts';
import { readFolder, scratchFolder } from './command.ts';

/** Crawls `site` in this process, on a fake clock that the site then has too, and reads the report. */
export async function census(site, settings = {}, { path = '/', clock = fakeClock(), ...options } = {}) {
  site.clock = clock;
  const { folder } = await crawl(
    { urls: [site.origin + path], ...settings },
    { out: join(scratchFolder(), 'out'), clock, ...options },
  );
  return readFolder(folder, site.origin);
}
