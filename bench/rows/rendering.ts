import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { grouped } from '../../shared/report/wording.ts';
import { NO_CHROMIUM } from '../chromium.ts';
import { measure, median } from '../measure.ts';
import { renderTable } from '../table.ts';
import { sitecensus } from '../tools.ts';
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

async function crawlOnce(origin: string): Promise<{ rendered: number; seconds: number; megabytes: number }> {
  const folder = await mkdtemp(join(tmpdir(), 'sitecensus-bench-'));
  const before = megabytesBelow(process.pid);
  let megabytes = 0;
  const sampling = setInterval(() => {
    megabytes = Math.max(megabytes, megabytesBelow(process.pid) - before);
  }, SAMPLE_MS);
  try {
    const { exitCode, wallSeconds, output } = await measure(sitecensus().command(origin, folder), folder);
    if (exitCode !== 0) throw new Error(`the crawl failed: ${output}`);
    const rows = await readFile(join(folder, 'report', 'urls.jsonl'), 'utf8');
    return { rendered: rows.match(/"rendered":true.*"table":500/g)?.length ?? 0, seconds: wallSeconds, megabytes };
  } finally {
    clearInterval(sampling);
    await rm(folder, { recursive: true, force: true });
  }
}

/** A single-page app, every page of which needs the browser. */
export const renderingRow: Row = async ({ runs = 3, size }) => {
  if (!findBrowser()) return `Skipped: ${NO_CHROMIUM}.`;
  const pages = Math.max(2, Math.ceil(200 * size));
  const server = serveApp(pages);
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const results: Awaited<ReturnType<typeof crawlOnce>>[] = [];
  try {
    while (results.length < runs) results.push(await crawlOnce(origin));
  } finally {
    server.close();
  }
  const of = (key: keyof (typeof results)[number]): number => median(results.map((result) => result[key]));
  const table = renderTable<null>(
    [
      ['rendered whole', () => grouped(of('rendered'))],
      ['wall, s', () => of('seconds').toFixed(2)],
      ['pages a second', () => (of('rendered') / of('seconds')).toFixed(1)],
      ['peak with the browser, MB', () => (of('megabytes') > 0 ? grouped(Math.round(of('megabytes'))) : 'Linux only')],
    ],
    [null],
  );
  return `An app of ${grouped(pages)} pages, each of which fetches 4 kB of text and 20 links. The browser's start is included. Runs: ${runs}.\n\n${table}`;
};
