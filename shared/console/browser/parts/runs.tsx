import type { JSX } from 'preact';
import { counted, duration, grouped } from '../../../report/wording.ts';
import type { Crawl } from '../../../service/crawl-record.ts';
import type { Run } from '../../sites.ts';
import { sitePath } from '../address.ts';
import { request } from '../api.ts';
import { Action } from './notices.tsx';

export const isRunning = (run?: Crawl): boolean => run?.state === 'running';

export function progressInWords({ progress: { done, queued, dead }, cancelRequested }: Crawl): string {
  if (cancelRequested) return 'Stopping, and writing a partial report';
  if (done === 0) return 'Starting';
  return `${counted(done, 'URL')} checked, ${grouped(queued)} to go${dead > 0 ? `, ${grouped(dead)} dead` : ''}`;
}

export function ProgressBar({ run: { progress } }: { run: Crawl }): JSX.Element {
  const { done, queued } = progress;
  return done > 0 ? (
    <progress aria-label="URLs checked" value={done} max={done + queued} />
  ) : (
    <progress aria-label="URLs checked" />
  );
}

export function StateBadge({ run: { state, stoppedBy, isPart } }: { run: Run }): JSX.Element {
  const [tone, name] = {
    running: ['plain', 'Running'],
    done: stoppedBy || isPart ? ['warn', 'Partial'] : ['good', 'Done'],
    cancelled: ['quiet', 'Cancelled'],
    failed: ['bad', stoppedBy === 'unreachable' ? 'Inconclusive' : 'Failed'],
  }[state];
  return <span class={`badge ${tone}`}>{name}</span>;
}

export function RunButton({ site, last, kind }: { site: string; last?: Crawl; kind?: 'primary' }): JSX.Element {
  const [path, label] =
    last && isRunning(last) ? [`/crawls/${last.id}/cancel`, 'Cancel'] : [sitePath(site, 'runs'), 'Run now'];
  return (
    <Action kind={isRunning(last) ? undefined : kind} about={site} action={() => request('POST', path)}>
      {label}
    </Action>
  );
}

export function LiveRun({ run }: { run: Crawl }): JSX.Element {
  return (
    <div class="card live-run">
      <p>
        <b>Crawling</b> <span>{progressInWords(run)}</span>
        <small>{duration(Math.max(0, Date.now() - Date.parse(run.startedAt)) / 1000).replace(/\.\d/, '')}</small>
      </p>
      <ProgressBar run={run} />
    </div>
  );
}
