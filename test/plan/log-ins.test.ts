import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, movedTo, range, serve } from '../support/site.ts';

const LOGGED_IN = { headers: { cookie: 's=abcdefgh' }, concurrency: 1, external: false };
const FORM = '<form><input type=password></form>Sign in';
const PAGES = range(20, (n) => `/p${n}`);
const nofollow = (href) => `<a rel="noopener NoFollow" href="${href}">go</a>`;

describe('a logged-in crawl requests no unsafe link', () => {
  test.for(['breadth', 'depth', 'best'])('that another page has as a plain one, in %s order', async (order) => {
    const site = await serve({
      '/': anchors('/a', '/b', '/c', '/x') + nofollow('/x'),
      '/a': anchors('/y', '/z'),
      '/b': `${nofollow('/y')}<a href="/z">Approve</a>`,
      '/c': anchors('/y', '/z'),
    });
    const result = await census(site, { ...LOGGED_IN, order });
    expect(result.having('skipped')).toEqual(['/x', '/y', '/z']);
    expect(result.report.reasons.skipped).toEqual({ 'unsafe-action': 3 });
    expect(site.log.filter(({ path }) => /^\/[xyz]$/.test(path))).toEqual([]);
  });

  test('by way of a redirect, and still passes a cookie check', async () => {
    const cookie = { 'set-cookie': 'seen=1' };
    const site = await serve({
      '/': anchors('/r1', '/r2', '/r3', '/r4', '/gate') + nofollow('/x'),
      '/r1': movedTo('/x'),
      '/r2': movedTo('/x', 302, cookie),
      '/r3': movedTo('/post?do=edit'),
      '/r4': movedTo('/post?do=edit', 302, cookie),
      '/gate': movedTo('/inner', 302, cookie),
      '/inner': ({ headers }) => (headers.cookie.includes('seen=1') ? 'x' : answer(403)),
    });
    expect((await census(site, LOGGED_IN)).having('ok')).toEqual(['/', '/inner']);
    expect(site.log.filter(({ path }) => /^\/(x|post)/.test(path))).toEqual([]);
  });
});

test('a logged-in crawl checks a plain file, though its link is nofollow', async () => {
  const actions = ['/files/a.pdf?v=2', '/files/delete/a.pdf', '/tasks/5/done.json'];
  const site = await serve({ '/': ['/files/a.pdf', ...actions].map(nofollow).join('') });
  const result = await census(site, LOGGED_IN);
  expect([result.dead, result.having('skipped')]).toEqual([['/files/a.pdf'], actions]);
});

async function audit(site) {
  const result = await census(site, LOGGED_IN);
  return {
    endedLoggedOut: /The log-in ran out/.test(result.report.whyInconclusive),
    loggedOut: result.having('unsure').filter((path) => result.row(path).reason === 'logged-out'),
    dead: result.dead,
    repeats: site.log.length - new Set(site.log.map(({ path }) => path)).size,
  };
}

/** Its log-in runs out when `last` is requested. */
function expiringSite(last, turnAway, more = {}) {
  let isOut = false;
  const page = (request) => {
    isOut ||= request.url === last;
    if (isOut) return turnAway(request);
    if (request.url === '/') return anchors(...PAGES.map((path) => `${path}#top2`));
    return PAGES.includes(request.url) ? '<p id=top2>text' : answer(404);
  };
  return serve({ '*': page, '/robots.txt': answer(404), '/login': FORM, '/door': FORM, ...more });
}

const WALLS = {
  'a redirect to the form': () => movedTo('/login', 302),
  'a redirect to a form with an odd name': () => movedTo('/door', 302),
  'a redirect to a sign-on host': () => movedTo('http://127.0.0.2:1/oauth2/authorize', 302),
  'the form in place': () => FORM,
};

describe.for(Object.keys(WALLS))('a log-in that runs out, with %s', (wall) => {
  test.for([5, 19])('at page %i', async (last) => {
    const site = await expiringSite(`/p${last}`, WALLS[wall]);
    expect(await audit(site)).toMatchObject({ endedLoggedOut: true, loggedOut: PAGES.slice(last).sort(), dead: [] });
  });

  test('behind an open start page', async () => {
    const site = await expiringSite('/p19', WALLS[wall], { '/': anchors(...PAGES) });
    expect(await audit(site)).toMatchObject({ endedLoggedOut: true, loggedOut: ['/p19'] });
  });
});

test.for(['/login', '/door'])('a log-in that never held, with a redirect to %s', async (form) => {
  const site = await expiringSite('/', () => movedTo(form, 302));
  expect(await audit(site)).toMatchObject({ endedLoggedOut: true, loggedOut: ['/'] });
});

test('a start page that is the form is no audit, unless the site is open behind it', async () => {
  await expect(audit(await expiringSite('/', () => FORM))).rejects.toThrow('The log-in ran out');
  const open = await serve({ '/': FORM + anchors(...PAGES), '*': 'x' });
  expect(await audit(open)).toMatchObject({ endedLoggedOut: false, loggedOut: [], repeats: 0 });
});

test('one page that wants more rights does not end the log-in', async () => {
  const site = await serve({
    '/': anchors('/a', '/admin'),
    '/a': 'x',
    '/admin': movedTo('/login', 302),
    '/login': FORM,
  });
  expect(await audit(site)).toMatchObject({ endedLoggedOut: false, loggedOut: ['/admin'], repeats: 2 });
});

test('a healthy site with password fields costs no more requests', async () => {
  const site = await serve({
    '/': movedTo('/signin?next=home', 302),
    '/signin?next=home': movedTo('/home', 302),
    '/home': anchors('/login', '/account/password', '/old'),
    '/login': movedTo('/login/'),
    '/login/': FORM,
    '/account/password': `${FORM} anew`,
    '/old': movedTo('/docs/login'),
    '/docs/login': 'How it works',
  });
  expect(await audit(site)).toEqual({ endedLoggedOut: false, loggedOut: [], dead: [], repeats: 0 });
});

test('without a log-in, a redirect to the form is a redirect', async () => {
  const site = await serve({ '/': anchors('/admin'), '/admin': movedTo('/login', 302), '/login': FORM });
  expect((await census(site)).row('/admin').outcome).toBe('redirect');
});

test.for([
  [['/menu', '/hours'], false],
  [['/forgot', '/privacy', '/terms', '/help'], true],
])('a short start page with a password field, which links to %j: logged out is %s', async ([paths, endedLoggedOut]) => {
  const site = await serve({ '/': FORM + anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, 'x'])) });
  expect(await audit(site)).toMatchObject({ endedLoggedOut });
});
