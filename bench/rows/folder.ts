import { existsSync } from 'node:fs';
import { findProgram } from '../find-program.ts';
import { measure, median, type Usage } from '../measure.ts';
import { inScratchFolder } from '../race.ts';
import { renderTable, USAGE_COLUMNS } from '../table.ts';
import { sitecensus, type Tool } from '../tools.ts';
import type { Row } from './row.ts';

/** Like hyperlink it does not crawl, so it is a peer for folders alone. */
function lychee(): Tool[] {
  const path = findProgram('lychee');
  const flags = ['--offline', '--include-fragments', '--no-progress'];
  const command = (root: string): string[] => [`${path}`, ...flags, '--root-dir', root, `${root}/**/*.html`];
  return path ? [{ name: 'lychee', finished: [0, 2], command }] : [];
}

function hyperlink(): Tool[] {
  const path = findProgram('hyperlink');
  // It exits with 1 for a dead link, and with 2 for a broken anchor.
  return path ? [{ name: 'hyperlink', finished: [0, 1, 2], command: (root) => [path, '--check-anchors', root] }] : [];
}

/** The peers store no pages. */
function withoutStore(tool: Tool): Tool {
  return { ...tool, name: `${tool.name} --no-store`, command: (...place) => [...tool.command(...place), '--no-store'] };
}

/** A built site on disk, as before a deployment. */
export function folderRow(debianPackage: string, root: string): Row {
  return async ({ runs = 5 }) => {
    if (!existsSync(root)) return `Skipped: it needs Debian's package ${debianPackage}.`;
    const tools = [sitecensus(), withoutStore(sitecensus()), ...hyperlink(), ...lychee()];
    const entrants = tools.map((tool) => ({ tool, usages: [] as Usage[] }));
    for (let round = 0; round < runs; round++) {
      for (const { tool, usages } of entrants) {
        const used = await inScratchFolder((folder) => measure(tool.command(root, folder), folder));
        if (!tool.finished.includes(used.exitCode ?? -1)) throw new Error(`${tool.name} failed:\n${used.output}`);
        usages.push(used);
      }
    }
    const results = entrants.map(({ tool, usages }) => ({
      tool: tool.name,
      wallSeconds: median(usages.map((usage) => usage.wallSeconds)),
      cpuSeconds: median(usages.map((usage) => usage.cpuSeconds)),
      peakMegabytes: median(usages.map((usage) => usage.peakMegabytes)),
    }));
    return `Debian's ${debianPackage}, from disk. Runs: ${runs}.\n\n${renderTable(USAGE_COLUMNS, results)}`;
  };
}
