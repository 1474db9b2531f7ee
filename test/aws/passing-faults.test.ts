import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { SQSClient } from '@aws-sdk/client-sqs';
import { describe, expect, test } from 'vitest';
import { CrawlRegistry } from '../../shared/aws/crawl-registry.ts';
import { DynamoLedger } from '../../shared/aws/dynamo-ledger.ts';
import { UsageMeter } from '../../shared/aws/usage-meter.ts';
import { range } from '../support/site.ts';
import { faultyProxy, jsonReply, lostReply, xmlError } from './faulty-proxy.ts';
import { recordOf } from './records.ts';
import { batchOf, clientOf, endpoint, newQueue, newStore, newTable } from './resources.ts';

const through = async (Client, ...faults) => clientOf(Client, (await faultyProxy(...faults)).origin);
const ONE = Buffer.from('one');

describe.skipIf(!endpoint)('S3', () => {
  test('a throttled write is repeated, and each try is metered', async () => {
    const meter = new UsageMeter();
    const slowDown = xmlError(503, 'SlowDown');
    const store = await newStore(meter.watch('s3', await through(S3Client, slowDown, slowDown, slowDown)));
    await store.write('key', ONE);
    await store.link('key');
    expect(await store.read('key')).toEqual(ONE);
    expect(meter.take()).toEqual({
      calls: { 's3:PutObject': 4, 's3:GetObject': 1 },
      usage: { s3Writes: 4, s3BytesWritten: 12, s3Reads: 1 },
    });
  });

  test('a commit that meets another one under way is tried again', async () => {
    const store = await newStore(await through(S3Client, xmlError(409, 'ConditionalRequestConflict')));
    expect([await store.create('key', ONE), await store.read('key')]).toEqual([true, ONE]);
  });

  test('a commit whose reply is lost still counts as won', async () => {
    const store = await newStore(await through(S3Client, lostReply));
    expect([await store.create('key', ONE), await store.create('key', ONE)]).toEqual([true, false]);
  });

  test('keys that a removal left are removed again', async () => {
    const body = '<DeleteResult><Error><Key>a/1</Key><Code>InternalError</Code></Error></DeleteResult>';
    const store = await newStore(await through(S3Client, null, () => ({ body })));
    await store.write('a/1', ONE);
    await store.remove(['a/1']);
    expect(await store.list('a/')).toEqual([]);
  });

  test('a refusal is not taken for a missing key', async () => {
    const store = await newStore(await through(S3Client, xmlError(403, 'AccessDenied')));
    await expect(store.read('key')).rejects.toMatchObject({ name: 'AccessDenied' });
  });
});

describe.skipIf(!endpoint)('SQS', () => {
  test('throttled calls, and entries that fail inside a 200, are sent again', async () => {
    const throttled = () => jsonReply(400, { __type: 'com.amazonaws.sqs#RequestThrottled' });
    async function failingOdd({ body, pass }) {
      const call = JSON.parse(body);
      const [even, odd] = [0, 1].map((parity) => call.Entries.filter((_, index) => index % 2 === parity));
      const reply = JSON.parse((await pass(JSON.stringify({ ...call, Entries: even }))).body);
      return jsonReply(200, {
        ...reply,
        Failed: odd.map(({ Id }) => ({ Id, Code: 'InternalError', SenderFault: false })),
      });
    }
    const { queue, drain } = await newQueue(await through(SQSClient, throttled, failingOdd, failingOdd));
    await queue.send(range(8, (id) => batchOf(id)));
    expect((await drain()).map(({ id }) => id).sort()).toEqual(range(8, (id) => id));
  });
});

describe.skipIf(!endpoint)('DynamoDB', () => {
  const failure =
    (name, more = {}) =>
    () =>
      jsonReply(400, { __type: `com.amazonaws.dynamodb.v20120810#${name}`, ...more });

  test('a visit is recorded through throttling and a lost reply', async () => {
    const faults = [failure('ProvisionedThroughputExceededException'), failure('ThrottlingException'), lostReply];
    const ledger = new DynamoLedger(await newTable(await through(DynamoDBClient, ...faults)), 'c');
    const visit = { url: 'https://a.example/', number: 3, outcome: 'dead', status: 404 };
    expect([await ledger.recordVisit(visit), await ledger.readVisit(visit.url)]).toEqual([true, visit]);
  });

  test('a count whose reply is lost is made once', async () => {
    const ledger = new DynamoLedger(
      await newTable(await through(DynamoDBClient, lostReply, null, null, lostReply)),
      'c',
    );
    expect([await ledger.count('n', 1), await ledger.count('n', 1), await ledger.count('n', 0)]).toEqual([1, 2, 2]);
  });

  test('while it is slow, visits wait their turn without a time-out, and a lease passes them', async () => {
    let release = null;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const slow = async ({ body, pass }) => (body.includes('visit#') ? released.then(() => jsonReply(200, {})) : pass());
    const proxy = await faultyProxy(...range(228, () => slow));
    const ledger = new DynamoLedger(await newTable(clientOf(DynamoDBClient, proxy.origin)), 'c');
    const visits = range(227, (number) =>
      ledger.recordVisit({ url: `/${number}`, number, outcome: 'ok', status: 200 }),
    );
    await expect.poll(() => proxy.log.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(40);
    expect([await ledger.lease('lane', 'ann', Date.now()), proxy.log.length]).toEqual([true, 41]);
    release();
    expect([await Promise.all(visits), proxy.log.length]).toEqual([range(227, () => true), 228]);
  });

  const conflict = failure('TransactionConflictException');
  const cancelled = (Code) =>
    failure('TransactionCanceledException', { CancellationReasons: [{ Code: 'None' }, { Code }] });

  test('a put, an update and a delete that meet a transaction are repeated', async () => {
    const twice = [conflict, conflict, null];
    const table = await newTable(await through(DynamoDBClient, ...twice, ...twice, ...twice));
    await table.put('key', { total: 1 });
    expect((await table.add('key', { total: 2 })).total).toBe(3);
    await table.delete('key');
    expect(await table.get('key')).toBeNull();
  });

  test('a cancel that meets a transaction is noted', async () => {
    const registry = new CrawlRegistry(await newTable(await through(DynamoDBClient, null, conflict)));
    await registry.open(recordOf('one'));
    expect(await registry.note('one', { cancelRequested: true })).toBe(true);
    expect((await registry.find('one')).cancelRequested).toBe(true);
  });

  test.each([
    ['meets another', cancelled('TransactionConflict')],
    ['is throttled', cancelled('ThrottlingError')],
    ["exceeds a partition's throughput", cancelled('ProvisionedThroughputExceeded')],
    ['is still in progress', failure('TransactionInProgressException')],
  ])('a transaction that %s is repeated', async (_, fault) => {
    const registry = new CrawlRegistry(await newTable(await through(DynamoDBClient, fault)));
    expect((await registry.open(recordOf('one'))).result).toBe('opened');
    expect((await registry.find('one')).state).toBe('running');
  });

  test('a transaction that is invalid is not repeated', async () => {
    const registry = new CrawlRegistry(await newTable(await through(DynamoDBClient, cancelled('ValidationError'))));
    await expect(registry.open(recordOf('one'))).rejects.toMatchObject({ name: 'TransactionCanceledException' });
  });
});
