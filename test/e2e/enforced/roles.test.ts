import { Template } from 'aws-cdk-lib/assertions';
import { describe, expect, test } from 'vitest';
import { FOR_WEBHOOKS } from '../../../shared/service/sealed-secrets.ts';
import { webhookKey } from '../../../shared/service/store-layout.ts';
import { recordOf } from '../../aws/records.ts';
import { grantsOf } from '../../infra/role-grants.ts';
import { appWith } from '../../infra/synthesis.ts';
import { anchors, movedTo, range, typed } from '../../support/site.ts';
import { cloudOfStack, invoke, logOf } from '../inside-stack.ts';
import { ownSchedule } from '../scheduling.ts';
import { call, deployed, ended, ownName, serveSite, start } from '../stack.ts';

/** The actions that authorise a call, where they don't have its name. */
const ACTIONS_OF_CALL = {
  's3:HeadObject': ['s3:GetObject'],
  's3:ListObjectsV2': ['s3:ListBucket'],
  's3:DeleteObjects': ['s3:DeleteObject'],
  's3:UploadPartCopy': ['s3:GetObject', 's3:PutObject'],
  's3:CreateMultipartUpload': ['s3:PutObject'],
  's3:CompleteMultipartUpload': ['s3:PutObject'],
  'sqs:SendMessageBatch': ['sqs:SendMessage'],
  'scheduler:CreateSchedule': ['scheduler:CreateSchedule', 'iam:PassRole'],
};
const OPENING = ['dynamodb:PutItem'];
const GIVING_WAY = ['dynamodb:UpdateItem', 'dynamodb:ConditionCheckItem'];
const CLOSING = ['dynamodb:UpdateItem'];
const TRANSACTIONS = { Api: OPENING, Trigger: OPENING, Plan: GIVING_WAY, Report: CLOSING, Sweeper: CLOSING };

/** What a role needs although no call shows it: to be told that a key is missing, and to tag a page as it is written. */
const READING = ['s3:ListBucket'];
const STORING = [...READING, 's3:PutObjectTagging'];
/** A lost commit's pages are deleted, and only a race loses one. */
const FETCHING = [...STORING, 's3:DeleteObject'];
const UNSEEN = {
  Api: [],
  Trigger: [],
  Plan: FETCHING,
  // Lambda polls the queue with the function's role.
  Worker: [...FETCHING, 'sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'],
  Report: STORING,
  Sweeper: READING,
};

/** Takes every function down each path on which it calls another service. */
async function exerciseEverything() {
  const home = typed('text/html', anchors(...range(20, (n) => `/${n}`)), { 'set-cookie': 'b=2' });
  const site = await serveSite({ '/': home, '/0': home, '/1': 'ok' });
  const notify = (await serveSite({ '/': 'ok' })).origin;
  const request = { urls: [site.origin], notify, headers: { cookie: 'a=1' } };
  const [schedule, old, orphan] = [ownSchedule(), ownName('old'), ownName('orphan')];
  for (const minute of [0, 1]) {
    await schedule.put(request);
    await schedule.run(minute);
    delete site.pages['/1'];
  }
  // So many start URLs go to a worker, which seals their cookies. Only the first release left a token in a schedule.
  const settings = { urls: [...range(8, (n) => `${site.origin}/${n}`), `${site.origin}/?token=abc`] };
  await invoke('Trigger', JSON.stringify({ scheduledTime: '2028-02-29T00:00:00Z', schedule: { name: old, settings } }));
  await ended(`${old}-20280229T000000Z`);
  const { id } = (await call('POST', '/crawls', { urls: [site.origin] })).body;
  await call('POST', `/crawls/${id}/cancel`);
  await ended(id);
  expect((await call('DELETE', `/crawls/${id}`)).status).toBe(204);
  await Promise.all([call('GET', '/crawls'), call('GET', '/schedules'), call('DELETE', `/schedules/${schedule.name}`)]);

  const cloud = await cloudOfStack();
  const { registry, store } = cloud;
  const now = new Date().toISOString();
  const hosts = [new URL(site.origin).host];
  await registry.open(recordOf(orphan, { hosts, schedule: schedule.name, startedAt: now, updatedAt: now }));
  await ended(await start(await serveSite({ '/': movedTo(site.origin) })));
  await store.write(webhookKey(orphan), await cloud.secretBox.seal(notify, FOR_WEBHOOKS));
  await call('POST', `/crawls/${orphan}/cancel`);
  await invoke('Sweeper', '{}');
  await invoke('Sweeper', JSON.stringify({ crawlId: orphan }));
}

async function actionsUsedBy(job) {
  const calls = (await logOf(job)).match(/(?<=")[a-z\d]+:[A-Z]\w+(?=":\s*\d)/g) ?? [];
  const actionsOf = (name) =>
    name === 'dynamodb:TransactWriteItems' ? TRANSACTIONS[job] : (ACTIONS_OF_CALL[name] ?? name);
  return [...new Set([...calls.flatMap(actionsOf), ...UNSEEN[job]])].sort();
}

describe.skipIf(!deployed)("each function's role", () => {
  test('allows the calls that the function is seen to make, and no others', async () => {
    await exerciseEverything();
    const template = Template.fromStack(appWith().stack).toJSON();
    for (const job of Object.keys(UNSEEN)) {
      const granted = Object.keys(grantsOf(template, job)).filter((action) => !action.startsWith('logs:'));
      await expect.poll(() => actionsUsedBy(job), { message: job, timeout: 20_000 }).toEqual(granted.sort());
    }
  });
});
