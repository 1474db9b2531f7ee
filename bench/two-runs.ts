import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readLocalReport } from '../shared/local/report-places.ts';
import { siteNameOf } from '../shared/service/sites/site-record.ts';
import { measure } from './measure.ts';
import { inScratchFolder } from './race.ts';
import { type GeneratedSite, serveGenerated } from './sites/generated-site.ts';
import { CONCURRENCY, program } from './tools.ts';

const PORT = 41_871;
const ORIGIN = `http://127.0.0.1:${PORT}`;
const SHAPE = { pageBytes: 6000, linksPerPage: 50, missingEvery: 25, documentEvery: 20, port: PORT };

/** A large site with many dead links and documents, before and after some weeks of edits. */
export interface TwoRuns {
  /** It holds `sitecensus-reports`. */
  folder: string;
  origin: string;
  name: string;
  reports: [older: string, newer: string];
  urls: number;
  /** The site as the newer run saw it. */
  later: GeneratedSite;
}

async function crawlTwice(size: number, folder: string): Promise<TwoRuns> {
  const [name, site] = [siteNameOf(ORIGIN), { ...SHAPE, urls: Math.ceil(95_250 * size) }];
  const runs = join(folder, 'sitecensus-reports', name);
  await mkdir(folder, { recursive: true });
  for (const isLater of existsSync(runs) ? [] : [false, true]) {
    const server = await serveGenerated({ ...site, isLater });
    const crawl = program('crawl', ORIGIN, '--concurrency', `${CONCURRENCY}`);
    const { exitCode, output } = await measure(crawl, folder).finally(server.stop);
    if (exitCode !== 0 && exitCode !== 1) throw new Error(`sitecensus failed:\n${output}`);
  }
  const reports = (await readdir(runs)).sort().map((run) => join(runs, run)) as TwoRuns['reports'];
  const { urls } = (await readLocalReport(reports[1])).counts;
  return { folder, origin: ORIGIN, name, reports, urls, later: { ...site, isLater: true } };
}

/** The crawls take over a minute, so they are kept for the next time in `BENCH_DIR`, if that names a folder. */
export function withTwoRuns<Result>(size: number, use: (runs: TwoRuns) => Promise<Result>): Promise<Result> {
  const work = async (folder: string): Promise<Result> => use(await crawlTwice(size, folder));
  return process.env.BENCH_DIR ? work(resolve(process.env.BENCH_DIR)) : inScratchFolder(work);
}
