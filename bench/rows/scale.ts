import { grouped } from '../../shared/report/wording.ts';
import { type Result, race } from '../race.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { RESULT_COLUMNS, renderTable } from '../table.ts';
import { sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

const SHAPE = { pageBytes: 6000, linksPerPage: 50, missingEvery: 1000 };

/** Whether memory stays bounded, and the time per URL level, as a site grows tenfold. */
export const scaleRow: Row = async ({ runs = 1, size }) => {
  const tools = [sitecensus()];
  const results: (Result & { urls: number; microseconds: number })[] = [];
  for (const urls of [Math.ceil(100_000 * size), Math.ceil(1_000_000 * size)]) {
    for (const result of await race(await serveGenerated({ ...SHAPE, urls }), tools, runs)) {
      results.push({ ...result, urls, microseconds: (result.wallSeconds * 1e6) / urls });
    }
  }
  const smallest = results[0]?.microseconds ?? Number.NaN;
  const table = renderTable(
    [
      ['URLs', ({ urls }) => grouped(urls)],
      ...RESULT_COLUMNS.slice(1, -1),
      ['all requested', ({ urls, requests }) => (requests >= urls ? 'yes' : 'no')],
      ['µs a URL', ({ microseconds }) => microseconds.toFixed(0)],
      ['÷ the first', ({ microseconds }) => (microseconds / smallest).toFixed(2)],
    ],
    results,
  );
  return `sitecensus alone, report included. Pages of ${SHAPE.pageBytes / 1000} kB with ${SHAPE.linksPerPage} links each; about 1 URL in ${grouped(SHAPE.missingEvery)} is dead. Runs: ${runs}.\n\n${table}`;
};
