import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { grouped } from '../../shared/report/wording.ts';
import { measure, median, type Usage } from '../measure.ts';
import { inScratchFolder } from '../race.ts';
import { pathOf } from '../sites/generated-pages.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { renderTable, USAGE_COLUMNS } from '../table.ts';
import { program } from '../tools.ts';
import { withTwoRuns } from '../two-runs.ts';
import type { Row } from './row.ts';

const MANUAL = '/usr/share/doc/python3.11/html';
const DEAD_LINKS = "SELECT page, url FROM links JOIN urls USING (url) WHERE outcome = 'dead'";

interface Subject {
  reports: [older: string, newer: string];
  page: string;
  /** A rare text and a common one. */
  texts: [string, string];
  /** The folder that the site was built into. */
  files?: string;
}

type Call = [title: string, ...args: string[]];

/** The call after each `first` one finds the index that it has built. */
function callsOf({ reports: [older, report], page, texts: [rare, common], files }: Subject): Call[] {
  const twice = (title: string, ...args: string[]): Call[] => [
    [`${title}: first`, ...args],
    [title, ...args],
  ];
  return [
    ["the command's start", '--version'],
    ...twice('query, of rows alone', 'query', report, 'SELECT status, count(*) FROM urls GROUP BY 1'),
    ...twice('links, of one page', 'links', report, page),
    ['links, of the home page', 'links', report, '/'],
    ['query, for dead links', 'query', report, DEAD_LINKS],
    ...twice(`search, for "${rare}"`, 'search', report, rare),
    [`search, for "${common}"`, 'search', report, common],
    ['search --regex', 'search', report, String.raw`\d{3}\D{0,2}\d{4}`, '--regex'],
    ['search --source', 'search', report, 'tel:', '--source'],
    ['search --select, of what no page has', 'search', report, '--select', 'form.newsletter'],
    ['search --select, of what each has', 'search', report, '--select', 'h1'],
    ['words', 'words', report, 'table'],
    ['page', 'page', report, page],
    ['diff', 'diff', older, report],
    ['diff, of one page', 'diff', older, report, page],
    ...['sqlite', 'xlsx', 'xml', 'wacz'].map(
      (ending): Call => [`export, to .${ending}`, 'export', report, `export.${ending}`],
    ),
    ['compare', 'compare', older, report],
    ['recheck, of one page', 'recheck', report, page],
    ...(files ? [['fix', 'fix', report, files] as Call] : []),
  ];
}

async function timeCalls(subject: Subject, runs: number, folder: string): Promise<string> {
  const results: (Usage & { tool: string })[] = [];
  // The cache is under the home folder, on Linux and on macOS.
  const env = ['env', `HOME=${join(folder, 'home')}`, 'XDG_CACHE_HOME='];
  for (const [title, ...args] of callsOf(subject)) {
    const usages: Usage[] = [];
    while (usages.length < (title.endsWith(': first') ? 1 : runs)) {
      const used = await measure([...env, ...program(...args)], folder);
      if (used.exitCode !== 0 && used.exitCode !== 1) throw new Error(`${title} failed:\n${used.output}`);
      usages.push(used);
    }
    const middle = (key: keyof Usage): number => median(usages.map((usage) => usage[key]));
    const [wallSeconds, cpuSeconds] = [middle('wallSeconds'), middle('cpuSeconds')];
    results.push({ tool: title, wallSeconds, cpuSeconds, peakMegabytes: middle('peakMegabytes') });
  }
  return renderTable([['call', (result) => result.tool], ...USAGE_COLUMNS.slice(1)], results);
}

async function askManual(runs: number, folder: string): Promise<string> {
  const reports: Subject['reports'] = [join(folder, 'older'), join(folder, 'newer')];
  await measure(program('crawl', MANUAL, '--no-external', '--out', reports[0]), folder);
  await cp(...reports, { recursive: true });
  return timeCalls(
    { reports, page: '/library/os.html', texts: ['asyncio.run', 'deprecated'], files: MANUAL },
    runs,
    folder,
  );
}

/** Each command that works on a stored report. */
export const askingRow: Row = async ({ runs = 3, size }) => {
  const manual = existsSync(MANUAL)
    ? await inScratchFolder((folder) => askManual(runs, folder))
    : 'Skipped: it is not installed.';
  const generated = await withTwoRuns(size, async ({ reports, urls, later }) => {
    const site = await serveGenerated(later);
    const subject: Subject = { reports, page: pathOf(7), texts: ['staurgacon the', 'hurote tote'] };
    const table = await inScratchFolder((folder) => timeCalls(subject, runs, folder)).finally(site.stop);
    return `${grouped(urls)} URLs with ${later.linksPerPage} links each:\n\n${table}`;
  });
  return `Runs of each call but a first one: ${runs}.\n\nDebian's python3.11-doc, from disk:\n\n${manual}\n\n${generated}`;
};
