// Crawls a generated site on the emulated stack, with the stack's default tuning, and prices what that used.
import { parseArgs } from 'node:util';
import { bootstrap, deploy, TEST_RANGES } from '../scripts/emulator/deploy.ts';
import { startEmulator } from '../scripts/emulator/emulator.ts';
import { adoptEmulator } from '../scripts/emulator/local-environment.ts';
import { estimateCost, PRICES, type Unit, type Usage } from '../shared/aws/cost.ts';
import { ApiClient } from '../shared/client/api-client.ts';
import { waitUntilOver } from '../shared/client/remote-crawl.ts';
import type { StoredReport } from '../shared/format/report-format.ts';
import { grouped } from '../shared/report/wording.ts';
import { billedUsage } from './billed-usage.ts';
import { serveGenerated } from './sites/generated-site.ts';
import { type Column, renderTable } from './table.ts';

/** Dollars a million URLs. Fewer connections keep a worker waiting for longer. */
const targetAt = (connections: number): number => (connections >= 64 ? 0.8 : 1.2);

async function crawlOnEmulator(origin: string, concurrency: number): Promise<StoredReport & { billed: Usage }> {
  const emulator = await startEmulator('ministack');
  try {
    adoptEmulator(emulator.endpoint);
    await bootstrap(emulator.endpoint);
    const { apiUrl } = await deploy(emulator.endpoint, 'SiteCensusCost', { allowedRanges: TEST_RANGES });
    const api = new ApiClient(apiUrl);
    const { id } = await api.startCrawl({ urls: [origin], words: ['net'], concurrency });
    await waitUntilOver(api, id, { signal: new AbortController().signal, onProgress: () => {} });
    const { summary, error } = await api.crawl(id);
    if (!summary) throw new Error(`The crawl failed: ${error}`);
    return { ...summary, billed: await billedUsage() };
  } finally {
    await emulator.stop();
  }
}

const { values } = parseArgs({
  options: { urls: { type: 'string', default: '100000' }, concurrency: { type: 'string', default: '64' } },
});
const [urls, concurrency] = [Number(values.urls), Number(values.concurrency)];
process.on('SIGINT', () => process.exit(130));

const site = await serveGenerated({ urls, pageBytes: 50_000, linksPerPage: 50, delayMs: 200 });
try {
  const { cost: own, billed, complete, startedAt, finishedAt } = await crawlOnEmulator(site.origin, concurrency);
  const cost = estimateCost(billed);
  const { pages, requests, mostWaiting } = await site.takeLog();
  if (!own || !complete || pages.size !== urls) throw new Error(`The crawl reached ${pages.size} of ${urls} pages`);

  const aMillion = (usd: number): number => (usd * 1e6) / urls;
  const columns: Column<[string, number]>[] = [
    ['unit', ([unit]) => unit],
    ['counted', ([, amount]) => grouped(Math.round(amount))],
    ['$ a million URLs', ([unit, amount]) => aMillion(amount * PRICES[unit as Unit]).toFixed(4)],
  ];
  const seconds = Math.round((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000);
  console.log(
    `${grouped(urls)} URLs, ${grouped(requests)} requests, at most ${mostWaiting} at once, in ${seconds} s\n`,
  );
  console.log(renderTable(columns, Object.entries(cost.usage)));
  console.log(`\n$${aMillion(cost.usd).toFixed(3)} a million URLs, at ${cost.prices}`);
  console.log(`The report's own estimate: $${aMillion(own.usd).toFixed(3)}`);
  process.exitCode = aMillion(cost.usd) <= targetAt(concurrency) ? 0 : 1;
} finally {
  await site.stop();
}
