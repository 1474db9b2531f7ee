import { inspect } from 'node:util';
import type { Command } from 'commander';
import type { RemoteHooks } from '../shared/client/remote-crawl.ts';
import type { StoredReport } from '../shared/format/report-format.ts';
import type { Census } from '../shared/local/report-folder.ts';
import type { Audit } from '../shared/local/with-news.ts';
import { CensusError } from '../shared/model/census-error.ts';
import { exitCodeOf } from '../shared/report/fail-on.ts';
import { limitHeapOfCrawl } from '../shared/tables/small-heap.ts';
import {
  accountFromEnvironment,
  addSettingsFlags,
  collect,
  headersFromFlags,
  type OwnHelp,
  settingsFromFlags,
  webhookFromEnvironment,
} from './crawl-flags.ts';
import { tellGitHub } from './github-actions.ts';
import { printable, printableJson, printableLines } from './printable.ts';
import { ProgressDisplay } from './progress-display.ts';
import { reader } from './reader.ts';
import { formatFirstFailure, formatNews, formatSummary } from './summary.ts';

const JSON_HELP = 'print report.json in place of the summary';

const local = (): Promise<typeof import('../shared/local/crawl-locally.ts')> =>
  import('../shared/local/crawl-locally.ts');

/** Shows a run's progress, turns Ctrl-C into a cancel, and ends with its summary and exit code. */
async function attend(
  { json, quiet }: { json?: boolean; quiet?: boolean },
  run: (hooks: RemoteHooks) => Promise<Census<StoredReport> & { notes?: string[] }>,
): Promise<void> {
  const display = new ProgressDisplay(process.stderr, quiet);
  const cancelling = new AbortController();
  let cancelledAt = 0;
  const cancel = (): void => {
    // `npx` and a shell may each pass on the same key press.
    if (cancelling.signal.aborted && performance.now() - cancelledAt > 500) process.exit(2);
    if (cancelling.signal.aborted) return;
    if (process.stderr.isTTY)
      display.say('Stopping, and writing a partial report. Press Ctrl-C again to quit at once.');
    cancelledAt = performance.now();
    cancelling.abort();
  };
  process.on('SIGINT', cancel).on('SIGTERM', cancel);
  limitHeapOfCrawl();

  const {
    report,
    folder,
    resumeFrom,
    news,
    notifyError,
    notes = [],
  } = await run({
    signal: cancelling.signal,
    onProgress: display.update,
    onOutage: (message) => quiet || display.say(printable(message)),
    onReadError(url, error) {
      if (process.env.SITECENSUS_DEBUG) display.say(printableLines(`Could not read ${url}:\n${inspect(error)}`));
    },
  }).finally(() => display.end());
  const isSilent = quiet && !news;
  const inWords = (): string => (quiet && news ? formatNews(news, folder) : formatSummary(report, folder));
  if (!isSilent) process.stdout.write(json ? `${printableJson(report)}\n` : inWords());
  await tellGitHub(report, folder, isSilent ? null : json ? process.stderr : process.stdout);
  for (const note of notes) process.stderr.write(`sitecensus: ${printable(note)}\n`);
  if (notifyError) process.stderr.write(`sitecensus: ${notifyError}\n`);
  // There may be no next run to tell it.
  if (notifyError && news && (json || !quiet)) process.stderr.write(formatNews(news, folder));
  process.exitCode = exitCodeOf(report);
  // A job that keeps no reports would otherwise fail without a word, run after run.
  if (isSilent && process.exitCode === 1 && !report.changes) process.stderr.write(formatFirstFailure(folder));
  const next = resumeFrom ? ` To go on, run: sitecensus resume ${printable(resumeFrom)}` : '';
  if (next && report.stoppedBy === 'max-time' && !quiet) process.stderr.write(`sitecensus: time ran out.${next}\n`);
  if (process.exitCode !== 2 || (quiet && news)) return;
  if (report.whyInconclusive) throw new CensusError(report.whyInconclusive);
  process.stderr.write(
    `sitecensus: the crawl ${report.stoppedBy === 'error' ? 'failed' : 'was cancelled'}, so the report is partial.${next}\n`,
  );
}

/** Runs a crawl or a check, here or on a stack. */
export async function runAudit(
  audit: Audit,
  flags: { out?: string; baseline?: unknown; remote?: string; json?: boolean },
): Promise<void> {
  const { out, remote, json } = flags;
  // `--no-baseline` shares its value, and is a setting.
  const baseline = typeof flags.baseline === 'string' ? flags.baseline : undefined;
  const shown = { json, quiet: audit.input.quiet };
  return attend(shown, async (hooks) => {
    const options = { out, baseline, ...hooks };
    if (remote !== undefined)
      return (await import('../shared/client/crawl-on-stack.ts')).auditOnStack(remote, audit, options);
    return (await local()).auditHere(audit, { ...options, reader });
  });
}

export function addRunFlags(command: Command, own?: OwnHelp): Command {
  return addSettingsFlags(command, own)
    .option('--out <folder>', 'the report folder (default: a new one under ./sitecensus-reports/<site>/)')
    .option(
      '--baseline <folder>',
      'compare with an earlier report (default without --out: the last complete run like this one)',
    )
    .option('--remote <api-url>', 'run on a deployed stack, and download the report')
    .option('--json', JSON_HELP);
}

export function addCrawlCommands(program: Command): void {
  const command = program
    .command('crawl')
    .description('take the census of a site or a built folder')
    .argument('[url-or-folder...]', 'where to start');
  addRunFlags(command).action(async (starts, flags) =>
    runAudit({ input: await settingsFromFlags(starts, flags) }, flags),
  );

  program
    .command('resume')
    .description('go on with a crawl that was killed, cancelled, or out of time or disk space')
    .argument('<report-folder>')
    .argument('[url...]', "the start URLs or a check's list again, if they had a secret")
    .option('--header <header>', 'the headers that the crawl began with (repeats)', collect)
    .option('--notify <url>', 'post news to this webhook (or set SITECENSUS_NOTIFY)')
    .option('--quiet', 'print only news')
    .option('--json', JSON_HELP)
    .action((path: string, urls: string[], flags) => {
      const given = { urls, headers: headersFromFlags(flags.header), notify: flags.notify ?? webhookFromEnvironment() };
      const again = { ...given, ...accountFromEnvironment(), reader };
      return attend(flags, async (hooks) => (await local()).resume(path, { ...again, ...hooks }));
    });
}
