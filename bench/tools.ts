import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { findProgram } from './find-program.ts';

export const CONCURRENCY = 64;

export interface Tool {
  name: string;
  /** A crawl of the site at `origin` and of no other, which may write in `folder`. */
  command(origin: string, folder: string): string[];
  /** The exit codes of a crawl that ran to its end, with or without dead links. */
  finished: number[];
}

/** `BENCH_BIN` names another build, such as an installed one. */
const BIN = process.env.BENCH_BIN ?? fileURLToPath(new URL('../dist/bin/sitecensus.js', import.meta.url));

/** A call of the built command. */
export function program(...args: string[]): string[] {
  if (!existsSync(BIN)) throw new Error('sitecensus is not built: run "npm run build" first');
  return [process.execPath, BIN, ...args];
}

export function sitecensus(): Tool {
  const options = ['--no-external', '--word', 'table', '--concurrency', `${CONCURRENCY}`];
  return {
    name: 'sitecensus',
    command: (origin, folder) => program('crawl', `${origin}/`, ...options, '--out', join(folder, 'report')),
    finished: [0, 1],
  };
}

function onPath(name: string, finished: number[], options: (origin: string) => string[]): Tool | undefined {
  const path = findProgram(name);
  return path ? { name, finished, command: (origin) => [path, ...options(origin), `${origin}/`] } : undefined;
}

/** Both as a user would run them: with their own number of connections, and all that a replay needs. */
export function archivers(): Tool[] {
  const ours: Tool = {
    ...sitecensus(),
    command: (origin, folder) =>
      program('crawl', `${origin}/`, '--archive', '--no-external', '--out', join(folder, 'report')),
  };
  const wget = onPath('wget', [0, 8], () => ['--mirror', '--page-requisites', '--warc-file=site', '--quiet']);
  return wget ? [ours, wget] : [ours];
}

function crawleeScript(script: string, packageName: string, options: string[]): Tool {
  return {
    name: 'crawlee',
    finished: [0],
    command(origin, folder) {
      const module = createRequire(resolve(process.env.CRAWLEE_DIR ?? '', 'package.json')).resolve(packageName);
      // Compiled beforehand, so that no TypeScript loader is measured with it.
      const outfile = join(folder, `${script}.mjs`);
      buildSync({ entryPoints: [fileURLToPath(new URL(`${script}.ts`, import.meta.url))], outfile });
      return [process.execPath, outfile, module, `${origin}/`, ...options];
    },
  };
}

function crawlee(): Tool | undefined {
  return process.env.CRAWLEE_DIR ? crawleeScript('crawlee-peer', '@crawlee/cheerio', [`${CONCURRENCY}`]) : undefined;
}

export function crawleeInBrowser(browser: string, tabs: number): Tool {
  return crawleeScript('crawlee-browser-peer', '@crawlee/playwright', [`${tabs}`, browser]);
}

/** Each peer, if it is installed. Apart from scope and concurrency they keep their defaults. */
export const PEERS: Record<string, () => Tool | undefined> = {
  linkinator: () =>
    onPath('linkinator', [0, 1], (origin) => [
      '--recurse',
      `--concurrency=${CONCURRENCY}`,
      `--skip=^(?!${origin}/)`,
      '--verbosity=error',
    ]),
  wget2: () =>
    onPath('wget2', [0, 8], () => [
      '--recursive',
      '--level=0',
      `--max-threads=${CONCURRENCY}`,
      '--delete-after',
      '--quiet',
    ]),
  muffet: () =>
    onPath('muffet', [0, 1], (origin) => [
      `--max-connections=${CONCURRENCY}`,
      `--max-connections-per-host=${CONCURRENCY}`,
      `--include=^${origin}/`,
      // Its time-out of 10 s also counts the wait for a free connection.
      '--timeout=600',
    ]),
  crawlee,
};
