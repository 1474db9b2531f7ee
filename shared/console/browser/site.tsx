import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { grouped, moment } from '../../report/wording.ts';
import type { Overview as Facts } from '../jobs/run-overview.ts';
import type { SiteDetail } from '../routes/site-routes.ts';
import { currentQuery, narrowedTo, sitePath } from './address.ts';
import { useAnswer } from './api.ts';
import { type SiteProps, useSession, useTitle } from './context.ts';
import { isRunning } from './parts/runs.tsx';
import { Empty, Loaded, Title } from './parts/states.tsx';
import { Accepted } from './screens/accepted.tsx';
import { Changes } from './screens/changes.tsx';
import { Documents } from './screens/documents.tsx';
import { Exports } from './screens/exports.tsx';
import { Overview } from './screens/overview.tsx';
import { Owners } from './screens/owners.tsx';
import { Page } from './screens/page.tsx';
import { ProblemPlaces } from './screens/problem-places.tsx';
import { Problems } from './screens/problems.tsx';
import { Runs } from './screens/runs.tsx';
import { Search } from './screens/search.tsx';
import { Settings } from './screens/settings.tsx';

interface Screen {
  title: string;
  View(props: SiteProps): JSX.Element;
  /** It shows one run's report. */
  isOfRun?: true;
}

/** By the last part of their addresses. */
const SCREENS: Record<string, Screen> = {
  '': { title: 'Overview', View: Overview },
  problems: {
    title: 'Problems',
    isOfRun: true,
    View: ({ site }) => <Problems site={site.name} version={site.current?.id} />,
  },
  problem: {
    title: 'Problem',
    isOfRun: true,
    View: ({ site }) => <ProblemPlaces site={site.name} version={site.current?.id} />,
  },
  accepted: { title: 'Accepted', View: Accepted },
  search: { title: 'Search', isOfRun: true, View: Search },
  page: { title: 'Page details', isOfRun: true, View: Page },
  documents: { title: 'Documents', isOfRun: true, View: Documents },
  exports: { title: 'Exports', isOfRun: true, View: Exports },
  runs: { title: 'Runs', View: Runs },
  changes: { title: 'Changes', View: Changes },
  owners: { title: 'Owners', View: Owners },
  settings: { title: 'Settings', View: Settings },
};

const MENU = [
  ['', 'problems', 'accepted'],
  ['search', 'page', 'documents', 'exports'],
  ['runs', 'changes'],
  ['owners', 'settings'],
];

function Menu({
  name,
  screen,
  run,
  site,
  facts,
}: {
  name: string;
  screen: string;
  run?: string;
  site?: SiteDetail;
  facts?: Facts;
}): JSX.Element {
  const open = useSession().rules.reduce(
    (sum, { id, isForEditors }) => sum + ((isForEditors && facts?.byRule[id]) || 0),
    0,
  );
  const counts: Record<string, number | undefined> = {
    problems: open,
    accepted: site?.accept.length,
    runs: site?.runs.length,
  };
  // On a phone the menu is a strip that scrolls.
  useEffect(
    () =>
      void document.querySelector('nav [aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
    [screen],
  );
  const link = (key: string): JSX.Element => (
    <a
      key={key}
      href={sitePath(name, key, { run: SCREENS[key]?.isOfRun || key === '' ? run : null })}
      aria-current={key === screen || key === `${screen}s`}
    >
      {SCREENS[key]?.title}{' '}
      {key === 'runs' && isRunning(site?.last) ? (
        <span class="count plain">running</span>
      ) : (
        !!counts[key] && <span class={`count ${key === 'problems' ? facts?.tone : ''}`}>{grouped(counts[key])}</span>
      )}
    </a>
  );
  return (
    <nav aria-label="This site">
      {MENU.map((group) => (
        <div key={group[0]}>{group.map(link)}</div>
      ))}
    </nav>
  );
}

export function Site({ name, screen }: { name: string; screen: string }): JSX.Element {
  const answer = useAnswer<SiteDetail>(sitePath(name), { every: (data) => (isRunning(data?.last) ? 700 : 10_000) });
  const current = answer.data?.current;
  const asked = currentQuery().run;
  const run = asked === current?.id ? undefined : asked;
  const overview = useAnswer<Facts>(current ? sitePath(name, 'overview', { run }) : null, { version: current?.id });
  const {
    title = 'No such screen',
    View,
    isOfRun,
  }: Partial<Screen> = Object.hasOwn(SCREENS, screen) ? (SCREENS[screen] as Screen) : {};
  useTitle(title, name);

  function content(site: SiteDetail): JSX.Element {
    if (!View) return <Title lead={<a href={sitePath(name)}>Go to the overview</a>}>{title}</Title>;
    if (isOfRun && !current) {
      return (
        <>
          <Title>{title}</Title>
          <div class="card">
            <Empty title="There is no report yet">
              <a href={sitePath(name)}>{isRunning(site.last) ? 'Watch the run' : 'Run the site'}</a>
            </Empty>
          </div>
        </>
      );
    }
    const shown = site.runs.find(({ id }) => id === run);
    return (
      <>
        {run && (
          <p class="notice other-run">
            {shown && <>This is the run of {moment(shown.startedAt)}. </>}
            <a href={narrowedTo({ run: null, from: null })}>Go to the current report</a>
          </p>
        )}
        <View site={site} run={run} overview={overview} />
      </>
    );
  }
  if (answer.failure?.status === 404)
    return (
      <div class="frame alone">
        <main id="main" tabIndex={-1}>
          <Title lead={<a href="/">See all sites</a>}>There is no such site</Title>
        </main>
      </div>
    );
  return (
    <div class="frame">
      <Menu name={name} screen={screen} run={run} site={answer.data} facts={overview.data} />
      <main id="main" tabIndex={-1}>
        <Loaded answer={answer} doing="Opening the site">
          {content}
        </Loaded>
      </main>
    </div>
  );
}
