// One cold call of Plan or Report, as a process of its own. It prints what the next call needs.
import { join } from 'node:path';
import { DiskArchive } from '../../shared/local/disk-archive.ts';
import { DiskStore } from '../../shared/local/disk-store.ts';
import { systemClock } from '../../shared/model/clock.ts';
import { Planner } from '../../shared/plan/planner.ts';
import type { PlanCursor } from '../../shared/plan/waiting.ts';
import { writeReport } from '../../shared/report/write-report.ts';
import { DEFAULT_TUNING } from '../../shared/service/deployment.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import type { CrawlSpec } from '../../shared/settings/spec.ts';
import { keepHeapSmall } from '../../shared/tables/small-heap.ts';
import { MemoryLedger } from '../../test/support/memory-ledger.ts';
import { answeringQueue, ORIGIN, type Shape } from './made-up-results.ts';

export interface Call {
  folder: string;
  shape: Shape;
  seconds: number;
  /** `null` calls Report. */
  cursor: PlanCursor | null;
}

export interface Reply {
  isOver: boolean;
  cursor?: PlanCursor;
  peakMegabytes: number;
}

async function invoke({ folder, shape, seconds, cursor }: Call): Promise<Omit<Reply, 'peakMegabytes'>> {
  const deadline = Date.now() + 1000 * seconds;
  const scratch = { store: new DiskStore(folder), workPrefix: 'work/' };
  const ports = {
    queue: answeringQueue(scratch, shape),
    archive: new DiskArchive(join(folder, 'pages')),
    ledger: new MemoryLedger(),
  };
  const backend = { ...scratch, ...ports, reportPrefix: '', clock: systemClock, tuning: DEFAULT_TUNING };
  const { settings } = parseSettings({ urls: [ORIGIN], words: ['net'], concurrency: 64, maxUrls: shape.urls });
  const spec: CrawlSpec = {
    id: 'fit',
    startedAt: '2026-01-01T00:00:00.000Z',
    settings,
    loggedIn: false,
    allowedRanges: [],
  };

  if (cursor === null) return { isOver: (await writeReport(backend, spec, { deadline, baseline: null })) !== null };
  const status = await new Planner(backend, spec).advance(cursor, { deadline });
  return status.state === 'fetching' ? { isOver: false, cursor: status.cursor } : { isOver: true };
}

keepHeapSmall();
const reply = await invoke(JSON.parse(process.argv[2] ?? ''));
console.log(JSON.stringify({ ...reply, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6 } satisfies Reply));
