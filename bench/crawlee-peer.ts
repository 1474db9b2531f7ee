// A whole-site crawl with Crawlee's CheerioCrawler: node crawlee-peer.mjs <module> <url> <concurrency>
import { createRequire } from 'node:module';

/** The little that is used of a package which is not a dependency. */
interface Crawlee {
  CheerioCrawler: new (options: object, configuration: object) => { run(urls: string[]): Promise<unknown> };
  Configuration: new (options: object) => object;
}

interface Page {
  enqueueLinks(options: { strategy: string }): Promise<unknown>;
}

const [module = '', url = '', concurrency] = process.argv.slice(2);
const { CheerioCrawler, Configuration }: Crawlee = createRequire(import.meta.url)(module);

const crawler = new CheerioCrawler(
  {
    // Left alone, it starts at one request and scales up slowly.
    minConcurrency: Number(concurrency),
    maxConcurrency: Number(concurrency),
    maxRequestRetries: 0,
    requestHandler: (page: Page) => page.enqueueLinks({ strategy: 'same-origin' }),
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([url]);
