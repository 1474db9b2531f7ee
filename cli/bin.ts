#!/usr/bin/env node
import module from 'node:module';

// Node.js 22.8 and later keep what they compile for the next start. That covers only what is loaded after this call.
const cache = (module as { enableCompileCache?(): { directory?: string } }).enableCompileCache?.();
// Threads take it from the environment.
if (cache?.directory) process.env.NODE_COMPILE_CACHE ??= cache.directory;
await (/^(crawl|check|resume)$/.test(process.argv[2] ?? '') ? import('./crawl-main.ts') : import('./main.ts'));
