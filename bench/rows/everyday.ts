import { join } from 'node:path';
import { grouped } from '../../shared/report/wording.ts';
import { findProgram } from '../find-program.ts';
import { race } from '../race.ts';
import { type EverydaySite, serveEveryday } from '../sites/everyday-site.ts';
import { RESULT_COLUMNS, renderTable } from '../table.ts';
import { sitecensus, type Tool } from '../tools.ts';
import type { Row } from './row.ts';

/** sitecensus's default. */
const CONNECTIONS_A_HOST = 8;
/** muffet's default. */
const TIMEOUT_SECONDS = 10;
const TROUBLES = 3;

/** With its defaults, so that it checks outward links too. */
function ours(...flags: string[]): Tool {
  const tool = sitecensus();
  return {
    ...tool,
    name: [tool.name, ...flags].join(' '),
    command(origin, folder) {
      const whole = tool.command(origin, folder);
      const crawl = whole.slice(0, whole.indexOf(`${origin}/`) + 1);
      return [...crawl, `--timeout=${TIMEOUT_SECONDS}`, ...flags, '--out', join(folder, 'report')];
    },
  };
}

function muffet(): Tool[] {
  const path = findProgram('muffet');
  const flags = [`--max-connections-per-host=${CONNECTIONS_A_HOST}`, `--timeout=${TIMEOUT_SECONDS}`];
  return path ? [{ name: 'muffet', finished: [0, 1], command: (origin) => [path, ...flags, `${origin}/`] }] : [];
}

async function compare(title: string, site: EverydaySite, tools: Tool[], runs: number): Promise<string> {
  const results = await race(await serveEveryday(site), tools, runs);
  const first = results[0]?.wallSeconds ?? Number.NaN;
  const table = renderTable(
    [
      ...RESULT_COLUMNS,
      ['most at once', ({ mostWaiting }) => grouped(Math.round(mostWaiting))],
      ["sitecensus's wall ÷ its", ({ wallSeconds }) => (first / wallSeconds).toFixed(2)],
    ],
    results,
  );
  return `${title}\n\n${table}`;
}

/** An ordinary site, where the time goes in waiting: for its server, for other hosts, and for what fails. */
export const everydayRow: Row = async ({ peers, runs = 3, size }) => {
  if (process.platform !== 'linux') return 'Skipped: it needs the many loopback addresses of Linux.';
  const [pages, hosts] = [Math.ceil(600 * size), Math.ceil(400 * size)];
  const sound = { pages, hosts, delayMs: 100, otherDelayMs: 200, failingPages: 0, silentHosts: 0 };
  const tools = [ours(), ...(peers.some(({ name }) => name === 'muffet') ? muffet() : [])];
  return [
    `${grouped(pages)} pages at ${sound.delayMs} ms, with ${grouped(2 * pages)} links to ${grouped(hosts)} hosts at ${sound.otherDelayMs} ms. ` +
      `${CONNECTIONS_A_HOST} connections a host, and a time-out of ${TIMEOUT_SECONDS} s. Only the site's own requests are counted. Runs: ${runs}.`,
    await compare('Sound:', sound, [...tools, ours('--concurrency', 'auto')], runs),
    await compare(`With ${TROUBLES} pages that answer 500:`, { ...sound, failingPages: TROUBLES }, tools, runs),
    await compare(`With ${TROUBLES} hosts that never answer:`, { ...sound, silentHosts: TROUBLES }, tools, runs),
  ].join('\n\n');
};
