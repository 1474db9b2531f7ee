import { ApiClient } from '../../shared/client/api-client.ts';
import { fetchFromStack } from '../../shared/client/crawl-on-stack.ts';
import { isInconclusive, type StoredReport } from '../../shared/format/report-format.ts';
import { describeGate } from '../../shared/report/findings/gate-wording.ts';
import type { Crawl } from '../../shared/service/crawl-record.ts';
import { printable, printableJson } from '../printable.ts';
import { formatSummary } from '../summary.ts';
import { inColumns } from './columns.ts';

export async function list(flags: { remote: string; limit: number; json?: boolean }): Promise<void> {
  const crawls = await new ApiClient(flags.remote).crawls(flags.limit);
  if (flags.json) return console.log(printableJson(crawls));
  if (crawls.length === 0) return console.log('There are no crawls.');
  console.log(inColumns([['ID', 'STATE', 'STARTED', 'URLS', 'DEAD', 'START URL'], ...crawls.map(rowOf)]));
}

export async function show(id: string, flags: { remote: string; json?: boolean }): Promise<void> {
  const crawl = await new ApiClient(flags.remote).crawl(id);
  if (flags.json) return console.log(printableJson(crawl));

  const { done, queued, dead } = crawl.progress;
  const facts = {
    Crawl: crawl.id,
    'Start URL': crawl.url,
    State: stateOf(crawl),
    Schedule: crawl.schedule,
    Started: crawl.startedAt,
    Finished: crawl.finishedAt,
    Progress: crawl.state === 'running' ? `${done} done, ${queued} queued, ${dead} dead` : undefined,
    Error: crawl.error,
    Webhook: crawl.notifyError,
    ...(crawl.summary && factsOf(crawl.summary)),
    Report: crawl.location,
  };
  console.log(inColumns(Object.entries(facts).flatMap(([name, fact]) => (fact === undefined ? [] : [[name, fact]]))));
}

export async function fetchReport(id: string, flags: { remote: string; out?: string; pages: boolean }): Promise<void> {
  const { report, folder } = await fetchFromStack(flags.remote, id, flags);
  process.stdout.write(formatSummary(report, folder));
  if (report.whyInconclusive) process.stderr.write(`sitecensus: ${printable(report.whyInconclusive)}\n`);
}

export async function cancel(id: string, flags: { remote: string }): Promise<void> {
  const { state } = await new ApiClient(flags.remote).cancel(id);
  if (state !== 'running') return console.log(`Crawl ${id} was over already: ${state}.`);
  console.log(`Crawl ${id} is stopping. "sitecensus fetch ${id}" gets its partial report.`);
}

function factsOf(report: StoredReport): Record<string, string | undefined> {
  const { stoppedBy, counts, kinds, words, changes, cost, gate, gaps = [], advice = {} } = report;
  const tally = (totals: Record<string, number>): string | undefined =>
    Object.entries(totals)
      .map(([name, total]) => `${name} ${total}`)
      .join(', ') || undefined;
  return {
    'Stopped by': stoppedBy ?? undefined,
    'Not seen': tally(Object.fromEntries(gaps.map(({ reason, count }) => [reason, count]))),
    URLs: `${counts.urls} in the site, ${counts.external} outside`,
    Dead: `${counts.dead} in the site, ${counts.externalDead} outside`,
    Also: `${counts.brokenFragments} broken fragments, ${counts.unsure} unsure, ${counts.skipped} skipped`,
    Kinds: tally(kinds),
    Words: tally(words),
    Advice: tally(Object.fromEntries(Object.entries(advice).filter(([, count]) => count > 0))),
    Changes:
      changes &&
      `${changes.newlyDead} newly dead, ${changes.fixed} fixed, ${changes.added} added, ${changes.removed} removed${changes.edited ? `, ${changes.edited} edited` : ''}`,
    Verdict: gate && !isInconclusive(report) ? describeGate(gate) : undefined,
    Cost: cost && `about $${cost.usd.toFixed(4)}`,
  };
}

function stateOf({ state, cancelRequested }: Crawl): string {
  return state === 'running' && cancelRequested ? 'stopping' : state;
}

function rowOf(crawl: Crawl): (string | number)[] {
  const { id, startedAt, url, counts, progress } = crawl;
  const urls = counts ? counts.urls + counts.external : progress.done;
  const dead = counts ? counts.dead + counts.externalDead : progress.dead;
  return [id, stateOf(crawl), startedAt.replace(/\.\d+/, ''), urls, dead, url];
}
