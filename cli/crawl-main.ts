import { reader } from './reader.ts';

// The first page would wait for the thread, so it starts on another core while the rest of the command is loaded.
if (!process.argv.some((flag) => /^(--remote|--help|-h)\b/.test(flag))) reader.start();
await import('./crawl-program.ts');
