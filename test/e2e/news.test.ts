import { DeleteItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { describe, expect, test } from 'vitest';
import { KEY } from '../../shared/aws/table-layout.ts';
import { FOR_WEBHOOKS } from '../../shared/service/sealed-secrets.ts';
import { webhookKey } from '../../shared/service/store-layout.ts';
import { recordOf } from '../aws/records.ts';
import { chatServer, TOKEN } from '../support/chat.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, answer } from '../support/site.ts';
import { cloudOfStack, invoke, listenForNotices, logOf, schedulerEntry } from './inside-stack.ts';
import { ownSchedule, SELDOM } from './scheduling.ts';
import { deployed, ended, ownName, runOnStack, serveSite, start } from './stack.ts';

const chatOnHost = (reply = undefined) => chatServer(reply, { host: deployed.siteHost });

describe.skipIf(!deployed)('news on a stack', () => {
  test('goes to the topic and to a webhook whose URL shows nowhere', async () => {
    const site = await serveSite({ '/': `home ${anchors('/old')}` });
    const chat = await chatOnHost();
    const { name, run, show } = ownSchedule();
    const flags = ['--cron', SELDOM, '--word', 'casino', '--notify', chat.url];
    const added = await runOnStack(['schedule', 'add', name, site.origin, ...flags]);
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('to the webhook') });
    const notices = await listenForNotices(name);
    await run(0);
    site.pages['/'] = `casino ${anchors('/old', '/broken')}`;
    const crawl = await run(1);

    const [notice, ...others] = await notices();
    expect([notice.Subject, others]).toEqual([`sitecensus ${name}: 1 newly dead link, and more`, []]);
    expect(notice.Message).toMatch(/\/broken\n.*casino/s);
    expect(chat.heard.map(({ text }) => text.replaceAll('`', ''))).toEqual([notice.Message]);

    const { store, scheduleNotes } = await cloudOfStack();
    const view = await show();
    expect(view).toMatchObject({ notifies: true, loggedIn: false });
    const keys = [...(await store.list(`work/${crawl.id}/`)), ...(await store.list(`crawls/${crawl.id}/`))];
    expect(keys).not.toContain(webhookKey(crawl.id));
    const written = [
      JSON.stringify([crawl, view, await schedulerEntry(name)]),
      Buffer.from((await scheduleNotes.read(name)).sealedWebhook),
      ...(await Promise.all(keys.map((key) => store.read(key)))),
      ...(await Promise.all(['Api', 'Trigger', 'Report'].map((job) => logOf(job)))),
    ];
    expect(written.join()).not.toContain(TOKEN);
  });

  test('is told once by a step that runs again, with the failure of the webhook', async () => {
    const chat = await chatOnHost(() => answer(404));
    const { name } = ownSchedule();
    const notices = await listenForNotices(name);
    const cloud = await cloudOfStack();
    const now = new Date().toISOString();
    const record = recordOf(ownName('closed-twice'), { hosts: [name], schedule: name, startedAt: now, updatedAt: now });
    for (const _ of [1, 2]) {
      // As if the registry had refused the first closing.
      const Key = { [KEY]: { S: `crawl#${record.id}` } };
      await new DynamoDBClient().send(new DeleteItemCommand({ TableName: cloud.deployment.registryTable, Key }));
      expect((await cloud.registry.open(record)).result).toBe('opened');
      await cloud.store.write(webhookKey(record.id), await cloud.secretBox.seal(chat.url, FOR_WEBHOOKS));
      await invoke('Sweeper', JSON.stringify({ crawlId: record.id }));
    }
    const notifyError = 'The news did not reach the webhook: it answered 404.';
    expect(await ended(record.id)).toMatchObject({ state: 'failed', notifyError });
    expect(chat.heard).toHaveLength(1);
    expect(await notices()).toMatchObject([{ Message: expect.stringContaining(notifyError) }]);
  });

  test('passes the address guard', async () => {
    const [site, chat] = [await serveSite({ '/': 'home' }), await chatOnHost()];
    const options = { stack: deployed.guarded };
    const crawl = await ended(await start(site, { notify: chat.url }, options), options);
    expect([crawl.notifyError, chat.site.connections]).toEqual([expect.stringContaining('private-address'), 0]);
  });

  test('of a --remote run is told once, by the command', async () => {
    const [site, chat] = [await serveSite({ '/': 'home' }), await chatOnHost()];
    const flags = ['--remote', deployed.open.apiUrl, '--out', scratchFolder(), '--notify', chat.url, '--quiet'];
    const run = () => runOnStack(['crawl', site.origin, ...flags]);
    expect(await run()).toEqual({ code: 0, stdout: '', stderr: '' });
    site.pages['/'] = anchors('/broken');
    expect(await run()).toMatchObject({ code: 1, stdout: expect.stringContaining('/broken') });
    expect(chat.heard).toMatchObject([{ text: expect.stringContaining('/broken') }]);
  });
});
