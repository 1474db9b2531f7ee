import { randomUUID } from 'node:crypto';
import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from '@aws-sdk/client-dynamodb';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { CreateQueueCommand, DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
import { inject } from 'vitest';
import { adoptEmulator } from '../../scripts/emulator/local-environment.ts';
import { clientConfig } from '../../shared/aws/client-config.ts';
import { S3Store } from '../../shared/aws/s3-store.ts';
import { SqsQueue } from '../../shared/aws/sqs-queue.ts';
import { Table } from '../../shared/aws/table.ts';
import { ALL_CRAWLS, INDEX_SORT_KEY, KEY, RUNNING_CRAWLS } from '../../shared/aws/table-layout.ts';
import { awaited } from './later.ts';

/** The emulator's address, or `null` where there is none. */
export const endpoint = await awaited(inject('endpoint'));

if (endpoint) adoptEmulator(endpoint);

/** A client with the product's own settings. `via` is a proxy in front of the emulator. */
export const clientOf = (Client, via = endpoint) =>
  new Client({ ...clientConfig(), endpoint: via, useQueueUrlAsEndpoint: false });

export async function newStore(client = clientOf(S3Client)) {
  const Bucket = `test-${randomUUID()}`;
  await clientOf(S3Client).send(new CreateBucketCommand({ Bucket }));
  return new S3Store(client, Bucket);
}

/** `drain` takes every message off the queue, and `receiveOverdue` reads the overdue one. */
export async function newQueue(client = clientOf(SQSClient)) {
  const sqs = clientOf(SQSClient);
  const create = async () => {
    const request = { QueueName: `test-${randomUUID()}.fifo`, Attributes: { FifoQueue: 'true' } };
    return (await sqs.send(new CreateQueueCommand(request))).QueueUrl;
  };
  const [QueueUrl, overdueQueueUrl] = [await create(), await create()];
  const receive = async (MaxNumberOfMessages, url = QueueUrl) =>
    (await sqs.send(new ReceiveMessageCommand({ QueueUrl: url, MaxNumberOfMessages }))).Messages ?? [];
  async function drain() {
    const batches = [];
    for (let messages = await receive(10); messages.length > 0; messages = await receive(10)) {
      for (const { Body, ReceiptHandle } of messages) {
        batches.push(JSON.parse(Body));
        await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
      }
    }
    return batches;
  }
  return {
    queue: new SqsQueue(client, { queueUrl: QueueUrl, overdueQueueUrl }),
    receive,
    receiveOverdue: () => receive(1, overdueQueueUrl),
    drain,
  };
}

export async function newTable(client = clientOf(DynamoDBClient)) {
  const dynamo = clientOf(DynamoDBClient);
  const TableName = `test-${randomUUID()}`;
  const names = [KEY, INDEX_SORT_KEY, ALL_CRAWLS.key, RUNNING_CRAWLS.key];
  await dynamo.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: names.map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
      KeySchema: [{ AttributeName: KEY, KeyType: 'HASH' }],
      GlobalSecondaryIndexes: [ALL_CRAWLS, RUNNING_CRAWLS].map(({ name, key }) => ({
        IndexName: name,
        Projection: { ProjectionType: 'ALL' },
        KeySchema: [
          { AttributeName: key, KeyType: 'HASH' },
          { AttributeName: INDEX_SORT_KEY, KeyType: 'RANGE' },
        ],
      })),
    }),
  );
  await waitUntilTableExists({ client: dynamo, minDelay: 1, maxWaitTime: 50 }, { TableName });
  return new Table(DynamoDBDocument.from(client, { marshallOptions: { removeUndefinedValues: true } }), TableName, 7);
}

export const batchOf = (id, more = {}) => ({
  crawlId: 'c',
  id,
  sending: 0,
  lane: 'site-0',
  share: { index: 0, of: 1 },
  site: { hosts: ['a.example'], origins: ['https://a.example'] },
  tasks: [{ taskId: id, url: `https://a.example/${id}` }],
  ...more,
});
