import { readFileSync } from 'node:fs';
import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { CreateScheduleCommand, SchedulerClient } from '@aws-sdk/client-scheduler';
import { describe, expect, onTestFinished, test } from 'vitest';
import { firstState } from '../../shared/service/steps/execution-state.ts';
import { recordOf } from '../aws/records.ts';
import { filesIn, RELEASES, stored } from '../stored/fixtures.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors } from '../support/site.ts';
import { cloudOfStack, deliverFiring, executionsOf, invoke, logOf } from './inside-stack.ts';
import { call, deployed, ended, ownName, PATIENTLY, runOnStack, serveSite } from './stack.ts';

// What earlier releases left on a stack, put into this one.

const OTHER_VERSION = 'This crawl was begun by another version of sitecensus, and cannot go on. Start it again.';

/** The site that was crawled then stands on another port now. */
const movedTo = (site, text) => String(text).replace(/127\.0\.0\.1:\d+/g, new URL(site.origin).host);

async function putFiles(prefix, files) {
  const { store } = await cloudOfStack();
  for (const [name, body] of Object.entries(files)) await store.write(prefix + name, Buffer.from(body));
}

async function putRow(json) {
  const { expires: _, ...Item } = JSON.parse(json);
  const TableName = (await cloudOfStack()).deployment.registryTable;
  await new DynamoDBClient().send(new PutItemCommand({ TableName, Item }));
}

/** A crawl that was under way when the stack was updated. */
async function openOldCrawl(site, release) {
  const id = ownName('old');
  const WORK = filesIn(stored('interrupted/unfinished/work', release));
  await putFiles(`work/${id}/`, { ...WORK, 'spec.json': movedTo(site, WORK['spec.json']) });
  const now = new Date().toISOString();
  const record = recordOf(id, { hosts: [id], startedAt: now, updatedAt: now });
  await (await cloudOfStack()).registry.open(record);
  return record;
}

describe.skipIf(!deployed).each(RELEASES)('what %s stored', (release) => {
  const textOf = (name) => readFileSync(stored(`stack/${name}`, release), 'utf8');
  const NAME = JSON.parse(textOf('schedule-input.json')).schedule.name;
  const ID = `${NAME}-20240229T050000Z`;
  const REPORT = filesIn(stored('stack/report', release));

  test('a finished crawl is listed, shown and fetched, with the files that it has', async () => {
    await putRow(textOf('crawl-row.json'));
    await putFiles(`crawls/${ID}/`, REPORT);
    const { body } = await call('GET', `/crawls/${ID}`);
    expect(body).toMatchObject({ state: 'done', schedule: NAME, counts: { urls: 3, dead: 1 } });
    expect(body.summary).toEqual(JSON.parse(REPORT['report.json']));
    expect((await runOnStack(['list', '--limit', '500'])).stdout).toMatch(new RegExp(`${ID} +done +\\S+ +3 +1 `));
    expect((await runOnStack(['show', ID])).stdout).toContain('1 newly dead');

    const out = scratchFolder();
    const fetched = async () => [(await runOnStack(['fetch', ID, '--out', out])).code, filesIn(out)];
    expect(await fetched()).toEqual([0, REPORT]);
    await (await cloudOfStack()).store.remove([`crawls/${ID}/junit.xml`]);
    const { 'junit.xml': _, ...fewer } = REPORT;
    expect(await fetched()).toEqual([0, fewer]);
  });

  test('a schedule is shown, fires, and compares with its last crawl', async () => {
    const site = await serveSite({ '/': anchors('about.html', 'news.html') });
    const moved = ['urls.jsonl', 'report.json'].map((name) => [name, movedTo(site, REPORT[name])]);
    await putFiles(`crawls/${ID}/`, { ...REPORT, ...Object.fromEntries(moved) });
    await putRow(movedTo(site, textOf('schedule-row.json')));
    const { group, targetArn, roleArn } = (await cloudOfStack()).deployment.scheduleGroup;
    await new SchedulerClient().send(
      new CreateScheduleCommand({
        Name: NAME,
        GroupName: group,
        ScheduleExpression: 'cron(0 6 29 2 ? *)',
        FlexibleTimeWindow: { Mode: 'OFF' },
        Target: { Arn: targetArn, RoleArn: roleArn, Input: movedTo(site, textOf('schedule-input.json')) },
      }),
    );
    onTestFinished(async () => void (await call('DELETE', `/schedules/${NAME}`)));
    const { body } = await call('GET', `/schedules/${NAME}`);
    expect(body).toMatchObject({
      timeZone: 'Europe/Berlin',
      settings: { words: ['net'] },
      lastStarted: { crawlId: ID },
    });

    await deliverFiring(NAME, '2028-02-29T05:00:00Z');
    const { baseline, summary } = await ended(`${NAME}-20280229T050000Z`);
    expect([baseline, summary.changes.newlyDead, summary.counts.dead, summary.trend.length]).toEqual([ID, 1, 2, 3]);
  });

  test.for(['Plan', 'Report'])('a crawl that %s finds to be of another version fails at once', async (step) => {
    const site = await serveSite();
    const { registry, executions, store } = await cloudOfStack();
    const record = await openOldCrawl(site, release);
    const state = firstState(record.id);
    if (step === 'Plan') await executions.start(state);
    else await invoke('Report', JSON.stringify(state));

    expect(await ended(record.id)).toMatchObject({ state: 'failed', error: OTHER_VERSION });
    const events = (await executionsOf(record.id)).flatMap((execution) => execution.events);
    expect(events.filter(({ type }) => type.endsWith('Failed'))).toEqual([]);
    expect([String(await store.read(`work/${record.id}/stop`)), site.log]).toEqual(['error', []]);
    const next = { ...record, id: `${record.id}-next` };
    expect((await registry.open(next)).result).toBe('opened');
    await registry.close(next, { state: 'cancelled' });
  });

  test('such a crawl ends well if its report was whole, and its stale batches are dropped', async () => {
    const site = await serveSite();
    const { executions, queue } = await cloudOfStack();
    const { id } = await openOldCrawl(site, release);
    await putFiles(`crawls/${id}/`, REPORT);
    await queue.send([{ crawlId: id, id: 3, sending: 0, lane: 'site-0' }]);
    const linesOfWorker = async () => (await logOf('Worker')).split('\n').filter((line) => line.includes(id));
    await expect.poll(linesOfWorker, PATIENTLY).toContainEqual(expect.stringMatching(/"end":\s*"stopped"/));

    await executions.start(firstState(id));
    expect(await ended(id)).toMatchObject({ state: 'done', counts: { urls: 3, dead: 1 } });
  });
});
