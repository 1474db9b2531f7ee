import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pMap from 'p-map';
import { CensusError } from '../model/census-error.ts';
import type { StoredReport } from '../report/report-format.ts';
import type { ApiClient } from './api-client.ts';
import { exchange } from './persistent-http.ts';

const FILES_AT_ONCE = 8;
/** Names come from the server, and must not lead out of the folder. */
const FILE_NAME = /^(pages\/)?\w[\w-]*\.[\w.-]+$/;

type Links = Record<string, string>;

/** Downloads the files that a crawl has into `folder`, with report.json last. */
export async function downloadReport(
  api: ApiClient,
  id: string,
  folder: string,
  withPages = true,
): Promise<StoredReport> {
  const { state, error, summary, files = {} } = await api.crawl(id);
  if (state === 'running') throw new CensusError(`Crawl ${id} is still running.`);
  if (!summary) throw new CensusError(error ?? `The report of crawl ${id} is no longer on the stack.`);

  await mkdir(join(folder, 'pages'), { recursive: true });
  if (withPages) await downloadPages(api, id, folder);
  const freshLinks = async (): Promise<Links> => (await api.crawl(id)).files ?? {};
  const others = Object.keys(files).filter((path) => path !== 'report.json' && !path.startsWith('pages/'));
  await downloadAll(others, files, freshLinks, folder);
  await downloadAll(['report.json'], files, freshLinks, folder);
  return summary;
}

async function downloadPages(api: ApiClient, id: string, folder: string): Promise<void> {
  let after: string | undefined;
  do {
    const { files, next } = await api.pages(id, after);
    await downloadAll(Object.keys(files), files, async () => (await api.pages(id, after)).files, folder);
    after = next ?? undefined;
  } while (after !== undefined);
}

/** A link can expire during a long download, so a refused one is asked for afresh, once. */
async function downloadAll(
  paths: string[],
  first: Links,
  refresh: () => Promise<Links>,
  folder: string,
): Promise<void> {
  if (!paths.every((path) => FILE_NAME.test(path))) throw new CensusError('The API named a file outside the report.');
  let links = first;
  const download = async (path: string): Promise<void> => {
    if ((await save(links[path], join(folder, path))) === 200) return;
    links = await refresh();
    const status = await save(links[path], join(folder, path));
    if (status !== 200) throw new CensusError(`${path} could not be downloaded: status ${status}.`);
  };
  await pMap(paths, download, { concurrency: FILES_AT_ONCE });
}

/** Gives the reply's status. */
async function save(link: string | undefined, path: string): Promise<number> {
  if (link === undefined) return 404;
  return exchange(
    new URL(link),
    async () => ({ method: 'GET' }),
    async ({ statusCode, body }) => {
      await (statusCode === 200 ? pipeline(body, createWriteStream(path)) : body.dump());
      return statusCode;
    },
  );
}
