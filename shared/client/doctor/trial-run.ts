import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { allUrlRows } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { localFolder, readLocalReport } from '../../local/report-places.ts';
import { CensusError } from '../../model/census-error.ts';
import { type Clock, systemClock } from '../../model/clock.ts';
import { countStoredWords } from '../../stored/words.ts';
import type { ApiClient } from '../api-client.ts';
import { downloadReport } from '../download.ts';
import { Refusal } from '../refusals.ts';
import { type Checker, failed, passed, type Verdict } from './check.ts';
import { isFreeLocalStack } from './localstack.ts';
import { crawlVerdict, networkVerdict, type SampleReport, seeLogs, type Trial } from './trial-verdicts.ts';

const POLL_MS = 1000;
/** The sample crawl's own time limit, and a minute for its report. */
const CRAWL_SECONDS = 180;
/** Scheduler fires within 60 s of the time. */
const FIRING_SECONDS = 120;

type Waiting = { clock?: Clock; signal?: AbortSignal };

/** Follows one trial on a stack, from its first crawl to its end. Its sample site links to `probe`. */
export async function runTrial(api: ApiClient, probe: string, check: Checker, waiting: Waiting): Promise<void> {
  let trial: Trial | undefined;
  let first: SampleReport | undefined;
  try {
    const hasCrawled = await check('crawl', async () => {
      trial = await api.call<Trial>('POST', ['trials'], { body: { probe } });
      const ending = await reportOf(api, trial.id, waiting);
      if ('result' in ending) return ending;
      first = ending;
      return crawlVerdict(trial, first);
    });
    if (!hasCrawled || !trial || !first) return;
    await check('network', networkVerdict.bind(null, trial, first));
    await check('schedule', scheduleVerdict.bind(null, api, trial, probe, waiting));
  } finally {
    // What this fails to remove goes by itself.
    if (trial) await api.call('DELETE', ['trials', trial.id]).catch(() => {});
  }
}

async function scheduleVerdict(api: ApiClient, trial: Trial, address: string, waiting: Waiting): Promise<Verdict> {
  const { id } = trial;
  await api.call('POST', ['trials', id, 'schedule']);
  if (await isFreeLocalStack(new URL(address)))
    return { result: 'skipped', detail: "A schedule was made, but LocalStack's free edition fires none." };
  const crawlId = await poll(FIRING_SECONDS, waiting, async () => {
    return (await api.call<Trial>('GET', ['trials', id])).scheduledCrawlId;
  });
  if (!crawlId) {
    const fix = `If the trigger function's log has no error, check that the schedules' role may invoke it, and that the account has Lambda concurrency to spare.`;
    return failed(`A schedule was made, and started no crawl in ${FIRING_SECONDS} s.`, fix);
  }
  const ending = await reportOf(api, crawlId, waiting);
  if ('result' in ending) return ending;
  const verdict = crawlVerdict(trial, ending);
  if (verdict.result !== 'ok') return verdict;
  if (ending.report.changes?.baseline.id === id)
    return passed('A one-time schedule fired, and its crawl was compared with the first.');
  return failed('The scheduled crawl was not compared with the first.', seeLogs('the report function', crawlId));
}

/** A crawl's report, or why there is none. */
async function reportOf(api: ApiClient, id: string, waiting: Waiting): Promise<SampleReport | Verdict> {
  const crawl = await poll(CRAWL_SECONDS, waiting, async () => {
    const shown = await api.crawl(id);
    return shown.state === 'running' ? undefined : shown;
  });
  const logs = `Read the state machine's execution ${id}_0, and the logs of the functions that it names.`;
  if (!crawl) {
    const fix = `${logs} If they are throttled, raise the account's Lambda concurrency.`;
    return failed(`The sample crawl did not end in ${CRAWL_SECONDS} s.`, fix);
  }
  if (crawl.state !== 'done') return failed(`The sample crawl is ${crawl.state}. ${crawl.error ?? ''}`.trim(), logs);
  return download(api, id).catch((error) => {
    if (!(error instanceof CensusError) || error instanceof Refusal) throw error;
    const fix =
      "Reports come straight from S3: let this machine reach it, and see that no bucket policy denies the api function's role.";
    return failed(`The sample report could not be downloaded. ${error.message}`, fix);
  });
}

async function download(api: ApiClient, id: string): Promise<SampleReport> {
  const path = await mkdtemp(join(tmpdir(), 'sitecensus-doctor-'));
  try {
    await downloadReport(api, id, { path, announce: async () => {} });
    const [report, folder] = [await readLocalReport(path), localFolder(path)];
    const rows: UrlRow[] = [];
    for await (const some of allUrlRows(folder)) rows.push(...some);
    return { report, rows, storedPages: (await countStoredWords(folder, [])).pages };
  } finally {
    await rm(path, { recursive: true, force: true });
  }
}

async function poll<T>(seconds: number, waiting: Waiting, find: () => Promise<T | undefined>): Promise<T | undefined> {
  const { clock = systemClock, signal } = waiting;
  const giveUpAt = clock.elapsed() + seconds * 1000;
  for (;;) {
    const found = await find();
    if (found !== undefined || clock.elapsed() >= giveUpAt) return found;
    await clock.sleep(POLL_MS, signal);
  }
}
