import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskStore } from '../../../shared/local/disk-store.ts';
import { systemClock } from '../../../shared/model/clock.ts';
import { tellStackNews } from '../../../shared/service/stack-news.ts';
import { webhookKey } from '../../../shared/service/store-layout.ts';
import { census } from '../../support/census.ts';
import { chatServer, TOKEN } from '../../support/chat.ts';
import { runCommand, scratchFolder } from '../../support/command.ts';
import { anchors, answer, serve } from '../../support/site.ts';

const untoldIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /untold-news.*json$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'));

test.each([[[]], [['--out', 'out']]])(
  'news that a webhook refused is sent by the next run, once (%j)',
  async (args) => {
    const cwd = scratchFolder();
    const site = await serve({ '/': 'Home' });
    const [broken, chat] = [await chatServer(() => answer(500)), await chatServer()];
    const run = ({ url }) => runCommand(['crawl', site.origin, '--notify', url, ...args], { cwd });
    await run(broken);
    site.pages['/'] = anchors('/gone');
    expect((await run(broken)).stderr).toContain('did not reach the webhook');
    expect((await run(broken)).stderr).toContain('did not reach the webhook');
    expect(untoldIn(cwd)).toEqual([expect.not.stringContaining(TOKEN)]);

    site.pages['/'] += anchors('/typo');
    await run(chat);
    await run(chat);
    expect(chat.heard.map(({ text }) => text)).toEqual([
      expect.stringMatching(/\/gone.*Delayed since/s),
      expect.stringContaining('/typo'),
    ]);
    expect([untoldIn(cwd), existsSync(join(cwd, 'out/untold-news'))]).toEqual([[], false]);
  },
);

test("a schedule's next run sends it too, though it has no news of its own", async () => {
  const chat = await chatServer((count) => (count === 1 ? answer(500) : 'ok'));
  const store = Object.assign(new DiskStore(scratchFolder()), { addressOf: String });
  const notices = [];
  const cloud = {
    store,
    clock: systemClock,
    deployment: { allowedRanges: ['127.0.0.0/8'], ceilings: {} },
    secretBox: { open: async () => chat.url },
    notices: { publish: async (notice) => notices.push(notice) },
    log: { warn() {} },
    addMetric() {},
  };
  const { report } = await census(await serve({ '/': 'Home' }));
  const end = async (id, ending, schedule = 'weekly') => {
    await store.write(webhookKey(id), Buffer.from('sealed'));
    return tellStackNews(
      cloud,
      { id, schedule, url: 'https://a.example/', startedAt: report.startedAt, ...ending },
      report,
    );
  };
  expect(await end('first', { state: 'failed', error: 'No answer.' })).toContain('answered 500');
  await end('other', { state: 'done' }, 'daily');
  expect(chat.heard).toHaveLength(1);
  for (const id of ['second', 'third']) expect(await end(id, { state: 'done' })).toBeUndefined();
  expect([chat.heard.length, chat.heard[1].text, notices.length]).toEqual([
    2,
    expect.stringContaining('No answer.'),
    1,
  ]);
});
