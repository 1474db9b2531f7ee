import { join } from 'node:path';
import type { SecondLookOptions } from '../../shared/local/second-look.ts';
import { CensusError } from '../../shared/model/census-error.ts';
import { counted, grouped } from '../../shared/report/wording.ts';
import { limitHeapOfCrawl } from '../../shared/tables/small-heap.ts';
import { givenSettings } from '../crawl-flags.ts';
import { printable, printableJson, printableLines } from '../printable.ts';
import { ProgressDisplay } from '../progress-display.ts';
import { OWN_SETTINGS } from './commands.ts';
import { fixLines, moveLines, recheckLines } from './summaries.ts';

type Flags = { json?: boolean; start?: string[] };

const asText = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

/** Shows progress, and lets Ctrl-C end the requests, so that their temporary folder is removed. */
async function attended<Result>(
  flags: Flags,
  run: (options: SecondLookOptions, display: ProgressDisplay) => Promise<Result>,
): Promise<Result> {
  const given = Object.entries(await givenSettings(flags)).filter(([key]) => OWN_SETTINGS.includes(key));
  limitHeapOfCrawl();
  const display = new ProgressDisplay(process.stderr);
  const cancelling = new AbortController();
  const cancel = (): void => cancelling.abort();
  const onProgress: SecondLookOptions['onProgress'] = ({ done, queued }) =>
    display.show(`Asking the site: ${grouped(done)} done, ${grouped(queued)} queued`);
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  const options = { ...Object.fromEntries(given), starts: flags.start, signal: cancelling.signal, onProgress };
  return run(options, display).finally(() => display.end());
}

export async function printMove(old: string, now: string, flags: Flags & { out: string }): Promise<void> {
  const { compare } = await import('../../shared/moving/compare.ts');
  const { out, json } = flags;
  const move = await attended(flags, (options, display) => {
    const onRead = (done: number, total: number): void =>
      display.show(`Reading the stored pages: ${grouped(done)} of ${grouped(total)}`);
    return compare(old, now, { ...options, out, onRead });
  });
  process.stdout.write(json ? `${printableJson(move)}\n` : asText(moveLines(move, join(out, 'moves.html'))));
  process.exitCode = move.exitCode;
  if (move.exitCode === 2) throw new CensusError('Too little of the new site could be seen for a verdict.');
}

export async function printRecheck(path: string, pages: string[], flags: Flags): Promise<void> {
  const { recheck } = await import('../../shared/fixing/recheck.ts');
  const result = await attended(flags, (options) => recheck(path, { ...options, pages }));
  process.stdout.write(flags.json ? `${printableJson(result)}\n` : asText(recheckLines(result)));
  process.exitCode = result.exitCode;
  if (result.exitCode !== 2) return;
  const unread = result.unreadPages.length;
  const cause = unread > 0 ? `${counted(unread, 'page')} could not be read.` : 'Some links gave no clear answer.';
  throw new CensusError(result.whyInconclusive ?? cause);
}

export async function printFixes(
  path: string,
  sources: string,
  { write, json }: { write?: boolean; json?: boolean },
): Promise<void> {
  const { fix } = await import('../../shared/fixing/fix.ts');
  const { diff, ...fixes } = await fix(path, sources, { write });
  // A pipe gets the files' own bytes, so that the diff applies.
  const shown = process.stdout.isTTY ? printableLines(String(diff)) : diff;
  process.stdout.write(json ? `${printableJson(fixes)}\n` : shown);
  if (!json) process.stderr.write(asText(fixLines(fixes, write === true)));
  if (fixes.failures.length > 0) throw new CensusError(fixes.failures.join(' '));
}
