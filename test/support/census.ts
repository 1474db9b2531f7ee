import { join } from 'node:path';
import { crawl } from '../../shared/index.ts';
import { readFolder, scratchFolder } from './command.ts';

/** Crawls `site` in this process, and reads the report. */
export async function census(site, settings = {}, { path = '/', ...options } = {}) {
  const { folder } = await crawl(
    { urls: [site.origin + path], ...settings },
    { out: join(scratchFolder(), 'out'), ...options },
  );
  return readFolder(folder, site.origin);
}
