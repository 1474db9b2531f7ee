import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Network } from '../../../shared/fetch/network.ts';
import { check, resume } from '../../../shared/index.ts';
import { parseSettings } from '../../../shared/settings/settings.ts';
import { memoryVault } from '../../../shared/worker/cookies.ts';
import { staysPrivate } from '../../../shared/worker/log-in/password-guard.ts';
import { TaskRunner } from '../../../shared/worker/task-runner.ts';
import { memoryCloud } from '../../simulation/cloud.ts';
import { census } from '../../support/census.ts';
import { fakeClock } from '../../support/clock.ts';
import { readFolder, runCommand, scratchFolder } from '../../support/command.ts';
import {
  ACCOUNT,
  bodyOf,
  FIELDS,
  formPage,
  isMember,
  LET_IN,
  membersSite,
  SESSION,
} from '../../support/members-site.ts';
import { anchors, answer, movedTo, serve, typed } from '../../support/site.ts';

const LOGIN = { login: '/login', ...ACCOUNT };
const failureOf = (site, settings = {}) =>
  census(site, { ...LOGIN, ...settings }).then(
    () => 'logged in',
    ({ message }) => message.replaceAll(site.origin, ''),
  );

describe('a log-in by form', () => {
  test('shows what members see, follows no action, and writes no secret', async () => {
    const site = await membersSite();
    const { report, folder, warc } = await census(site, { ...LOGIN, expect: 'welcome  back' });
    expect(report).toMatchObject({ complete: true, loggedIn: true, counts: { dead: 1, unsure: 0 } });
    expect([site.sent.length, site.requestsFor('/logout'), report.settings.user]).toEqual([1, [], undefined]);
    expect(site.posts()[0].headers).toMatchObject({ origin: site.origin, referer: `${site.origin}/login` });
    const files = readdirSync(folder).filter((name) => name !== 'pages');
    expect(warc() + files.map((name) => readFileSync(join(folder, name)))).not.toMatch(RegExp(`plum|${SESSION}`));
  });

  test.each([
    ['its form', formPage(), 'showed its form again'],
    ['a redirect to its form', movedTo('/login', 302, { 'set-cookie': 'flash=wrong' }), 'showed its form again'],
    ['a 401', answer(401), 'status 401'],
    ['a 500', answer(500), 'status 500'],
    ['a 406', answer(406), 'The connection was closed'],
    ['a message', 'Wrong password.', 'its answer says so'],
    ['the public home page', movedTo('/', 303), 'Nothing shows'],
    ['that page and a new cookie', movedTo('/', 303, { 'set-cookie': 'pre=2' }), 'Nothing shows'],
    ['a second factor', '<form><input name=c autocomplete=one-time-code></form>', 'one-time code'],
  ])('is tried once, and is no public audit, where the site answers with %s', async (_, refusal, why) => {
    const site = await membersSite({}, { refusal });
    const message = await failureOf(site, { password: 'wrong-one-88' });
    expect([message, site.posts().length]).toEqual([expect.stringContaining(why), 1]);
    expect(message).toMatch(/^Cannot log in at \/login\. .* The password is not tried again\.$/);
  });

  test('is not repeated where the connection is lost', async () => {
    const site = await membersSite({ '/session': (request) => void request.socket.destroy() });
    expect([await failureOf(site), site.posts().length]).toEqual([expect.stringContaining('not tried again'), 1]);
  });

  test('is believed where the site keeps its cookie, and shows more', async () => {
    let isIn = false;
    const site = await membersSite({
      '/': ({ headers }) => (isIn && headers.cookie ? 'Rota' : 'News'),
      '/session': () => {
        isIn = true;
        return movedTo('/', 303);
      },
    });
    expect(await failureOf(site)).toBe('logged in');
  });

  test("opens none of WordPress's admin screens, unless the crawl starts there", async () => {
    const paths = ['/wp-admin/', '/wp-admin/users.php', '/wp-admin/post-new.php', '/wp-admin/admin-ajax.php'];
    const site = await membersSite({
      '/session': movedTo('/wp-admin/', 302, { 'set-cookie': `sid=${SESSION}` }),
      ...Object.fromEntries(['/', ...paths].map((path) => [path, `${path} ${anchors(...paths)}`])),
    });
    const askedFrom = async (path) => {
      await census(site, LOGIN, { path });
      return paths.map((one) => site.requestsFor(one).length > 0);
    };
    expect(await askedFrom('/')).toEqual([false, false, false, true]);
    expect(await askedFrom('/wp-admin/')).toEqual([true, true, false, true]);
  });

  test('asks for the user first where the site does', async () => {
    const site = await membersSite({
      '/login': '<form method=post action=/who><input name=log autocomplete=username></form>',
      '/who': async (request) => ((await bodyOf(request)) === 'log=ann' ? formPage() : answer(400)),
    });
    expect([await failureOf(site), site.sent.length]).toEqual(['logged in', 1]);
  });

  test.each([
    ['windows-1252', '', /^token=t1&log=ann&pwd=plum\+tree%2677%E9$/],
    ['windows-1252', 'accept-charset=UTF-8', /%C3%A9$/],
    ['utf-8', 'enctype=multipart/form-data', /name="pwd"\r\n\r\nplum tree&77é\r\n/],
  ])('is encoded as a page in %s with "%s" asks', async (charset, attribute, wanted) => {
    const site = await membersSite({
      '/login': typed(`text/html; charset=${charset}`, `<form method=POST action=session ${attribute}>${FIELDS}`),
      '/session': async (request) => (wanted.test(await bodyOf(request)) ? LET_IN : answer(400)),
    });
    expect(await failureOf(site)).toBe('logged in');
  });

  test("lets a list's rows be checked", async () => {
    const site = await membersSite();
    const options = { out: scratchFolder(), clock: fakeClock() };
    const { report } = await check([`${site.origin}/rota`], { ...LOGIN, expect: 'unused' }, options);
    expect([report.complete, isMember(site.requestsFor('/rota')[0])]).toEqual([true, true]);
  });
});

