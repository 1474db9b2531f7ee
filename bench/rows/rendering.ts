import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TABS } from '../../shared/render/browser-renderer.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { grouped } from '../../shared/report/wording.ts';
import { NO_CHROMIUM } from '../chromium.ts';
import { measure, median } from '../measure.ts';
import { renderTable } from '../table.ts';
import { crawleeInBrowser, sitecensus, type Tool } from '../tools.ts';
import type { Row } from './row.ts';

const SAMPLE_MS = 500;
const SHELL = '<!doctype html><title>App</title><div id="app"></div><script type="module" src="/app.js"></script>';
const SCRIPT = `const { text, links } = await (await fetch('/data' + location.pathname)).json();
  app.innerHTML = '<p>' + text + '</p>' + links.map((page) => '<a href="/page/' + page + '">next</a> ').join('');`;

function serveApp(pages: number): Server {
  return createServer(({ url = '' }, response) => {
    const send = (type: string, body: string): void => void response.setHeader('content-type', type).end(body);
    const page = Number(/\d*$/.exec(url)?.[0]);
    const links = Array.from({ length: 20 }, (_, index) => 1 + ((20 * page + index) % (pages - 1)));
    if (url === '/app.js') send('text/javascript', SCRIPT);
    else if (url.startsWith('/data/'))
      send('application/json', JSON.stringify({ text: 'a table '.repeat(500), links }));
    else if (/^\/(page\/\d+)?$/.test(url)) send('text/html', SHELL);
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
}

/** The browser is many processes, which share much of their memory. Linux divides that fairly among them. */
function megabytesBelow(id: number | string): number {
  try {
    const threads = readdirSync(`/proc/${id}/task`);
    const children = threads.flatMap(
      (thread) => readFileSync(`/proc/${id}/task/${thread}/children`, 'latin1').match(/\d+/g) ?? [],
    );
    const kibibytes =
      id === process.pid
        ? 0
        : Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'latin1'))?.[1] ?? 0);
    return children.reduce((sum, child) => sum + megabytesBelow(child), (kibibytes * 1024) / 1e6);
  } catch {
    return 0;
  }
}

interface Run {
  rendered: number;
  seconds: number;
  megabytes: number;
}

/** A tool, with a way to tell afterwards how many pages it saw all the text of. */
type Contender = [tool: Tool, countWhole: (folder: string, output: string) => Promise<number>];

async function wholeInReport(folder: string): Promise<number> {
  const rows = await readFile(join(folder, 'report', 'urls.jsonl'), 'utf8');
  return rows.match(/"rendered":true.*"table":500/g)?.length ?? 0;
}

const wholeAsPrinted = async (_: string, output: string): Promise<number> => Number(/whole: (\d+)/.exec(output)?.[1]);

async function crawlOnce([tool, countWhole]: Contender, origin: string): Promise<Run> {
  const folder = await mkdtemp(join(tmpdir(), 'sitecensus-bench-'));
  const command = tool.command(origin, folder);
  const before = megabytesBelow(process.pid);
  let megabytes = 0;
  const sampling = setInterval(() => {
    megabytes = Math.max(megabytes, megabytesBelow(process.pid) - before);
  }, SAMPLE_MS);
  try {
    const { exitCode, wallSeconds, output } = await measure(command, folder);
    if (exitCode !== 0) throw new Error(`${tool.name} failed: ${output}`);
    return { rendered: await countWhole(folder, output), seconds: wallSeconds, megabytes };
  } finally {
    clearInterval(sampling);
    await rm(folder, { recursive: true, force: true });
  }
}

/** A single-page app, every page of which needs the browser. */
export const renderingRow: Row = async ({ peers, runs = 3, size }) => {
  const browser = findBrowser();
  if (!browser) return `Skipped: ${NO_CHROMIUM}.`;
  const contenders: Contender[] = [[sitecensus(), wholeInReport]];
  if (peers.some(({ name }) => name === 'crawlee')) contenders.push([crawleeInBrowser(browser, TABS), wholeAsPrinted]);
  const pages = Math.max(2, Math.ceil(200 * size));
  const server = serveApp(pages);
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const results = contenders.map((contender) => ({ contender, done: [] as Run[] }));
  try {
    for (let run = 0; run < runs; run++)
      for (const { contender, done } of results) done.push(await crawlOnce(contender, origin));
  } finally {
    server.close();
  }
  const medians = results.map(({ contender: [{ name }], done }) => {
    const of = (key: keyof Run): number => median(done.map((run) => run[key]));
    return { name, rendered: of('rendered'), seconds: of('seconds'), megabytes: of('megabytes') };
  });
  const table = renderTable<Run & { name: string }>(
    [
      ['tool', ({ name }) => name],
      ['rendered whole', ({ rendered }) => grouped(rendered)],
      ['wall, s', ({ seconds }) => seconds.toFixed(2)],
      ['pages a second', ({ rendered, seconds }) => (rendered / seconds).toFixed(1)],
      ['peak with the browser, MB', ({ megabytes }) => (megabytes > 0 ? grouped(Math.round(megabytes)) : 'Linux only')],
    ],
    medians,
  );
  return `An app of ${grouped(pages)} pages, each of which fetches 4 kB of text and 20 links. The browser's start is included. Runs: ${runs}.\n\n${table}`;
};
