import type { JSX } from 'preact';
import { counted, duration, grouped, moment, STOPS, signed } from '../../../report/wording.ts';
import type { Run } from '../../sites.ts';
import { currentQuery, sitePath } from '../address.ts';
import { request } from '../api.ts';
import type { SiteProps } from '../context.ts';
import { Ask } from '../parts/forms.tsx';
import { Pager, ROWS, Table } from '../parts/lists.tsx';
import { isRunning, LiveRun, RunButton, StateBadge } from '../parts/runs.tsx';
import { Empty, Title } from '../parts/states.tsx';
import { Text, When } from '../parts/text.tsx';

/** The last run before this one that came to a verdict on the whole site. */
export const runBefore = (runs: Run[], id?: string): Run | undefined =>
  runs.slice(runs.findIndex((run) => run.id === id) + 1).find(({ state, isPart }) => state === 'done' && !isPart);

function RunRow({ site: { name, runs, current }, run }: Pick<SiteProps, 'site'> & { run: Run }): JSX.Element {
  const { id, startedAt, finishedAt = startedAt, counts, deadLinks = 0, state, stoppedBy, error, isPart } = run;
  const before = counts && runBefore(runs, id);
  const isWhole = state === 'done' && !stoppedBy && !isPart;
  const moved = before && isWhole && !before.stoppedBy ? deadLinks - (before.deadLinks ?? 0) : 0;
  const why = error ?? (state === 'done' && stoppedBy && STOPS[stoppedBy]);
  const when = moment(startedAt);
  return (
    <tr>
      <td class="main">
        {counts ? <a href={sitePath(name, '', { run: id !== current?.id ? id : null })}>{when}</a> : when}{' '}
        <StateBadge run={run} />
        {why && (
          <small>
            <Text of={why} />
          </small>
        )}
      </td>
      <td class="number" data-title="Took">
        {duration((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000)}
      </td>
      <td class="number" data-title="URLs">
        {counts && grouped(counts.urls + counts.external)}
      </td>
      <td class="number" data-title="Dead links">
        {moved !== 0 && <span class={`badge ${moved > 0 ? 'bad' : 'good'}`}>{signed(moved)}</span>}{' '}
        {counts && grouped(deadLinks)}
      </td>
      <td class="acts">
        {before && (
          <a
            class="button"
            aria-label={`Changes: ${when}`}
            href={sitePath(name, 'changes', { from: before.id, to: id })}
          >
            Changes
          </a>
        )}
        <Ask
          label="Remove"
          about={when}
          title="Remove this run?"
          submit="Remove"
          kind="danger"
          onSubmit={() => request('DELETE', sitePath(name, `runs/${id}`))}
        >
          <p>The report of {when} and its stored pages are deleted. This cannot be undone.</p>
        </Ask>
      </td>
    </tr>
  );
}

export function Runs({ site, overview }: SiteProps): JSX.Element {
  const { name, last, nextRun, keepRuns } = site;
  const ended = site.runs.filter((run) => !isRunning(run));
  const offset = Number(currentQuery().offset) || 0;
  const shown = ended.slice(offset, offset + ROWS);
  const lead = (
    <>
      {nextRun ? (
        <>
          The next run is <When time={nextRun} />.
        </>
      ) : (
        'No run is scheduled.'
      )}{' '}
      {keepRuns ? `The newest ${counted(keepRuns, 'run is', 'runs are')} kept.` : 'All runs are kept.'}{' '}
      <a href={sitePath(name, 'settings')}>Change</a>
    </>
  );
  return (
    <>
      <Title lead={lead} actions={!overview.data?.command && <RunButton site={name} last={last} kind="primary" />}>
        Runs
      </Title>
      {last && isRunning(last) && <LiveRun run={last} />}
      <div class="card list">
        {ended.length === 0 ? (
          <Empty title="No run has ended yet" />
        ) : (
          <Table
            label="Runs"
            headings={[
              ['Started', 'main'],
              ['Took', 'number'],
              ['URLs', 'number'],
              ['Dead links', 'number'],
              ['Actions', 'acts'],
            ]}
          >
            {shown.map((run) => (
              <RunRow key={run.id} site={site} run={run} />
            ))}
          </Table>
        )}
        <Pager shown={shown.length} total={ended.length} />
      </div>
    </>
  );
}
