import { describe, expect, test } from 'vitest';
import { recordOf } from '../aws/records.ts';
import { crawlSite } from '../support/command.ts';
import { anchors, range } from '../support/site.ts';
import { setVariables } from './function-variables.ts';
import { cloudOfStack, logOf } from './inside-stack.ts';
import { hasNamespaces, OUTSIDE, secondNetwork } from './second-network.ts';
import { deployed, ownName, PATIENTLY, serveSite, skipOnGap } from './stack.ts';

const portOf = (address) => Number(new URL(address).port);

/** One call of EventBridge, for which the project has no client. LocalStack reads only the signature's scope. */
async function eventBridge(action, request) {
  const headers = {
    'content-type': 'application/x-amz-json-1.1',
    'x-amz-target': `AWSEvents.${action}`,
    authorization: 'AWS4-HMAC-SHA256 Credential=test/20270101/us-east-1/events/aws4_request',
  };
  const reply = await fetch(deployed.endpoint, { method: 'POST', headers, body: JSON.stringify(request) });
  expect(reply.status).toBe(200);
  return reply.json();
}

describe.skipIf(!deployed)('a stack with the defaults, as LocalStack runs it', () => {
  test('can be reached at 127.0.0.1 and no other address', async (context) => {
    skipOnGap(context, 'launcher');
    context.skip(process.platform !== 'linux', 'Only Linux has a second loopback address by default.');
    const elsewhere = fetch(`http://${OUTSIDE}:${portOf(deployed.endpoint)}/_localstack/health`);
    await expect(elsewhere).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
  });

  test('is swept by its timer', async (context) => {
    skipOnGap(context, 'launcher');
    const { registry } = await cloudOfStack(deployed.plain);
    const time = new Date(Date.now() - 600_000).toISOString();
    const id = ownName('never-started');
    await registry.open(recordOf(id, { hosts: [id], startedAt: time, updatedAt: time }));
    const [{ Name }] = (await eventBridge('ListRules', { NamePrefix: deployed.plain.name })).Rules;
    await eventBridge('PutRule', { Name, ScheduleExpression: 'rate(1 minute)' });
    // LocalStack sets a rule's timer as it gets its targets.
    await eventBridge('PutTargets', { Rule: Name, ...(await eventBridge('ListTargetsByRule', { Rule: Name })) });
    await expect.poll(async () => (await registry.find(id)).state, PATIENTLY).toBe('failed');
  });

  test('crawls 50 pages and downloads them, with its functions in a network of their own', async (context) => {
    skipOnGap(context, 'launcher');
    context.skip(!hasNamespaces(), 'This machine lets no process make a network namespace.');
    const site = await serveSite({ '/': anchors(...range(49, (n) => `/p${n}`)) });
    for (let n = 0; n < 49; n++) site.pages[`/p${n}`] = `net ${n}`;
    await setVariables(deployed.endpoint, `${deployed.plain.name}-`, {
      AWS_LAMBDA_EXEC_WRAPPER: await secondNetwork([deployed.endpoint, site.origin].map(portOf)),
      AWS_ENDPOINT_URL: `http://${OUTSIDE}:${portOf(deployed.endpoint)}`,
    });
    const fromInside = { origin: `http://${OUTSIDE}:${portOf(site.origin)}` };
    const { code, report, warc } = await crawlSite(fromInside, ['--word', 'net', '--remote', deployed.plain.apiUrl]);
    expect([code, report.kinds.html, report.words.net]).toEqual([0, 50, 49]);
    expect(warc().match(/^WARC-Type: response/gm)).toHaveLength(50);
    await expect.poll(() => logOf('Worker', deployed.plain), PATIENTLY).toContain(report.id);
  });
});
