import type { JSX } from 'preact';
import { counted } from '../../../report/wording.ts';
import { renderFile, renderLinkText, renderPosition } from '../../../report/writers/html/lists/places.ts';
import { shortUrl } from '../../../report/writers/html/url-link.ts';
import type { ProblemList } from '../../jobs/problem-list.ts';
import type { Answer } from '../../reports.ts';
import { currentQuery, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import { useRules, useSession } from '../context.ts';
import { Pager, Table } from '../parts/lists.tsx';
import { Fault, nameOf, ProblemActions, ProblemSummary, Recheck } from '../parts/problem.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Shared, Text, Url } from '../parts/text.tsx';

/** One problem, with every place that holds it. */
export function ProblemPlaces({ site, version }: { site: string; version?: string }): JSX.Element {
  const [{ owner: self }, { offset, ...query }, ruleOf] = [useSession(), currentQuery(), useRules()];
  const { run, owner, section } = query;
  const found = useAnswer<ProblemList>(sitePath(site, 'problems', { ...query, state: 'all' }), { version });
  const held = useAnswer<Answer<'places'>>(sitePath(site, 'places', { ...query, state: 'all', offset }), { version });
  const back = <a href={sitePath(site, 'problems', { run, owner, section })}>All problems</a>;
  return (
    <Loaded answer={found}>
      {({ origin, startedAt, problems: [problem] }) => {
        if (!problem)
          return (
            <>
              <Title>Problem</Title>
              <div class="card">
                <Empty title="This run does not have that problem">{back}</Empty>
              </div>
            </>
          );
        const [rule, listing] = [ruleOf(problem.type), { site, origin, startedAt, run, owner }];
        return (
          <>
            <Title lead={back} actions={<ProblemActions problem={problem} listing={listing} />}>
              {nameOf(rule)}
            </Title>
            <div class="card padded split">
              <div>
                <ProblemSummary problem={problem} listing={listing} />
              </div>
              <Fault problem={problem} listing={listing} />
            </div>
            <h2>
              {counted(problem.places, 'place')} on {counted(problem.pages, 'page')}
            </h2>
            <Loaded answer={held}>
              {({ places, total }) => (
                <div class="card list">
                  <Table
                    label="Places"
                    headings={[
                      ['Page', 'main'],
                      ['Actions', 'acts'],
                    ]}
                  >
                    {places.map((place, index) => (
                      <tr key={index}>
                        <td class="main">
                          <Url url={place.page} origin={origin} /> {place.isNew && <span class="badge bad">New</span>}{' '}
                          {place.state !== 'open' && (
                            <span class={`badge ${place.state === 'fixed' ? 'good' : ''}`}>
                              {place.state === 'fixed' ? 'Fixed' : 'Accepted'}
                            </span>
                          )}{' '}
                          {place.owner && !self && (
                            <span class="badge">
                              <Text of={place.owner} />
                            </span>
                          )}
                          <p class="place">
                            <Shared
                              of={[
                                renderFile(place.file),
                                place.line > 0 && renderPosition(place),
                                ' ',
                                renderLinkText(place, { ...rule, name: '', file: null }),
                              ]}
                            />
                          </p>
                        </td>
                        <td class="acts">
                          {!self && (
                            <a class="button" href={sitePath(site, 'page', { url: place.page, run })}>
                              Links and edits
                            </a>
                          )}
                          {rule.canRecheck && !run && (
                            <Recheck
                              site={site}
                              url={problem.url}
                              page={place.page}
                              about={shortUrl(place.page, origin)}
                            />
                          )}
                        </td>
                      </tr>
                    ))}
                  </Table>
                  <Pager shown={places.length} total={total} />
                </div>
              )}
            </Loaded>
          </>
        );
      }}
    </Loaded>
  );
}
