import { raw } from 'hono/html';
import type { JSX } from 'preact';
import type { Report } from '../../../format/report-format.ts';
import { counted, duration, gapPhrase, grouped, moment, reasonSentence, STOPS } from '../../../report/wording.ts';
import { renderTrend } from '../../../report/writers/html/charts/trend.ts';
import type { Overview as Facts } from '../../jobs/run-overview.ts';
import { currentQuery, type Query, sitePath } from '../address.ts';
import { type SiteProps, useSession } from '../context.ts';
import { isRunning, LiveRun, RunButton } from '../parts/runs.tsx';
import { Empty, Loaded, Title, Trouble } from '../parts/states.tsx';
import { Shared, Text, Url, When } from '../parts/text.tsx';

function Tally({
  title,
  rows,
}: {
  title: string;
  rows: [label: string, count: number, href: string, tone?: string][];
}): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <div class="card tally">
      <h2>{title}</h2>
      <ul>
        {rows.map(([label, count, href, tone = '']) => (
          <li key={href}>
            <a href={href}>
              <Text of={label} /> <span class={`count ${tone}`}>{grouped(count)}</span>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Findings({ site, run, facts }: Pick<SiteProps, 'site' | 'run'> & { facts: Facts }): JSX.Element {
  const { rules } = useSession();
  const { byRule, byOwner, fresh } = facts;
  const to = (query: Query): string => sitePath(site.name, 'problems', { ...query, run });
  const found = rules.filter(({ id }) => byRule[id]);
  const advice = found.reduce((sum, { id, isAdvice }) => sum + (isAdvice ? (byRule[id] ?? 0) : 0), 0);
  const byType: Parameters<typeof Tally>[0]['rows'] = found
    .filter(({ isAdvice }) => !isAdvice)
    .map(({ id, title, severity }) => [
      title,
      byRule[id] ?? 0,
      to({ type: id }),
      severity === 'error' ? 'bad' : 'warn',
    ]);
  if (fresh > 0) byType.unshift(['New since the run before', fresh, to({ age: 'new' }), 'bad']);
  if (advice > 0) byType.push(['Advice', advice, to({ type: 'advice' })]);
  const owners = byOwner.some(([owner]) => owner !== '/') ? byOwner.slice(0, 8) : [];
  return (
    <div class="charts">
      <Tally title="What to look at" rows={byType} />
      <Tally
        title="Problems by owner"
        rows={owners.map(([owner, count]) => [owner === '/' ? 'No owner' : owner, count, to({ owner })])}
      />
      {site.trend.length > 1 && (
        <Shared block of={renderTrend('Dead links', site.trend as Report['trend'], 'dead', 'bad')} />
      )}
    </div>
  );
}

/** What has happened since the report that is shown. */
function Lately({ site: { name, last, current, lastSkipped } }: Pick<SiteProps, 'site'>): JSX.Element {
  return (
    <>
      {last && isRunning(last) && <LiveRun run={last} />}
      {last?.state === 'failed' && (last.id !== current?.id || !last.stoppedBy) && (
        <Trouble>
          <b>
            The last run, <When time={last.startedAt} />, gave no verdict.
          </b>{' '}
          <Text of={last.error ?? ''} />
        </Trouble>
      )}
      {last?.isPart && last.state === 'done' && last.id !== currentQuery().run && (
        <p class="notice">
          <a href={sitePath(name, '', { run: last.id })}>The run of {moment(last.startedAt)}</a> saw only a part of the
          site, so it does not take the current report's place.{' '}
          {!last.only && 'To narrow the site for good, narrow its settings or remove its wider runs.'}
        </p>
      )}
      {last?.notifyError && (
        <Trouble>
          <Text of={last.notifyError} />
        </Trouble>
      )}
      {lastSkipped && lastSkipped.at > (last?.finishedAt ?? last?.startedAt ?? '') && (
        <p class="notice">
          The run of {moment(lastSkipped.at)} was left out. {lastSkipped.because}
        </p>
      )}
    </>
  );
}

export function Overview({ site, run, overview }: SiteProps): JSX.Element {
  const { name, url, last, current, nextRun } = site;
  const button = !overview.data?.command && <RunButton site={name} last={last} kind="primary" />;
  if (!current) {
    return (
      <>
        <Title lead={url && <Url url={url} origin="" />} actions={button}>
          {isRunning(last) ? 'The first run is under way' : 'No report yet'}
        </Title>
        <Lately site={site} />
        {!isRunning(last) && (
          <div class="card">
            <Empty title="Run the site to see its problems">
              <p>
                If it needs a log-in, or you want to leave a part out, look at{' '}
                <a href={sitePath(name, 'settings')}>its settings</a> first.
              </p>
            </Empty>
          </div>
        )}
      </>
    );
  }
  return (
    <Loaded answer={overview}>
      {(facts) => {
        const { startedAt, finishedAt, stoppedBy, whyInconclusive, gaps, notes } = facts.report;
        const unseen = gaps.filter(({ reason }) => reason !== stoppedBy);
        return (
          <section id="overview" aria-label="Overview">
            <div class="title">
              <div>
                <p class="run">
                  <Url url={facts.origin} origin="" /> <span>{moment(startedAt)}</span>
                  <span>took {duration((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000)}</span>
                  {nextRun && (
                    <span>
                      next run <When time={nextRun} />
                    </span>
                  )}
                </p>
                <Shared block of={raw(facts.headline)} />
              </div>
              <div class="actions">{button}</div>
            </div>
            <Lately site={site} />
            {stoppedBy && (
              <p class="notice">
                <b>{whyInconclusive ? 'This run gives no verdict on the site.' : 'This is a partial report.'}</b>{' '}
                <Text of={whyInconclusive ?? STOPS[stoppedBy]} />
              </p>
            )}
            {facts.command && (
              <p class="muted">
                To run it again: <code>{facts.command}</code>
              </p>
            )}
            <Findings site={site} run={run} facts={facts} />
            {unseen.length > 0 && (
              <ul class="card gaps" aria-label="What was not seen">
                {unseen.map((gap) => (
                  <li key={gap.reason}>
                    <b>{gapPhrase(gap)}</b>
                    {gap.count > 1 ? ', such as' : ':'} <Url url={gap.example} origin={facts.origin} />{' '}
                    <small>{reasonSentence(gap.reason)}</small>
                  </li>
                ))}
              </ul>
            )}
            <Shared block of={raw(facts.glance)} />
            {notes.length > 0 && (
              <details class="notes">
                <summary>{counted(notes.length, 'note')} on this run</summary>
                <ul>
                  {notes.map((note) => (
                    <li key={note}>
                      <Text of={note} />
                    </li>
                  ))}
                </ul>
              </details>
            )}
          </section>
        );
      }}
    </Loaded>
  );
}
