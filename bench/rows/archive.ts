import { existsSync } from 'node:fs';
import { grouped } from '../../shared/report/wording.ts';
import { findProgram } from '../find-program.ts';
import { race } from '../race.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { serveWithNginx } from '../sites/nginx-site.ts';
import type { ServedSite } from '../sites/served-site.ts';
import { RESULT_COLUMNS, renderTable } from '../table.ts';
import { archivers } from '../tools.ts';
import type { Row } from './row.ts';

const MANUAL = '/usr/share/doc/python3.11/html';

async function compare(title: string, site: ServedSite, runs: number): Promise<string> {
  const results = await race(site, archivers(), runs);
  const ours = results[0]?.wallSeconds ?? Number.NaN;
  const table = renderTable(
    [...RESULT_COLUMNS, ["its wall ÷ sitecensus's", ({ wallSeconds }) => (wallSeconds / ours).toFixed(2)]],
    results,
  );
  return `${title} Runs: ${runs}.\n\n${table}`;
}

/** `--archive` beside wget, on a real site from a fast server and on a slow one. */
export const archiveRow: Row = async ({ runs = 3, size }) => {
  const nginx = findProgram('nginx');
  const manual =
    nginx && existsSync(MANUAL)
      ? await compare("Debian's python3.11-doc, from nginx.", await serveWithNginx(nginx, MANUAL), runs)
      : "Python's manual is skipped: it needs Debian's packages nginx and python3.11-doc.";
  const site = { urls: Math.ceil(500 * size), pageBytes: 25_000, linksPerPage: 60, delayMs: 50 };
  const title = `${grouped(site.urls)} pages of ${site.pageBytes / 1000} kB, ${site.delayMs} ms a reply.`;
  return `${manual}\n\n${await compare(title, await serveGenerated(site), runs)}`;
};
