import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl } from '../../shared/index.ts';
import { chatServer, TOKEN } from '../support/chat.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { anchors, answer, serve } from '../support/site.ts';

test('one cron line is silent until there is news, and a failing webhook changes no verdict', async () => {
  const [site, chat] = [await serve({ '/': anchors('/old') }), await chatServer(() => answer(403))];
  const out = scratchFolder();
  const env = { SITECENSUS_NOTIFY: chat.url, GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: '' };
  const run = () => runCommand(['crawl', site.origin, '--out', out, '--quiet'], { env });
  const firstWords = expect.stringMatching(/^sitecensus: this run found problems, .*report\.html\n$/);
  expect(await run()).toEqual({ code: 1, stdout: '', stderr: firstWords });
  expect([await run(), chat.heard]).toEqual([{ code: 1, stdout: '', stderr: '' }, []]);

  site.pages['/'] = anchors('/old', '/broken');
  const { code, stdout, stderr } = await run();
  expect(stdout).toContain(`1 newly dead link:\n  ${site.origin}/broken\n    404 Not found, on ${site.origin}/\n`);
  expect([code, stderr]).toEqual([1, 'sitecensus: The news did not reach the webhook: it answered 403.\n']);
  const files = readdirSync(out, { recursive: true }).filter((name) => name.includes('.'));
  expect(stdout + files.map((name) => readFileSync(join(out, name))).join()).not.toContain(TOKEN);
});

test.each([[[]], [['--quiet', '--json']]])('news that a webhook refused is printed, with %j', async (flags) => {
  const [site, chat] = [await serve({ '/': 'home' }), await chatServer(() => answer(403))];
  const out = scratchFolder();
  const settings = { urls: [site.origin], words: ['casino'] };
  await crawl(settings, { out });
  site.pages['/'] = 'casino';
  const given = ['--word', 'casino', '--out', out, '--notify', chat.url, ...flags];
  const { stderr } = await runCommand(['crawl', site.origin, ...given]);
  expect(stderr).toMatch(/it answered 403\.\nNews of .*1 word seen for the first time:\n {2}casino\n/s);
});

test('resume tells the news, and the unfinished run holds no webhook', async () => {
  const [site, chat] = [await serve({ '/': 'home' }), await chatServer()];
  const out = scratchFolder();
  await crawl({ urls: [site.origin] }, { out });
  site.pages['/'] = anchors('/broken');
  await crawl({ urls: [site.origin], notify: chat.url }, { out, signal: AbortSignal.abort() });
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))).join()).not.toContain(TOKEN);
  expect((await runCommand(['resume', out, '--quiet', '--notify', chat.url])).stdout).toMatch(/^News of /);
  expect(chat.heard).toEqual([{ text: expect.stringContaining('/broken') }]);
});

test('check takes both from a settings file, and a list that is gone is news', async () => {
  const [site, chat, cwd] = [await serve({ '/a': 'a' }), await chatServer(), scratchFolder()];
  writeFileSync(join(cwd, 'list.txt'), `${site.origin}/a\n`);
  writeFileSync(join(cwd, 'audit.yaml'), `quiet: yes\nnotify: ${chat.url}\n`);
  const run = (list) => runCommand(['check', list, '--config', 'audit.yaml'], { cwd });
  expect(await run('list.txt')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect((await run('gone.txt')).code).toBe(2);
  expect(chat.heard).toEqual([{ text: expect.stringMatching(/`gone.txt`\n\nThe audit failed/) }]);
});

test.each([[['--notify', `chat/${TOKEN}`]], [['--out', '--notify', `http://chat.invalid/${TOKEN}`]]])(
  'a slip such as %j is refused without the secret',
  async (flags) => {
    const { code, stderr } = await runCommand(['crawl', (await serve()).origin, ...flags]);
    expect([code, stderr.includes('--notify'), stderr.includes(TOKEN)]).toEqual([2, true, false]);
  },
);
