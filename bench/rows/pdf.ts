import { existsSync, readdirSync } from 'node:fs';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Pdfium } from '../../shared/read/pdf/pdfium.ts';
import { grouped } from '../../shared/report/wording.ts';
import { findProgram } from '../find-program.ts';
import { inScratchFolder, race } from '../race.ts';
import { serveWithNginx } from '../sites/nginx-site.ts';
import { RESULT_COLUMNS, renderTable } from '../table.ts';
import { sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

const MANUALS = '/usr/share/R/doc/manual';

function pagesOf(body: Buffer): Promise<number> {
  return Pdfium.use((pdfium) =>
    pdfium.withMemory(body.length, (pointer) => {
      pdfium.heap.set(body, pointer);
      const document = pdfium.api.FPDF_LoadMemDocument(pointer, body.length, '');
      const pages = pdfium.api.FPDF_GetPageCount(document);
      pdfium.api.FPDF_CloseDocument(document);
      return pages;
    }),
  );
}

/** Real manuals behind one page. No peer reads PDF. */
export const pdfRow: Row = async ({ runs = 3 }) => {
  const nginx = findProgram('nginx');
  if (!nginx || !existsSync(MANUALS)) return "Skipped: it needs Debian's packages nginx and r-doc-pdf.";
  // The one left out is a copy of fullrefman.pdf.
  const names = readdirSync(MANUALS).filter((name) => name.endsWith('.pdf') && name !== 'refman.pdf');
  return inScratchFolder(async (root) => {
    let pages = 0;
    for (const name of names) {
      await copyFile(join(MANUALS, name), join(root, name));
      pages += await pagesOf(await readFile(join(root, name)));
    }
    await writeFile(join(root, 'index.html'), names.map((name) => `<a href="${name}">${name}</a>`).join('\n'));
    const results = await race(await serveWithNginx(nginx, root), [sitecensus()], runs);
    const table = renderTable(
      [...RESULT_COLUMNS.slice(0, 5), ['PDF pages a second', ({ wallSeconds }) => (pages / wallSeconds).toFixed(0)]],
      results,
    );
    return `Debian's r-doc-pdf, from nginx: ${names.length} files, ${grouped(pages)} pages. Runs: ${runs}.\n\n${table}`;
  });
};
