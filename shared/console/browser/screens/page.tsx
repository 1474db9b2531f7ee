import type { JSX } from 'preact';
import type { UrlRow } from '../../../format/row-format.ts';
import { faultName, grouped, moment, size } from '../../../report/wording.ts';
import { shortUrl } from '../../../report/writers/html/url-link.ts';
import type { PageLinks } from '../../jobs/content.ts';
import type { ProblemList } from '../../jobs/problem-list.ts';
import type { Answer } from '../../reports.ts';
import { currentQuery, go, narrowedTo, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import { type SiteProps, useRules } from '../context.ts';
import { Passages } from '../parts/edits.tsx';
import { Field, Form } from '../parts/forms.tsx';
import { Recheck } from '../parts/problem.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Text, Url } from '../parts/text.tsx';
import { ProblemRows } from './problems.tsx';
import { runBefore } from './runs.tsx';

const MOST_LINKS = 1000;

function Outcome({ row }: { row: UrlRow }): JSX.Element {
  const name = {
    ok: 'Works',
    redirect: 'Redirects',
    skipped: 'Not checked',
    dead: faultName(row),
    unsure: faultName(row),
  }[row.outcome];
  return <span class={`badge ${row.outcome}`}>{name}</span>;
}

function Links({
  title,
  total,
  rows,
  to,
  origin,
}: {
  title: string;
  total: number;
  rows: (UrlRow | string)[];
  origin: string;
  to(url: string): string;
}): JSX.Element {
  return (
    <div class="card tally links">
      <h2>
        {title} <span class="count">{grouped(total)}</span>
      </h2>
      <ul>
        {rows.map((row) => {
          const url = typeof row === 'string' ? row : row.url;
          return (
            <li key={url}>
              <Url url={url} origin={origin} to={to(url)} />{' '}
              {typeof row !== 'string' && row.outcome !== 'ok' && <Outcome row={row} />}
            </li>
          );
        })}
      </ul>
      {total === 0 && <p class="muted">Nothing</p>}
      {total > rows.length &&
        (rows.length < MOST_LINKS ? (
          <a href={narrowedTo({ limit: MOST_LINKS })}>Show more</a>
        ) : (
          <p class="muted">The SQLite export has all.</p>
        ))}
    </div>
  );
}

function Edits({ site, url, from, run }: { site: string; url: string; from: string; run?: string }): JSX.Element {
  const answer = useAnswer<Answer<'edits'>>(sitePath(site, 'edits', { url, from, run }));
  return (
    <Loaded answer={answer} doing="Comparing the stored pages">
      {({ differences: [difference] }) => (
        <div class="card padded">
          {difference?.change === 'added' && <p>It is new.</p>}
          {difference ? <Passages difference={difference} /> : <p class="muted">Its text is the same.</p>}
        </div>
      )}
    </Loaded>
  );
}

function Details({
  site,
  run,
  links,
  origin,
}: Pick<SiteProps, 'site' | 'run'> & { links: PageLinks; origin: string }): JSX.Element {
  const [{ row, from, to, redirectedFrom, notes }, { name, runs, current }, ruleOf] = [links, site, useRules()];
  const found = useAnswer<ProblemList>(sitePath(name, 'problems', { page: row.url, type: 'all', run }), {
    version: current?.id,
  }).data;
  const older = runs.find(({ id }) => id === currentQuery().from) ?? runBefore(runs, run ?? current?.id);
  const pageOf = (url: string): string => sitePath(name, 'page', { url, run });
  const canRecheck = !run && found?.problems.some(({ type }) => ruleOf(type).canRecheck);
  const isRead = row.internal && row.outcome === 'ok' && ['html', 'pdf', 'doc'].includes(row.kind ?? '');
  return (
    <>
      <div class="card padded split">
        <div>
          <p class="target">
            <Url url={row.url} origin={origin} /> <Outcome row={row} />
          </p>
          {row.title && (
            <p>
              <Text of={row.title} />
            </p>
          )}
          {row.redirectsTo && (
            <p class="place">
              to <Url url={row.redirectsTo} origin={origin} to={pageOf(row.redirectsTo)} />
            </p>
          )}
          <small>
            {[
              row.bytes && size(row.bytes),
              row.depth !== null &&
                row.internal &&
                `${grouped(row.depth)} ${row.depth === 1 ? 'click' : 'clicks'} from the start`,
              ...notes,
            ]
              .filter(Boolean)
              .join(' · ')}
          </small>
        </div>
        {canRecheck && <Recheck site={name} page={row.url} about={shortUrl(row.url, origin)} />}
      </div>
      {found && found.total > 0 && (
        <>
          <h2>
            Problems and advice <span class="count">{grouped(found.total)}</span>
          </h2>
          <div class="card list">
            <ProblemRows problems={found.problems} listing={{ site: name, origin, startedAt: found.startedAt, run }} />
            {found.total > found.problems.length && (
              <p class="within">
                <a href={sitePath(name, 'problems', { page: row.url, run })}>Show all</a>
              </p>
            )}
          </div>
        </>
      )}
      {older && isRead && (
        <>
          <h2>Edits since {moment(older.startedAt)}</h2>
          <Edits key={row.url} site={name} url={row.url} from={older.id} run={run} />
        </>
      )}
      <div class="charts">
        <Links title="Linked from" total={from.total} rows={from.items} origin={origin} to={pageOf} />
        <Links title="Links to" total={to.total} rows={to.items} origin={origin} to={pageOf} />
        {redirectedFrom.length > 0 && (
          <Links
            title="Redirected from"
            total={redirectedFrom.length}
            rows={redirectedFrom}
            origin={origin}
            to={pageOf}
          />
        )}
      </div>
    </>
  );
}

export function Page({ site, run, overview }: SiteProps): JSX.Element {
  const { url = site.url, limit } = currentQuery();
  const answer = useAnswer<PageLinks>(sitePath(site.name, 'links', { url, run, limit }), { version: site.current?.id });
  const origin = overview.data?.origin ?? '';
  return (
    <>
      <Title lead="What links to a page, where its links lead, and how it was edited.">Page details</Title>
      <Form
        key={url}
        class="ask"
        submit="Look up"
        onSubmit={async (typed) => go(sitePath(site.name, 'page', { url: typed.url?.trim(), run }))}
      >
        <Field name="url" label="Its address, or a path that starts with /">
          {(props) => <input {...props} type="search" defaultValue={url} spellcheck={false} aria-keyshortcuts="/" />}
        </Field>
      </Form>
      {answer.failure?.status === 422 ? (
        <div class="card">
          <Empty title="Nothing to show">
            <Text of={answer.failure.message} />
          </Empty>
        </div>
      ) : (
        <Loaded answer={answer}>{(links) => <Details site={site} run={run} links={links} origin={origin} />}</Loaded>
      )}
    </>
  );
}
