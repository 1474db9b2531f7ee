import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { ACCOUNT, forMembers, membersSite, SESSION } from '../support/members-site.ts';
import { anchors, range } from '../support/site.ts';
import { ownSchedule } from './scheduling.ts';
import { deployed, ended, start } from './stack.ts';

describe.skipIf(!deployed)('a log-in by form on a stack', () => {
  const LOGIN = { login: '/login', ...ACCOUNT };
  const paths = range(40, (index) => `/p${index}`);
  const pages = Object.fromEntries(paths.map((path) => [path, forMembers(`The page ${path} of ${SESSION}`)]));
  const siteOf = () => membersSite({ ...pages, '/rota': forMembers(anchors(...paths)) }, { host: deployed.siteHost });

  test('is sent once, and serves every worker', async () => {
    const site = await siteOf();
    const out = join(scratchFolder(), 'out');
    const env = { SITECENSUS_USER: ACCOUNT.user, SITECENSUS_PASSWORD: ACCOUNT.password };
    const flags = ['--login=/login', '--expect=Welcome back', '--concurrency=64', `--remote=${deployed.open.apiUrl}`];
    const { code, stderr } = await runCommand(['crawl', site.origin, ...flags, '--out', out], { env });
    expect([code, site.posts().length], stderr).toEqual([0, 1]);
    const { report, text, warc } = readFolder(out, site.origin);
    expect(report).toMatchObject({ loggedIn: true, kinds: { html: 42 } });
    expect(text('report.json') + text('urls.jsonl') + warc()).not.toMatch(RegExp(`plum|${SESSION}`));
  });

  test('that is refused fails the crawl', async () => {
    const site = await siteOf();
    const { state, error } = await ended(await start(site, { ...LOGIN, password: 'wrong-one-88' }));
    expect([state, error, site.posts().length]).toEqual(['failed', expect.stringContaining('Cannot log in'), 1]);
  });

  test('is kept by a schedule, which does not show it, and sent at each run', async () => {
    const site = await siteOf();
    const schedule = ownSchedule();
    const { body } = await schedule.put({ urls: [site.origin], ...LOGIN });
    expect([body.loggedIn, body.settings]).toEqual([true, { urls: [`${site.origin}/`], login: '/login' }]);
    const { summary } = await schedule.run();
    expect([summary.kinds.html, site.posts().length]).toEqual([42, 1]);
  });
});
