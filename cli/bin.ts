import { startFirstThread } from './page-threads.ts';

// The thread loads its code on another core while this one loads the rest.
if (process.argv[2] === 'crawl') startFirstThread();
await import('./main.ts');
