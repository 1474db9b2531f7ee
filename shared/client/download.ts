import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pMap from 'p-map';
import type { StoredReport } from '../format/report-format.ts';
import { REPORT_FILE_NAME } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { ApiClient } from './api-client.ts';
import { exchange, expectAvailable } from './persistent-http.ts';

const FILES_AT_ONCE = 8;

type Links = Record<string, string>;

export interface Destination {
  path: string;
  /** Hears of files before they are written. */
  announce(names: string[]): Promise<void>;
}

/** Downloads the files that a crawl has into `folder`, with report.json last. */
export async function downloadReport(
  api: ApiClient,
  id: string,
  folder: Destination,
  withPages = true,
): Promise<StoredReport> {
  const { state, error, summary, files = {} } = await api.crawl(id);
  if (state === 'running') throw new CensusError(`Crawl ${id} is still running.`);
  if (!summary) throw new CensusError(error ?? `The report of crawl ${id} is no longer on the stack.`);

  await mkdir(join(folder.path, 'pages'), { recursive: true });
  for (let after: string | null | undefined; withPages && after !== null; ) {
    const cursor: string | undefined = after;
    const page = await api.pages(id, cursor);
    await downloadAll(Object.keys(page.files), page.files, async () => (await api.pages(id, cursor)).files, folder);
    after = page.next ?? null;
  }
  const freshLinks = async (): Promise<Links> => (await api.crawl(id)).files ?? {};
  const others = Object.keys(files).filter((path) => path !== 'report.json' && !path.startsWith('pages/'));
  await downloadAll(others, files, freshLinks, folder);
  await downloadAll(['report.json'], files, freshLinks, folder);
  return summary;
}

/** A link can expire during a long download, so a refused one is asked for afresh, once. */
async function downloadAll(
  paths: string[],
  first: Links,
  refresh: () => Promise<Links>,
  folder: Destination,
): Promise<void> {
  if (!paths.every((path) => REPORT_FILE_NAME.test(path)))
    throw new CensusError('The API named a file outside the report.');
  await folder.announce(paths);
  for (const inner of new Set(paths.map(dirname))) await mkdir(join(folder.path, inner), { recursive: true });
  let links = first;
  const download = async (path: string): Promise<void> => {
    if ((await save(links[path], join(folder.path, path))) === 200) return;
    links = await refresh();
    const status = await save(links[path], join(folder.path, path));
    if (status !== 200) throw new CensusError(`${path} could not be downloaded: status ${status}.`);
  };
  // After a failure no download begins, and those under way end, so that none writes into a folder being cleared.
  const failures: unknown[] = [];
  const attempt = async (path: string): Promise<void> => {
    if (failures.length === 0) await download(path).catch((error) => failures.push(error));
  };
  await pMap(paths, attempt, { concurrency: FILES_AT_ONCE });
  if (failures.length > 0) throw failures[0];
}

/** Gives the reply's status. */
async function save(link: string | undefined, path: string): Promise<number> {
  if (link === undefined) return 404;
  const url = new URL(link);
  return exchange(url, async (reply) => {
    if (reply.statusCode === 200) await pipeline(reply, createWriteStream(path));
    else reply.destroy();
    expectAvailable(url, reply);
    return reply.statusCode;
  });
}
