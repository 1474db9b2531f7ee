import { type ComponentChildren, type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../routes/routes.ts';
import { currentScreen, followLinks, sitePath } from './address.ts';
import { takeToken, useAnswer, useHappening } from './api.ts';
import { SessionContext, useTitle } from './context.ts';
import { Notices } from './parts/notices.tsx';
import { Loaded } from './parts/states.tsx';
import { ProblemPlaces } from './screens/problem-places.tsx';
import { Problems } from './screens/problems.tsx';
import { Sites } from './screens/sites.tsx';
import { Site } from './site.tsx';

/** The theme is the system's until the button is pressed. */
function ThemeButton(): JSX.Element {
  const [chosen, choose] = useState<string | undefined>(localStorage.theme);
  const isDark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  if (chosen) document.querySelector('[name=color-scheme]')?.setAttribute('content', chosen);
  function toggle(): void {
    localStorage.theme = isDark ? 'light' : 'dark';
    choose(localStorage.theme);
  }
  return (
    <button
      id="theme"
      type="button"
      aria-label="Dark theme"
      aria-pressed={isDark}
      title="Light or dark"
      onClick={toggle}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="8" />
        <path d="M12 4a8 8 0 0 1 0 16z" />
      </svg>
    </button>
  );
}

function Header({ session }: { session?: Session }): JSX.Element {
  const site = session?.site ?? (session && currentScreen().site);
  return (
    <header>
      <div>
        <a
          class="brand"
          href={session?.site ? sitePath(session.site, 'problems') : '/'}
          aria-label="sitecensus: to the start"
        >
          <img src="/logo.svg" alt="" width="24" height="24" />
          <span>sitecensus</span>
        </a>
        {site && (
          <p class="crumbs">
            {!session?.site && <a href="/">Sites</a>}
            <b>{site.replace(/_(?=\d+$)/, ':')}</b>
          </p>
        )}
        {session?.isStack && (
          <span class="badge plain" title={session.place}>
            On a stack
          </span>
        )}
        <ThemeButton />
      </div>
    </header>
  );
}

const Alone = ({ children }: { children: ComponentChildren }): JSX.Element => (
  <div class="frame alone">
    <main id="main" tabIndex={-1}>
      {children}
    </main>
  </div>
);

function LockedOut(): JSX.Element {
  useTitle('Not let in');
  return (
    <div class="welcome">
      <h1>This needs a link</h1>
      <p>
        Open the link that <code>sitecensus serve</code> printed when it last started, or the one that you were sent. If
        that no longer works, ask for a new one.
      </p>
    </div>
  );
}

function OwnersView({ site }: { site: string }): JSX.Element {
  useTitle('Your problems', site);
  return (
    <Alone>{currentScreen().screen === 'problem' ? <ProblemPlaces site={site} /> : <Problems site={site} />}</Alone>
  );
}

function App(): JSX.Element {
  const [, setAddress] = useState(location.href);
  const [isLockedOut, setLockedOut] = useState(false);
  const session = useAnswer<Session>('/session', { every: (data) => (data ? 600_000 : 5000) });
  useHappening('lock-out', () => setLockedOut(true));
  useEffect(
    () => addEventListener('popstate', () => (takeToken() ? location.reload() : setAddress(location.href))),
    [],
  );
  const { site, screen } = currentScreen();
  // A new screen takes the keyboard to its start, as a new page would. The menu keeps it.
  useEffect(() => {
    if (history.length > 1 && session.data && !document.activeElement?.closest('nav'))
      document.querySelector('main')?.focus({ preventScroll: true });
  }, [site, screen]);

  function content(): JSX.Element {
    const { data, failure } = session;
    if (isLockedOut || failure?.status === 401)
      return (
        <Alone>
          <LockedOut />
        </Alone>
      );
    if (!data)
      return (
        <Alone>
          <Loaded answer={session} doing="Opening the console">
            {() => null}
          </Loaded>
        </Alone>
      );
    const view = data.site ? (
      <OwnersView site={data.site} />
    ) : site ? (
      <Site key={site} name={site} screen={screen} />
    ) : (
      <Alone>
        <Sites />
      </Alone>
    );
    return <SessionContext.Provider value={data}>{view}</SessionContext.Provider>;
  }
  return (
    <>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <Header session={isLockedOut ? undefined : session.data} />
      {content()}
      <Notices />
    </>
  );
}

takeToken();
followLinks();
addEventListener('keydown', (event) => {
  const box = document.querySelector<HTMLElement>('main [aria-keyshortcuts="/"]');
  if (event.key !== '/' || !box || document.activeElement?.matches('input, textarea, select, dialog *')) return;
  event.preventDefault();
  box.focus();
});
document.body.replaceChildren();
render(<App />, document.body);
