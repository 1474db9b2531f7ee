import type { JSX } from 'preact';
import { counted, faultName, grouped, moment, signed } from '../../../report/wording.ts';
import type { RunChanges } from '../../jobs/run-changes.ts';
import type { Answer } from '../../reports.ts';
import { currentQuery, go, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import { type SiteProps, useRules } from '../context.ts';
import { Passages } from '../parts/edits.tsx';
import { Pager, Table } from '../parts/lists.tsx';
import { nameOf } from '../parts/problem.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Url } from '../parts/text.tsx';
import { runBefore } from './runs.tsx';

const LISTS = [
  ['appeared', 'New problems', 'The earlier run did not have these.', 'bad'],
  ['spread', 'Spread', 'These are on more pages than before.', 'warn'],
  ['fixed', 'Fixed', 'The link works again, or is off the pages that held it.', 'good'],
  ['unseen', 'Not seen again', 'The later run did not get to these, so they may still be there.', 'quiet'],
] as const;

const EDITS = { edited: 'Edited', added: 'Added', removed: 'Removed', unknown: 'Unknown' };

function ProblemChanges({
  site,
  from,
  to,
  changes: { lists, moved, origin },
}: {
  site: string;
  from: string;
  to: string;
  changes: RunChanges;
}): JSX.Element {
  const ruleOf = useRules();
  const shown = LISTS.filter(([key]) => lists[key].total > 0);
  const figures = Object.entries({ Pages: moved.pages, Documents: moved.documents, 'Site URLs': moved.urls }).filter(
    ([, change]) => change !== 0,
  );
  return (
    <>
      {shown.length === 0 && (
        <div class="card">
          <Empty title="The same problems in both runs" />
        </div>
      )}
      {shown.map(([key, title, note, tone]) => (
        <details class="fold" key={key} open={lists[key].total <= 10 || key === 'appeared'}>
          <summary>
            <b>{title}</b> <span class="note">{note}</span>{' '}
            <span class={`count ${tone}`}>{grouped(lists[key].total)}</span>
          </summary>
          <div class="list">
            <Table
              label={title}
              headings={[
                ['Link', 'main'],
                ['Problem', 'label'],
                ['Places', 'number'],
              ]}
            >
              {lists[key].items.map((item) => {
                const [{ type, url, places }, rule] = [item, ruleOf(item.type)];
                const run = key === 'appeared' || key === 'spread' ? to : from;
                return (
                  <tr key={`${type} ${url}`}>
                    <td class="main">
                      <Url url={url} origin={origin} to={sitePath(site, 'problem', { type, url, run })} />
                    </td>
                    <td class="label">{rule.showsReasons ? faultName(item) : nameOf(rule)}</td>
                    <td class="number" data-title="Places">
                      {grouped(places)}
                    </td>
                  </tr>
                );
              })}
            </Table>
            {lists[key].total > lists[key].items.length && (
              <p class="within">and {counted(lists[key].total - lists[key].items.length, 'more', 'more')}</p>
            )}
          </div>
        </details>
      ))}
      {figures.length > 0 && (
        <ul class="pairs moved" aria-label="How the figures moved">
          {figures.map(([name, change]) => (
            <li key={name}>
              <span>{name}</span> <b>{signed(change)}</b>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Changes({ site: { name, runs, current }, overview }: SiteProps): JSX.Element {
  const reported = runs.filter(({ counts }) => counts);
  const { to = current?.id, from = runBefore(runs, to)?.id, offset } = currentQuery();
  const pair = from && to && from !== to ? { from, run: to } : null;
  const changes = useAnswer<RunChanges>(pair && sitePath(name, 'changes', pair));
  const edits = useAnswer<Answer<'edits'>>(pair && sitePath(name, 'edits', { ...pair, offset }));
  const chooser = (end: 'from' | 'to', label: string, chosen = ''): JSX.Element => (
    <label>
      {label}
      <select
        aria-label={label}
        value={chosen}
        onChange={({ currentTarget }) => go(sitePath(name, 'changes', { from, to, [end]: currentTarget.value }))}
      >
        {reported.map(({ id, startedAt, stoppedBy, isPart }, index) => (
          <option key={id} value={id}>
            {moment(startedAt)} (run {reported.length - index}
            {(stoppedBy || isPart) && ', partial'})
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <Title
        actions={
          reported.length > 1 && (
            <div class="filters bare">
              {chooser('from', 'From', from)}
              {chooser('to', 'To', to)}
            </div>
          )
        }
      >
        Changes
      </Title>
      {!pair ? (
        <div class="card">
          <Empty title={reported.length > 1 ? 'Choose two different runs' : 'It takes two runs to see a change'} />
        </div>
      ) : (
        <>
          <h2>Problems</h2>
          <Loaded answer={changes} doing="Comparing the runs">
            {(data) => <ProblemChanges site={name} from={pair.from} to={pair.run} changes={data} />}
          </Loaded>
          <h2>Pages and documents</h2>
          <Loaded answer={edits} doing="Comparing the stored pages">
            {({ differences, hasMore }) => (
              <div class="card list">
                {differences.length === 0 ? (
                  <Empty title="Nothing was edited, added or removed">
                    That is among the pages and documents that both runs could read.
                  </Empty>
                ) : (
                  <Table
                    label="Pages and documents"
                    headings={[
                      ['Page', 'main'],
                      ['Change', 'label'],
                    ]}
                  >
                    {differences.map((difference) => (
                      <tr key={difference.url}>
                        <td class="main">
                          <Url
                            url={difference.url}
                            origin={overview.data?.origin ?? ''}
                            to={sitePath(name, 'page', {
                              url: difference.url,
                              ...(difference.change === 'removed' ? { run: from } : pair),
                            })}
                          />
                          <Passages difference={difference} most={3} />
                        </td>
                        <td class="label">{EDITS[difference.change]}</td>
                      </tr>
                    ))}
                  </Table>
                )}
                <Pager shown={differences.length} hasMore={hasMore} />
              </div>
            )}
          </Loaded>
        </>
      )}
    </>
  );
}
