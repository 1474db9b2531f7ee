import { grouped } from '../../shared/report/wording.ts';
import { race } from '../race.ts';
import { type GeneratedSite, serveGenerated } from '../sites/generated-site.ts';
import { RESULT_COLUMNS, renderTable } from '../table.ts';
import { CONCURRENCY, sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

/** A slow server, where a crawler does well by keeping every connection busy. */
export function latencyRow(slow?: GeneratedSite['slow']): Row {
  return async ({ peers, runs = 3, size }) => {
    const site = { urls: Math.ceil(5000 * size), pageBytes: 25_000, linksPerPage: 60, delayMs: 50, slow };
    const tools = [sitecensus(), ...peers];
    const results = await race(await serveGenerated(site), tools, runs);

    // One limit for all, so that a peer gains nothing by asking twice. The slowest reply may come last.
    const waited = results[0]?.waitedSeconds ?? Number.NaN;
    const lastReply = (slow?.delayMs ?? 0) / 1000;
    const limit = waited / CONCURRENCY + lastReply;
    const table = renderTable(
      [
        ...RESULT_COLUMNS,
        ['most at once', ({ mostWaiting }) => grouped(Math.round(mostWaiting))],
        ['wall ÷ limit', ({ wallSeconds }) => (wallSeconds / limit).toFixed(2)],
      ],
      results,
    );
    return [
      `${grouped(site.urls)} pages of ${site.pageBytes / 1000} kB with ${site.linksPerPage} links each, ${site.delayMs} ms a reply${slow ? `, but ${lastReply} s for 1 in ${slow.every}` : ''}. Runs: ${runs}.`,
      `The limit is ${limit.toFixed(2)} s: the server's ${waited.toFixed(1)} s of waits for sitecensus ÷ ${CONCURRENCY}${slow ? `, plus ${lastReply} s` : ''}.`,
      '',
      table,
    ].join('\n');
  };
}
