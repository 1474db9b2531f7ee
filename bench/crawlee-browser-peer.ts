// A whole-site crawl with Crawlee's PlaywrightCrawler: node crawlee-browser-peer.mjs <module> <url> <tabs> <browser>
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';

/** The little that is used of a package which is not a dependency. */
interface Crawlee {
  PlaywrightCrawler: new (options: object, configuration: object) => { run(urls: string[]): Promise<unknown> };
  Configuration: new (options: object) => object;
}

interface Visit {
  page: Page;
  enqueueLinks(options: { strategy: string }): Promise<unknown>;
}

const [module = '', url = '', tabs, executablePath] = process.argv.slice(2);
const { PlaywrightCrawler, Configuration }: Crawlee = createRequire(import.meta.url)(module);

let whole = 0;
const crawler = new PlaywrightCrawler(
  {
    // Left alone, it starts at one page and scales up slowly.
    minConcurrency: Number(tabs),
    maxConcurrency: Number(tabs),
    maxRequestRetries: 0,
    launchContext: { launchOptions: { executablePath } },
    async requestHandler({ page, enqueueLinks }: Visit): Promise<void> {
      // It is told what to wait for, which sitecensus has to find out.
      await page.waitForSelector('a', { state: 'attached' });
      if ((await page.content()).match(/a table/g)?.length === 500) whole++;
      await enqueueLinks({ strategy: 'same-origin' });
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([url]);
console.log(`whole: ${whole}`);
