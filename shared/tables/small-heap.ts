import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

// These hold for the whole process, so the library never calls them.

/** Where Node.js 20 stops. */
const YOUNG_HEAP_BYTES = 32_000_000;
const WATCH_MS = 100;
const SHORT_CRAWL_MS = 8000;

/**
 * Where memory is plentiful V8 lets garbage grow to three times the live heap before it collects. That saves a short
 * crawl some time, and costs a long one hundreds of megabytes.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=50');
}

const growYoungHeapBy = (factor: number): void => setFlagsFromString(`--semi-space-growth-factor=${factor}`);

/**
 * Node.js 24 lets the heap of young objects grow to 128 MB, which makes a crawl no faster. Only Node's command line can
 * set that limit, so the heap is kept from growing while it is large enough.
 */
function limitYoungHeap(): void {
  let growth = 2;
  setInterval(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    const wanted = (young?.space_size ?? 0) >= YOUNG_HEAP_BYTES ? 1 : 2;
    if (wanted !== growth) growYoungHeapBy(wanted);
    growth = wanted;
  }, WATCH_MS).unref();
}

/** For a process that crawls, and can't tell yet for how long. */
export function limitHeapOfCrawl(): void {
  limitYoungHeap();
  setTimeout(keepHeapSmall, SHORT_CRAWL_MS).unref();
}

/** For a process that only passes rows through, and needs no more room than it starts with. */
export function limitHeapOfStream(): void {
  keepHeapSmall();
  growYoungHeapBy(1);
}
