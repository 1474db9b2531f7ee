import type { Command } from 'commander';
import { OPTIONS } from '../../shared/settings/options.ts';
import { addSettingsFlags, collect } from '../crawl-flags.ts';

/** Secrets and pace. All other settings are the report's own. */
export const OWN_SETTINGS = 'headers login user password concurrency rate timeout maxTime userAgent ignoreRobots'.split(
  ' ',
);

function addRequestFlags(command: Command): Command {
  const help = Object.entries(OPTIONS).flatMap(([key]) => (OWN_SETTINGS.includes(key) ? [] : [[key, null]]));
  const asReported = {
    concurrency: "requests in flight per host (default: the report's)",
    timeout: "deadline for one whole request (default: the report's)",
    userAgent: "the User-Agent header (default: the report's)",
  };
  return addSettingsFlags(command, { ...Object.fromEntries(help), ...asReported }).option(
    '--start <url-or-folder>',
    "the crawl's start URL again if it had a secret, or its folder if that lies elsewhere (repeats)",
    collect,
  );
}

export function addRepairCommands(program: Command): void {
  const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts');
  addRequestFlags(program.command('compare'))
    .description('tell what became of each page of an old site on a new one, and write redirect maps')
    .argument('<old-report>')
    .argument('<new-report>')
    .option('--out <folder>', 'where the lists, the page and the maps go', 'sitecensus-moves')
    .option('--json', 'print the result as JSON in place of the summary')
    .action(async (old, now, flags) => (await actions()).printMove(old, now, flags));
  addRequestFlags(program.command('recheck'))
    .description("read again the pages that hold a report's problems, and tell which are fixed")
    .argument('<report-folder>')
    .argument('[url...]', 'only these pages: URLs, or paths that start with /')
    .option('--json', 'print JSON: fixed and remaining, two lists of problems')
    .action(async (path, pages, flags) => (await actions()).printRecheck(path, pages, flags));
  program
    .command('fix')
    .description("print a diff that repairs a report's links in the site's source files")
    .argument('<report-folder>')
    .argument('<source-folder>')
    .option('--write', 'change the files')
    .option('--json', 'print JSON in place of the diff: what is changed, and what is left')
    .action(async (path, sources, flags) => (await actions()).printFixes(path, sources, flags));
}
