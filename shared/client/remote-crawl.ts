import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredReport } from '../format/report-format.ts';
import type { AttendedHooks } from '../local/local-run.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import type { CrawlRequest } from '../service/api/api-format.ts';
import { ApiClient } from './api-client.ts';
import { type Destination, downloadReport } from './download.ts';
import { Unavailable } from './persistent-http.ts';

const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 5000;
/** A crawl may run for a day, and a laptop's network may drop for a while. */
const LONGEST_OUTAGE_MINUTES = 2;

export interface RemoteHooks extends AttendedHooks {
  /** The stack has stopped answering, and is tried again for a while. */
  onOutage?(message: string): void;
}

/** Runs a crawl on a deployed stack, and downloads its report, also if `signal` cancels it. */
export async function crawlRemotely(
  apiUrl: string,
  request: CrawlRequest,
  into: Destination,
  run: RemoteHooks,
): Promise<StoredReport> {
  const api = new ApiClient(apiUrl);
  const { id } = await api.startCrawl(request);
  try {
    await waitUntilOver(api, id, run);
    return await downloadReport(api, id, into);
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    throw new CensusError(
      `${error.message} The crawl does not need this command: get its report with "sitecensus fetch ${id}".`,
    );
  }
}

export async function waitUntilOver(api: ApiClient, id: string, hooks: RemoteHooks): Promise<void> {
  const { signal, onProgress, onOutage, clock = systemClock } = hooks;
  let isCancelled = false;
  let outageSince: number | null = null;
  for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.15, SLOWEST_POLL_MS)) {
    await sleep(pause, null, isCancelled ? {} : { signal }).catch(() => {});
    try {
      if (signal.aborted && !isCancelled) {
        await api.cancel(id);
        isCancelled = true;
        pause = FIRST_POLL_MS;
      }
      const { state, progress } = await api.crawl(id);
      onProgress(progress);
      if (state !== 'running') return;
      outageSince = null;
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      if (outageSince === null) onOutage?.(`${error.message} Trying again for ${LONGEST_OUTAGE_MINUTES} minutes.`);
      outageSince ??= clock.elapsed();
      if (clock.elapsed() - outageSince <= LONGEST_OUTAGE_MINUTES * 60_000) continue;
      if (!signal.aborted || isCancelled) throw error;
      throw new CensusError(`${error.message} The crawl was not cancelled: stop it with "sitecensus cancel ${id}".`);
    }
  }
}
