import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measure, median, type Usage } from './measure.ts';
import type { ServedSite, ServerLog } from './sites/served-site.ts';
import type { Tool } from './tools.ts';

/** Medians over a tool's runs. */
export interface Result extends Usage {
  tool: string;
  requests: number;
  waitedSeconds: number;
  mostWaiting: number;
  pages: number;
  /** How any of its runs fell short of, or went beyond, the first tool's first. */
  difference: string | null;
}

interface Run extends Usage, Omit<ServerLog, 'pages'> {
  pages: number;
  difference: string | null;
}

export async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'sitecensus-bench-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function comparePages(reached: Set<string>, expected: Set<string>): string | null {
  const missed = [...expected].filter((page) => !reached.has(page));
  const extra = [...reached].filter((page) => !expected.has(page));
  const parts = [
    missed.length > 0 && `missed ${missed.length}, such as ${missed[0]}`,
    extra.length > 0 && `${extra.length} more, such as ${extra[0]}`,
  ];
  return parts.filter(Boolean).join('; ') || null;
}

function summarise(tool: string, runs: Run[]): Result {
  const middle = (key: Exclude<keyof Run, 'difference'>): number => median(runs.map((run) => run[key]));
  return {
    tool,
    wallSeconds: middle('wallSeconds'),
    cpuSeconds: middle('cpuSeconds'),
    peakMegabytes: middle('peakMegabytes'),
    requests: middle('requests'),
    waitedSeconds: middle('waitedSeconds'),
    mostWaiting: middle('mostWaiting'),
    pages: middle('pages'),
    difference: runs.find(({ difference }) => difference)?.difference ?? null,
  };
}

/** Crawls `site` with each tool, then stops it. The tools take turns, so a slow spell of the machine hits them all. */
export async function race(site: ServedSite, tools: Tool[], rounds: number): Promise<Result[]> {
  const entrants = tools.map((tool) => ({ tool, runs: [] as Run[] }));
  let expected: Set<string> | undefined;
  try {
    await site.takeLog();
    for (let round = 1; round <= rounds; round++) {
      for (const { tool, runs } of entrants) {
        const used = await inScratchFolder((folder) => measure(tool.command(site.origin, folder), folder));
        const log = await site.takeLog();
        const failed = !tool.finished.includes(used.exitCode ?? -1) || log.pages.size === 0;
        const failure = failed ? `failed with exit code ${used.exitCode}` : null;
        // A peer's failure is a result. Without the first tool there is nothing to compare with.
        if (failure && tool === tools[0]) throw new Error(`${tool.name} ${failure}:\n${used.output}`);
        expected ??= log.pages;
        runs.push({ ...used, ...log, pages: log.pages.size, difference: failure ?? comparePages(log.pages, expected) });
        console.error(`  ${tool.name}, run ${round} of ${rounds}: ${used.wallSeconds.toFixed(2)} s`);
      }
    }
  } finally {
    await site.stop();
  }
  return entrants.map(({ tool, runs }) => summarise(tool.name, runs));
}
