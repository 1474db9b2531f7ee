import { setFlagsFromString } from 'node:v8';

const SHORT_CRAWL_MS = 8000;

// Where memory is plentiful V8 lets garbage grow to three times the live heap before it collects. That saves a
// short crawl some time, and costs a long one hundreds of megabytes.
setTimeout(() => setFlagsFromString('--heap-growing-percent=35'), SHORT_CRAWL_MS).unref();

await import('./main.ts');