describe('the password', () => {
  test.each([
    ['goes to another site', (other) => formPage(`<form method=post action=${other}/in>${FIELDS}`), 'not its own site'],
    [
      'has a base there',
      (other) => formPage(`<base href=${other}><form method=post action=in>${FIELDS}`),
      'not its own',
    ],
    [
      'has a button that does',
      (other) => formPage(`<form method=post>${FIELDS}<button formaction=${other}>`),
      'not its own',
    ],
    ['is on another site', (other) => movedTo(`${other}/login`, 302), 'leads to another site'],
    ['is sent by GET', () => formPage(`<form>${FIELDS}`), 'not sent by POST'],
    ['is missing', () => 'Hello', 'no log-in form'],
    ['is on a missing page', () => answer(404), 'status 404'],
  ])('is not sent if the form %s', async (_, pageAt, why) => {
    const other = await membersSite();
    const site = await membersSite({ '/login': pageAt(other.origin) });
    expect(await failureOf(site)).toMatch(RegExp(`${why}.* The password was not sent\\.$`));
    expect([site.posts(), other.posts()]).toEqual([[], []]);
  });

  test("follows a 307 within the form's site, and no further", async () => {
    const other = await membersSite();
    const site = await membersSite({ '/login': formPage(`<form method=post action=/old>${FIELDS}`) });
    site.pages['/old'] = movedTo('/session', 307);
    expect(await failureOf(site)).toBe('logged in');
    site.pages['/old'] = movedTo(`${other.origin}/session`, 307);
    expect([await failureOf(site), other.log]).toEqual([expect.stringContaining('not its own site'), []]);
  });

  test('goes in clear only where every host on its way is private', () => {
    const ways = [[['127.0.0.1', '::1']], [['10.1.2.3']], [['8.8.8.8']], [['10.1.2.3', '2606:4700::1']], [[]]];
    expect([...ways, [['10.1.2.3'], ['8.8.8.8']]].map(staysPrivate)).toEqual([true, true, false, false, false, false]);
  });

  test.each([
    ['plum tree&77é', null],
    ['wrong-one-88', expect.stringContaining('showed its form again')],
  ])('%s is sent once by processes that log in together or later', async (password, outcome) => {
    const site = await membersSite();
    const { settings, secrets } = parseSettings({ urls: [site.origin], ...LOGIN, password });
    const spec = { id: 'x', startedAt: '', settings, loggedIn: true, allowedRanges: ['127.0.0.0/8'] };
    const [backend, vault] = [{ ...memoryCloud(), clock: fakeClock(), tuning: { partSize: 1 } }, memoryVault()];
    const logIn = () => {
      const transport = new Network(spec);
      return new TaskRunner({ backend, spec, secrets, transport, vault }).logIn().finally(() => transport.close());
    };
    const outcomes = [...(await Promise.all([logIn(), logIn(), logIn()])), await logIn()];
    // A process that was killed has left no outcome.
    vault.read = async () => null;
    expect([outcomes, await logIn()]).toEqual([Array(4).fill(outcome), expect.stringContaining('was cut off')]);
    expect(site.posts()).toHaveLength(1);
  });

  test('is needed again by resume, and a wrong one loses nothing', async () => {
    const [site, cancelling, out] = [await membersSite(), new AbortController(), join(scratchFolder(), 'out')];
    site.pages['/gone'] = () => void cancelling.abort();
    await census(site, LOGIN, { out, signal: cancelling.signal });
    delete site.pages['/gone'];
    const goOn = (account) => resume(out, { ...account, clock: fakeClock() });
    await expect(goOn({})).rejects.toThrow('SITECENSUS_PASSWORD again');
    await expect(goOn({ ...ACCOUNT, password: 'wrong-one-88' })).rejects.toThrow('Cannot log in');
    expect((await goOn(ACCOUNT)).report).toMatchObject({ complete: true, counts: { dead: 1, unsure: 0 } });
    expect([site.posts().length, isMember(site.requestsFor('/gone').at(-1))]).toEqual([3, true]);
  });
});

