#!/usr/bin/env node
import module from 'node:module';

// From Node.js 22.8 on, this keeps what is compiled for the next start. It covers only what is loaded after it.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
await import('./main.ts');
