import type { JSX } from 'preact';
import { counted, faultName, grouped, inPlaces, moment } from '../../../report/wording.ts';
import { renderLinkText, renderPosition } from '../../../report/writers/html/lists/places.ts';
import { shortUrl } from '../../../report/writers/html/url-link.ts';
import type { Facets, ListedPage, ListedProblem, ProblemList } from '../../jobs/problem-list.ts';
import { currentQuery, narrowedTo, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import { useRules, useSession } from '../context.ts';
import { type Choice, Filter, Pager, Table, TextFilter } from '../parts/lists.tsx';
import { Fault, type Listing, nameOf, ProblemActions, ProblemSummary, Recheck } from '../parts/problem.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Shared, Text, Url } from '../parts/text.tsx';

const NARROWING = ['type', 'owner', 'section', 'age', 'state', 'page', 'q'];

function Filters({ facets, origin }: { facets: Facets; origin: string }): JSX.Element {
  const [{ rules, owner: self }, query] = [useSession(), currentQuery()];
  const count = (facet: keyof Facets, value: string): number => facets[facet].find(([one]) => one === value)?.[1] ?? 0;
  const named = (facet: keyof Facets, choices: [string, string][]): Choice[] =>
    choices
      .map(([value, label]): Choice => [value, label, count(facet, value)])
      .filter(([value, , found]) => found || value === query[facet]);
  const titles = (isAdvice?: true): [string, string][] =>
    rules.flatMap((rule) => (rule.isAdvice === isAdvice ? [[rule.id, rule.title]] : []));
  const types = named('type', [...titles(), ['advice', 'All advice'], ...titles(true)]);
  const owners = facets.owner.map(([name, found]): Choice => [name, name === '/' ? 'No owner' : name, found]);
  const sections = facets.section.map(([url, found]): Choice => [url, shortUrl(url, origin), found]);
  const ages = named('age', [
    ['new', 'New'],
    ['known', 'Known'],
  ]);
  const states = named('state', [
    ['accepted', 'Accepted'],
    ['fixed', 'Fixed since the run'],
  ]);
  return (
    <div class="filters">
      <TextFilter label="Find a link or a page" />
      <Filter
        name="type"
        label="Type"
        choices={[['', 'Problems', count('type', '')], ...types, ['all', 'Everything']]}
      />
      {!self && (query.owner || owners.some(([name]) => name !== '/')) && (
        <Filter name="owner" label="Owner" choices={[['', 'All'], ...owners]} />
      )}
      {(query.section || sections.length > 0) && (
        <Filter name="section" label="Section" choices={[['', 'All'], ...sections]} />
      )}
      {(query.age || count('age', 'new') > 0) && <Filter name="age" label="Age" choices={[['', 'All'], ...ages]} />}
      {(query.state || states.length > 0) && (
        <Filter name="state" label="Show" choices={[['', 'Open', count('state', 'open')], ...states, ['all', 'All']]} />
      )}
    </div>
  );
}

export function ProblemRows({ problems, listing }: { problems: ListedProblem[]; listing: Listing }): JSX.Element {
  const [{ owner: self }, ruleOf] = [useSession(), useRules()];
  const { owner, section, run } = currentQuery();
  return (
    <Table
      label="Problems"
      headings={[
        ['Link', 'main'],
        ['Problem', 'label'],
        ['Actions', 'acts'],
      ]}
    >
      {problems.map((problem) => {
        const { type, url, places, pages, owners } = problem;
        return (
          <tr key={`${type} ${url}`}>
            <td class="main">
              <ProblemSummary problem={problem} listing={listing} />
              <p class="marks">
                {places > 1 && (
                  <a href={sitePath(listing.site, 'problem', { type, url, owner, section, run })}>
                    {counted(places, 'place')} on {counted(pages, 'page')}
                  </a>
                )}
                {!self &&
                  owners.slice(0, 4).map((name) => (
                    <span key={name} class="badge">
                      <Text of={name} />
                    </span>
                  ))}
                {owners.length > 4 && <span class="badge">+{owners.length - 4}</span>}
              </p>
            </td>
            <td class="label">
              <Fault problem={problem} listing={listing} />
            </td>
            <td class="acts">{!ruleOf(type).isAdvice && <ProblemActions problem={problem} listing={listing} />}</td>
          </tr>
        );
      })}
    </Table>
  );
}

function PageRows({ pages, listing: { site, origin, run } }: { pages: ListedPage[]; listing: Listing }): JSX.Element {
  const [{ owner: self }, ruleOf] = [useSession(), useRules()];
  return (
    <Table
      label="Pages to edit"
      headings={[
        ['Page', 'main'],
        ['Problems', 'number'],
        ['Actions', 'acts'],
      ]}
    >
      {pages.map(({ page, owner, total, problems }) => (
        <tr key={page}>
          <td class="main">
            <p class="target">
              <Url url={page} origin={origin} />{' '}
              {owner && !self && (
                <span class="badge">
                  <Text of={owner} />
                </span>
              )}
            </p>
            <ul class="edits">
              {problems.map((problem, index) => {
                const [rule, { place, url, fix }] = [ruleOf(problem.type), problem];
                return (
                  <li key={index}>
                    {place.line > 0 && <Shared of={renderPosition(place)} />}
                    <span>
                      <Shared of={renderLinkText(place, { ...rule, name: '', file: null })} />{' '}
                      <Url url={url} origin={origin} />
                      <span class="fault">{rule.showsReasons ? faultName(problem) : nameOf(rule)}</span>
                      {fix && (
                        <span class="fix">
                          <b>Likely fix</b> <Url url={fix} origin={origin} />
                        </span>
                      )}
                      {place.template && <span class="fix">In the template</span>}
                    </span>
                  </li>
                );
              })}
            </ul>
            <p class="marks">
              <a href={narrowedTo({ by: null, page })}>
                {total > problems.length ? `All ${grouped(total)} problems` : 'Show by link'}
              </a>
              {!self && <a href={sitePath(site, 'page', { url: page, run })}>Links and edits</a>}
            </p>
          </td>
          <td class="number" data-title="Problems">
            {grouped(total)}
          </td>
          <td class="acts">
            {!run && problems.some(({ type }) => ruleOf(type).canRecheck) && (
              <Recheck site={site} page={page} about={shortUrl(page, origin)} />
            )}
          </td>
        </tr>
      ))}
    </Table>
  );
}

/** `version` changes when the site has a new report. */
export function Problems({ site, version }: { site: string; version?: string }): JSX.Element {
  const [{ owner: self }, query, ruleOf] = [useSession(), currentQuery(), useRules()];
  const answer = useAnswer<ProblemList>(sitePath(site, 'problems', query), { version, every: () => 30_000 });
  const isNarrowed = NARROWING.some((name) => query[name]);
  const way = (by: string | null, label: string): JSX.Element => (
    <a href={narrowedTo({ by })} aria-current={(query.by ?? null) === by}>
      {label}
    </a>
  );
  const { counts, startedAt } = answer.data ?? {};
  const noun =
    query.type === 'advice' || ruleOf(query.type ?? '')?.isAdvice
      ? (['piece of advice', 'pieces of advice'] as const)
      : (['problem', 'problems'] as const);
  const lead = counts && startedAt && (
    <span role="status">
      {counted(counts.problems, noun[0], noun[1])}
      {inPlaces(counts.problems, counts.places)}, as of {moment(startedAt)}. {ruleOf(query.type ?? '')?.lead}
    </span>
  );
  return (
    <>
      <Title
        lead={lead}
        actions={
          <div class="ways">
            {way(null, 'By link')}
            {way('page', 'By page')}
          </div>
        }
      >
        {self ? (
          <span>
            Problems for <Text of={self} />
          </span>
        ) : (
          'Problems'
        )}
      </Title>
      {answer.data?.whyPartial && (
        <p class="notice">
          <b>This run did not see the whole site, so there may be more.</b> {answer.data.whyPartial}
        </p>
      )}
      <Loaded answer={answer}>
        {({ origin, startedAt, facets, problems, pages, total }) => {
          const listing = { site, origin, startedAt, run: query.run, owner: query.owner };
          return (
            <div class="card list">
              <Filters facets={facets} origin={origin} />
              {query.page && (
                <p class="within">
                  Only on <Url url={query.page} origin={origin} />{' '}
                  <a href={narrowedTo({ page: null })}>Show all pages</a>
                </p>
              )}
              {problems.length > 0 && <ProblemRows problems={problems} listing={listing} />}
              {pages.length > 0 && <PageRows pages={pages} listing={listing} />}
              {total === 0 && isNarrowed && (
                <Empty title="Nothing matches">
                  <a href={sitePath(site, 'problems', { run: query.run, by: query.by })}>Show all open problems</a>
                </Empty>
              )}
              {total === 0 && !isNarrowed && (
                <Empty title={answer.data?.whyPartial ? 'Nothing was found' : 'Nothing to fix'}>
                  No problem is open on the pages that this run read.
                </Empty>
              )}
              <Pager shown={problems.length + pages.length} total={total} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