describe('the settings', () => {
  test.each([
    [{ login: '/login' }, 'needs SITECENSUS_USER'],
    [ACCOUNT, 'must name the page'],
    [{ ...LOGIN, login: 'ftp://example.com/' }, 'must be an http or https URL'],
    [{ ...LOGIN, login: 'https://ann:pw@example.com/' }, 'no password or token'],
    [{ ...LOGIN, login: '/login?token=a1b2c3d4' }, 'no password or token'],
  ])('%j are refused', (given, problem) => {
    expect(() => parseSettings({ urls: ['example.com'], ...given })).toThrow(problem);
  });

  test('come from the environment, over a file, and only with --login', async () => {
    const [site, cwd] = [await membersSite(), scratchFolder()];
    writeFileSync(join(cwd, 'a.yaml'), 'login: /login\nuser: ann\npassword: old');
    const env = { SITECENSUS_USER: '', SITECENSUS_PASSWORD: `${ACCOUNT.password}\n` };
    const run = (out, ...args) => runCommand(['crawl', site.origin, '--out', out, ...args], { cwd, env });
    await Promise.all([run('in', '--config', 'a.yaml'), run('open')]);
    const loggedIn = ['in', 'open'].map((out) => readFolder(join(cwd, out), site.origin).report.loggedIn);
    expect([loggedIn, site.posts().length]).toEqual([[true, false], 1]);
    const { code, stderr } = await run('none', '--password=plum');
    expect([code, stderr.includes('plum'), existsSync(join(cwd, 'none'))]).toEqual([2, false, false]);
    expect(stderr).toContain('SITECENSUS_PASSWORD');
  });
});

test.each([
  ['It’s your <b>ro</b>ta', null],
  ["<script>// it's your rota</script><!-- it's your rota -->", 'unreachable'],
])('--expect looks at what the start page shows: %s', async (html, stoppedBy) => {
  const site = await serve({ '/': html + anchors('/a'), '/a': "It's your rota" });
  const { report } = await census(site, { expect: "it's your rota", render: 'never' });
  expect([report.stoppedBy, report.whyInconclusive?.includes('--expect')]).toEqual([
    stoppedBy,
    stoppedBy ? true : undefined,
  ]);
});
