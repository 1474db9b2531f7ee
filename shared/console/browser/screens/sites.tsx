import type { JSX } from 'preact';
import { counted, grouped } from '../../../report/wording.ts';
import type { ListedSite } from '../../routes/site-routes.ts';
import { currentQuery, go, sitePath } from '../address.ts';
import { request, useAnswer } from '../api.ts';
import { useTitle } from '../context.ts';
import { Field, Form, type Values } from '../parts/forms.tsx';
import { Filter, Table, TextFilter } from '../parts/lists.tsx';
import { isRunning, ProgressBar, progressInWords, RunButton, StateBadge } from '../parts/runs.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Text, When } from '../parts/text.tsx';

const FEWEST_TO_FILTER = 8;

const hasFailed = ({ last, fault }: ListedSite): boolean => last?.state === 'failed' || fault !== undefined;
const needsAttention = (site: ListedSite): boolean => hasFailed(site) || (site.standing?.tone ?? 'good') !== 'good';
const isChanging = ({ last, current, standing, fault }: ListedSite): boolean =>
  isRunning(last) || (!!current && !standing && !fault);

function Sparkline({ trend }: Pick<ListedSite, 'trend'>): JSX.Element | null {
  if (trend.length < 2) return null;
  const counts = trend.map(({ dead }) => dead);
  const most = Math.max(1, ...counts);
  const points = counts.map((count, index) => [3 + (90 * index) / (counts.length - 1), 25 - (22 * count) / most]);
  const [before = 0, now = 0] = counts.slice(-2);
  const [x, y] = points.at(-1) ?? [];
  // A partial run finds fewer because it saw less.
  const isPartial = !trend.at(-1)?.complete;
  const label = `Dead links in the last ${counts.length} runs: from ${grouped(counts[0] ?? 0)} to ${grouped(now)}${isPartial ? ' in a partial run' : ''}`;
  return (
    <svg
      class={`spark ${now > before ? 'bad' : now < before && !isPartial ? 'good' : 'quiet'}`}
      viewBox="0 0 96 28"
      role="img"
      aria-label={label}
    >
      <title>{label}</title>
      <polyline points={points.join(' ')} />
      <circle cx={x} cy={y} r="2.5" />
    </svg>
  );
}

function Standing({ site }: { site: ListedSite }): JSX.Element {
  const { standing, current, last, fault } = site;
  return (
    <>
      {standing ? (
        <p class={`outcome ${standing.tone}`}>
          {standing.verdict}
          {standing.others > 0 &&
            `, and ${counted(standing.others, standing.tone === 'bad' ? 'other problem' : 'lesser problem')}`}{' '}
          {standing.fresh > 0 && <span class="badge bad">{grouped(standing.fresh)} new</span>}
        </p>
      ) : (
        !last?.error && (
          <p class="outcome quiet">
            {fault ? 'The report cannot be read' : current ? 'Reading the report…' : 'No report yet'}
          </p>
        )
      )}
      {hasFailed(site) && (
        <small class="wrong">
          <Text of={fault ?? last?.error ?? ''} />
        </small>
      )}
    </>
  );
}

function SiteRow({ site }: { site: ListedSite }): JSX.Element {
  const { name, last, nextRun } = site;
  return (
    <tr>
      <td class="main">
        <a class="site-name" href={sitePath(name)}>
          {name.replace(/_(?=\d+$)/, ':')}
        </a>
        <Standing site={site} />
      </td>
      <td class="label">
        <Sparkline trend={site.trend} />
      </td>
      <td class="label last-run" data-title={last && !isRunning(last) ? 'Last run' : undefined}>
        {last && isRunning(last) && (
          <>
            <ProgressBar run={last} />
            <small>{progressInWords(last)}</small>
          </>
        )}
        {last && !isRunning(last) && (
          <>
            <When time={last.finishedAt ?? last.startedAt} />{' '}
            {(last.id !== site.current?.id || (last.stoppedBy && !last.error)) && <StateBadge run={last} />}
          </>
        )}
      </td>
      <td class="label" data-title="Next run">
        {nextRun ? <When time={nextRun} /> : <span class="muted">none</span>}
      </td>
      <td class="acts">
        <RunButton site={name} last={last} />
      </td>
    </tr>
  );
}

function AddSite(): JSX.Element {
  async function add({ address }: Values): Promise<void> {
    const { name } = await request<{ name: string }>('POST', '/sites', { body: { address } }).catch((failure) => {
      throw Object.assign(
        failure,
        failure.key === 'urls' && { key: 'address', message: failure.message.replace('urls: ', '') },
      );
    });
    go(sitePath(name));
  }
  return (
    <Form class="add-site" submit="Add site" onSubmit={add}>
      <Field name="address" label="Address of a site">
        {(props) => (
          <input
            {...props}
            type="text"
            inputMode="url"
            placeholder="example.com"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
          />
        )}
      </Field>
    </Form>
  );
}

export function Sites(): JSX.Element {
  useTitle('Sites');
  const answer = useAnswer<{ sites: ListedSite[] }>('/sites', {
    every: (data) => (data?.sites.some(isChanging) ? 1000 : 10_000),
  });
  const { q = '', show } = currentQuery();
  return (
    <Loaded answer={answer} doing="Looking for sites">
      {({ sites }) => {
        if (sites.length === 0) {
          return (
            <div class="welcome">
              <h1>Add your first site</h1>
              <p>sitecensus reads every page of it, and gives each editor a list of what to fix.</p>
              <AddSite />
            </div>
          );
        }
        const troubled = sites.filter(needsAttention);
        const shown = (show ? troubled : sites).filter(({ name, url }) =>
          `${name} ${url}`.includes(q.trim().toLowerCase()),
        );
        const lead = `${counted(sites.length, 'site')}${troubled.length > 0 ? `, ${grouped(troubled.length)} with something to look at` : ''}`;
        return (
          <>
            <Title lead={lead} actions={<AddSite />}>
              Sites
            </Title>
            <div class="card list sites">
              {(sites.length >= FEWEST_TO_FILTER || q || show) && (
                <div class="filters">
                  <TextFilter label="Find a site" />
                  <Filter
                    name="show"
                    label="Show"
                    choices={[
                      ['', 'All', sites.length],
                      ['troubled', 'Something to look at', troubled.length],
                    ]}
                  />
                </div>
              )}
              {shown.length === 0 ? (
                <Empty title="No site matches" />
              ) : (
                <Table
                  label="Sites"
                  headings={[
                    ['Site', 'main'],
                    ['Trend', 'label'],
                    ['Last run', 'label'],
                    ['Next run', 'label'],
                    ['Actions', 'acts'],
                  ]}
                >
                  {shown.map((site) => (
                    <SiteRow key={site.name} site={site} />
                  ))}
                </Table>
              )}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
