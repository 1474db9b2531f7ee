import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../shared/report/wording.ts';
import { measure, median, type Usage } from '../measure.ts';
import { inScratchFolder } from '../race.ts';
import { pathOf } from '../sites/generated-pages.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { renderTable, USAGE_COLUMNS } from '../table.ts';
import { sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

const MANUAL = '/usr/share/doc/python3.11/html';
const SHAPE = { pageBytes: 6000, linksPerPage: 50, missingEvery: 1000 };
const DEAD_LINKS = "SELECT page, url FROM links JOIN urls USING (url) WHERE outcome = 'dead'";

async function crawlAndAsk(site: string, page: string, runs: number, folder: string): Promise<string> {
  const tool = sitecensus();
  const crawl = tool.command(site, folder);
  const run = async (command: string[]): Promise<Usage> => {
    // The index goes to an empty cache, on Linux and on macOS.
    const used = await measure(['env', `HOME=${folder}`, 'XDG_CACHE_HOME=', ...command], folder);
    if (!tool.finished.includes(used.exitCode ?? -1)) throw new Error(`sitecensus failed:\n${used.output}`);
    return used;
  };
  const ask = (name: string, question: string): Promise<Usage> =>
    run([...crawl.slice(0, crawl.indexOf('crawl')), name, join(folder, 'report'), question]);

  const results = [
    { tool: 'the crawl', ...(await run(crawl)) },
    { tool: 'first call, with the index', ...(await ask('links', page)) },
  ];
  for (const [title, name, question] of [
    ['links, of one page', 'links', page],
    ['links, of the home page', 'links', '/'],
    ['query, for dead links', 'query', DEAD_LINKS],
    ['words', 'words', 'table'],
  ] as const) {
    const usages: Usage[] = [];
    while (usages.length < runs) usages.push(await ask(name, question));
    const middle = (key: keyof Usage): number => median(usages.map((usage) => usage[key]));
    const [wallSeconds, cpuSeconds] = [middle('wallSeconds'), middle('cpuSeconds')];
    results.push({ tool: title, wallSeconds, cpuSeconds, peakMegabytes: middle('peakMegabytes') });
  }
  return renderTable([['call', (result) => result.tool], ...USAGE_COLUMNS.slice(1)], results);
}

/** The first question to a report, which builds its index, and later ones. */
export const askingRow: Row = async ({ runs = 5, size }) => {
  const manual = existsSync(MANUAL)
    ? await inScratchFolder((folder) => crawlAndAsk(MANUAL, '/library/os.html', runs, folder))
    : 'Skipped: it is not installed.';
  const urls = Math.ceil(100_000 * size);
  const site = await serveGenerated({ ...SHAPE, urls });
  const generated = await inScratchFolder((folder) =>
    crawlAndAsk(site.origin, pathOf(urls >> 4), runs, folder),
  ).finally(site.stop);
  return `Runs of each later call: ${runs}.\n\nDebian's python3.11-doc, from disk:\n\n${manual}\n\n${grouped(urls)} URLs with ${SHAPE.linksPerPage} links each:\n\n${generated}`;
};
