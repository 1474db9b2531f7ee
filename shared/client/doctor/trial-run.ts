import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { allUrlRows } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/report-format.ts';
import { localFolder, readLocalReport } from '../../local/report-places.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Clock } from '../../model/clock.ts';
import { countStoredWords } from '../../stored/words.ts';
import type { ApiClient } from '../api-client.ts';
import { downloadReport } from '../download.ts';
import { Refusal } from '../refusals.ts';
import { failed, passed, type Verdict } from './check.ts';
import { crawlVerdict, networkVerdict, type SampleReport, seeLogs, type Trial } from './trial-verdicts.ts';

const POLL_MS = 1000;
/** The sample crawl's own time limit, and a minute for its report. */
const CRAWL_SECONDS = 180;
/** Scheduler fires within 60 s of the time. */
const FIRING_SECONDS = 120;

/** Follows one trial on a stack, from its first crawl to its end. */
export class TrialRun {
  private first: SampleReport | null = null;

  constructor(
    private readonly api: ApiClient,
    private readonly trial: Trial,
    private readonly clock: Clock,
    private readonly signal?: AbortSignal,
  ) {}

  async crawl(): Promise<Verdict> {
    const ending = await this.reportOf(this.trial.id);
    if ('result' in ending) return ending;
    this.first = ending;
    return crawlVerdict(this.trial, ending);
  }

  network(): Verdict {
    return this.first ? networkVerdict(this.trial, this.first) : { result: 'skipped', detail: 'There is no report.' };
  }

  async schedule(): Promise<Verdict> {
    const { id } = this.trial;
    await this.api.scheduleTrial(id);
    const crawlId = await this.poll(FIRING_SECONDS, async () => (await this.api.trial(id)).scheduledCrawlId);
    if (!crawlId) {
      const fix = `If the trigger function's log has no error, check that the schedules' role may invoke it, and that the account has Lambda concurrency to spare.`;
      return failed(`A schedule was made, and started no crawl in ${FIRING_SECONDS} s.`, fix);
    }
    const ending = await this.reportOf(crawlId);
    if ('result' in ending) return ending;
    const verdict = crawlVerdict(this.trial, ending);
    if (verdict.result !== 'ok') return verdict;
    if (ending.report.changes?.baseline.id === id)
      return passed('A one-time schedule fired, and its crawl was compared with the first.');
    return failed('The scheduled crawl was not compared with the first.', seeLogs('the report function', crawlId));
  }

  /** What this fails to remove goes by itself. */
  async end(): Promise<void> {
    await this.api.endTrial(this.trial.id).catch(() => {});
  }

  /** A crawl's report, or why there is none. */
  private async reportOf(id: string): Promise<SampleReport | Verdict> {
    const crawl = await this.poll(CRAWL_SECONDS, async () => {
      const shown = await this.api.crawl(id);
      return shown.state === 'running' ? undefined : shown;
    });
    const logs = `Read the state machine's execution ${id}_0, and the logs of the functions that it names.`;
    if (!crawl) {
      const fix = `${logs} If they are throttled, raise the account's Lambda concurrency.`;
      return failed(`The sample crawl did not end in ${CRAWL_SECONDS} s.`, fix);
    }
    if (crawl.state !== 'done') return failed(`The sample crawl is ${crawl.state}. ${crawl.error ?? ''}`.trim(), logs);
    return this.download(id).catch((error) => {
      if (!(error instanceof CensusError) || error instanceof Refusal) throw error;
      const fix =
        "Reports come straight from S3: let this machine reach it, and see that no bucket policy denies the api function's role.";
      return failed(`The sample report could not be downloaded. ${error.message}`, fix);
    });
  }

  private async download(id: string): Promise<SampleReport> {
    const path = await mkdtemp(join(tmpdir(), 'sitecensus-doctor-'));
    try {
      await downloadReport(this.api, id, { path, announce: async () => {} });
      const [report, folder] = [await readLocalReport(path), localFolder(path)];
      const rows: UrlRow[] = [];
      for await (const some of allUrlRows(folder)) rows.push(...some);
      return { report, rows, storedPages: (await countStoredWords(folder, [])).pages };
    } finally {
      await rm(path, { recursive: true, force: true });
    }
  }

  private async poll<Value>(seconds: number, find: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const giveUpAt = this.clock.elapsed() + seconds * 1000;
    for (;;) {
      const found = await find();
      if (found !== undefined || this.clock.elapsed() >= giveUpAt) return found;
      await this.clock.sleep(POLL_MS, this.signal);
    }
  }
}
