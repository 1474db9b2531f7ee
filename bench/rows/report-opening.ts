import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { size as fileSize, grouped } from '../../shared/report/wording.ts';
import { launchChromium, NO_CHROMIUM } from '../chromium.ts';
import { measure, median } from '../measure.ts';
import { inScratchFolder } from '../race.ts';
import { serveGenerated } from '../sites/generated-site.ts';
import { renderTable } from '../table.ts';
import { sitecensus } from '../tools.ts';
import type { Row } from './row.ts';

/** So many dead links that the report's longest list is full. */
const SHAPE = { pageBytes: 6000, linksPerPage: 50, missingEvery: 25 };
const PAINTED = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

async function writeReport(urls: number, folder: string): Promise<string> {
  const tool = sitecensus();
  const site = await serveGenerated({ ...SHAPE, urls });
  const { exitCode, output } = await measure(tool.command(site.origin, folder), folder).finally(site.stop);
  if (!tool.finished.includes(exitCode ?? -1)) throw new Error(`sitecensus failed:\n${output}`);
  return join(folder, 'report', 'report.html');
}

async function timeVisit(browser: Browser, file: string): Promise<{ open: number; search: number }> {
  const page = await browser.newPage();
  const started = performance.now();
  await page.goto(pathToFileURL(file).href);
  await page.evaluate(PAINTED);
  const opened = performance.now();
  await page.fill('#search', 'article-7');
  await page.locator('#found:not(:empty)').waitFor();
  await page.evaluate(PAINTED);
  const searched = performance.now();
  await page.close();
  return { open: (opened - started) / 1000, search: (searched - opened) / 1000 };
}

/** From navigation until `report.html` is loaded, its script has run and it is painted; then its first search. */
export const reportOpeningRow: Row = async ({ runs = 5, size }) => {
  const chromium = findBrowser();
  if (!chromium) return `Skipped: ${NO_CHROMIUM}.`;
  const urls = Math.ceil(100_000 * size);
  return inScratchFolder(async (folder) => {
    const file = await writeReport(urls, folder);
    const browser = await launchChromium(chromium);
    const visits: { open: number; search: number }[] = [];
    try {
      while (visits.length < runs) visits.push(await timeVisit(browser, file));
    } finally {
      await browser.close();
    }
    const table = renderTable(
      [
        ['URLs', () => grouped(urls)],
        ['report.html', (stats) => fileSize(stats.size)],
        ['open, s', () => median(visits.map(({ open }) => open)).toFixed(2)],
        ['first search, s', () => median(visits.map(({ search }) => search)).toFixed(2)],
      ],
      [await stat(file)],
    );
    return `Headless Chromium ${browser.version()}; about 1 URL in ${SHAPE.missingEvery} is dead. Runs: ${runs}.\n\n${table}`;
  });
};
