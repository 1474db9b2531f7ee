import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { grouped } from '../../shared/report/wording.ts';
import { measure, type Usage } from '../measure.ts';
import { inScratchFolder } from '../race.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { type Column, renderTable, USAGE_COLUMNS } from '../table.ts';
import { sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

const SHAPE = { pageBytes: 3000, linksPerPage: 20 };

type Result = Usage & { tool: string; right: number; wrong: number };

const numberIn = (url: string): string | undefined => /(\d+)\.html$/.exec(url)?.[1];

async function moveSite(urls: number, folder: string): Promise<Result> {
  const tool = sitecensus();
  const run = async (command: string[]): Promise<Usage> => {
    const used = await measure(command, folder);
    if (!tool.finished.includes(used.exitCode ?? -1)) throw new Error(`sitecensus failed:\n${used.output}`);
    return used;
  };
  const sites = {
    old: await serveGenerated({ ...SHAPE, urls }),
    new: await serveGenerated({ ...SHAPE, urls, hasMoved: true }),
  };
  try {
    for (const [name, { origin }] of Object.entries(sites)) {
      await mkdir(join(folder, name));
      await run(tool.command(origin, join(folder, name)));
    }
    const crawl = tool.command('', folder);
    const used = await run([
      ...crawl.slice(0, crawl.indexOf('crawl')),
      'compare',
      'old/report',
      'new/report',
      '--out',
      'moves',
    ]);
    const rows = parse<Record<'old' | 'new', string>>(await readFile(join(folder, 'moves/moves.csv')), {
      bom: true,
      columns: true,
    });
    const paired = rows.filter((row) => row.new !== '');
    const right = paired.filter((row) => numberIn(row.old) === numberIn(row.new)).length;
    return { ...used, tool: grouped(urls), right, wrong: paired.length - right };
  } finally {
    await Promise.all(Object.values(sites).map((site) => site.stop()));
  }
}

/** `compare` of a site whose pages have all moved, at two sizes. It includes a request for each old path. */
export const movingRow: Row = async ({ size }) => {
  const results: Result[] = [];
  for (const urls of [25_000, 100_000])
    results.push(await inScratchFolder((folder) => moveSite(Math.ceil(urls * size), folder)));
  const columns: Column<Result>[] = [
    ['pages', ({ tool }) => tool],
    ...USAGE_COLUMNS.slice(1),
    ['paired', ({ right }) => grouped(right)],
    ['paired wrongly', ({ wrong }) => grouped(wrong)],
  ];
  return renderTable(columns, results);
};
