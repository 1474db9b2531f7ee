import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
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

interface Subject {
  site: string;
  page: string;
  /** A rare text and a common one. */
  texts: [string, string];
}

type Call = [title: string, name: string, ...args: string[]];

/** The first of each group finds an empty cache. */
const groupsOf = ({ page, texts: [rare, common] }: Subject): Call[][] => [
  [
    ['links, of one page', 'links', page],
    ['links, of the home page', 'links', '/'],
    ['query, for dead links', 'query', DEAD_LINKS],
  ],
  [
    [`search, for "${rare}"`, 'search', rare],
    [`search, for "${common}"`, 'search', common],
    ['search --regex', 'search', String.raw`\d{3}\D{0,2}\d{4}`, '--regex'],
    ['words', 'words', 'table'],
  ],
  ...['sqlite', 'xlsx', 'xml'].map((ending): Call[] => [[`export, to .${ending}`, 'export', `export.${ending}`]]),
];

async function crawlAndAsk(subject: Subject, runs: number, folder: string): Promise<string> {
  const tool = sitecensus();
  const crawl = tool.command(subject.site, folder);
  const program = crawl.slice(0, crawl.indexOf('crawl'));
  const home = join(folder, 'home');
  const results: (Usage & { tool: string })[] = [];
  async function time(title: string, command: string[], times: number): Promise<void> {
    const usages: Usage[] = [];
    while (usages.length < times) {
      // The cache is under the home folder, on Linux and on macOS.
      const used = await measure(['env', `HOME=${home}`, 'XDG_CACHE_HOME=', ...command], folder);
      if (!tool.finished.includes(used.exitCode ?? -1)) throw new Error(`${title} failed:\n${used.output}`);
      usages.push(used);
    }
    const middle = (key: keyof Usage): number => median(usages.map((usage) => usage[key]));
    const [wallSeconds, cpuSeconds] = [middle('wallSeconds'), middle('cpuSeconds')];
    results.push({ tool: title, wallSeconds, cpuSeconds, peakMegabytes: middle('peakMegabytes') });
  }

  await time('the crawl', crawl, 1);
  await time("the command's start", [...program, '--version'], runs);
  for (const text of existsSync(subject.site) ? subject.texts : [])
    await time(`grep -ri, for "${text}"`, ['grep', '-ri', text, subject.site], runs);
  for (const calls of groupsOf(subject)) {
    await rm(home, { recursive: true, force: true });
    for (const [position, [title, name, ...args]] of calls.entries()) {
      const command = [...program, name, join(folder, 'report'), ...args];
      if (position === 0) await time(`${title}: first call`, command, 1);
      await time(title, command, runs);
    }
  }
  return renderTable([['call', (result) => result.tool], ...USAGE_COLUMNS.slice(1)], results);
}

/** The first question to a report, which builds its index, and later ones. */
export const askingRow: Row = async ({ runs = 5, size }) => {
  const manual = existsSync(MANUAL)
    ? await inScratchFolder((folder) =>
        crawlAndAsk({ site: MANUAL, page: '/library/os.html', texts: ['asyncio.run', 'deprecated'] }, runs, folder),
      )
    : 'Skipped: it is not installed.';
  const urls = Math.ceil(100_000 * size);
  const site = await serveGenerated({ ...SHAPE, urls });
  const generated = await inScratchFolder((folder) =>
    crawlAndAsk({ site: site.origin, page: pathOf(urls >> 4), texts: ['staurgacon the', 'hurote tote'] }, runs, folder),
  ).finally(site.stop);
  return `Runs of each later call: ${runs}.\n\nDebian's python3.11-doc, from disk:\n\n${manual}\n\n${grouped(urls)} URLs with ${SHAPE.linksPerPage} links each:\n\n${generated}`;
};
