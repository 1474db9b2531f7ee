import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { KMSClient } from '@aws-sdk/client-kms';
import { S3Client } from '@aws-sdk/client-s3';
import { SFNClient } from '@aws-sdk/client-sfn';
import { SNSClient } from '@aws-sdk/client-sns';
import { SQSClient } from '@aws-sdk/client-sqs';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { pagesPrefix, reportPrefix, workPrefix } from '../aws/bucket-layout.ts';
import { clientConfig } from '../aws/client-config.ts';
import { CrawlRegistry } from '../aws/crawl-registry.ts';
import { DynamoLedger } from '../aws/dynamo-ledger.ts';
import { Executions } from '../aws/executions.ts';
import { NoticeTopic } from '../aws/notice-topic.ts';
import { S3Archive } from '../aws/s3-archive.ts';
import { S3Store } from '../aws/s3-store.ts';
import { ScheduleNotes } from '../aws/schedule-notes.ts';
import { SecretBox } from '../aws/secret-box.ts';
import { SqsQueue } from '../aws/sqs-queue.ts';
import { Table } from '../aws/table.ts';
import { UsageMeter } from '../aws/usage-meter.ts';
import { UsageTotals } from '../aws/usage-totals.ts';
import { systemClock } from '../model/clock.ts';
import type { Backend } from '../model/ports.ts';
import { DEPLOYMENT_VARIABLE, type Deployment, METRICS_NAMESPACE } from './deployment.ts';

/** A deployed stack, as its functions see it. Each function's role decides which parts it can use. */
export interface Cloud {
  deployment: Deployment;
  store: S3Store;
  queue: SqsQueue;
  registry: CrawlRegistry;
  scheduleNotes: ScheduleNotes;
  secretBox: SecretBox;
  executions: Executions;
  notices: NoticeTopic;
  meter: UsageMeter;
  usageTotals: UsageTotals;
  log: Logger;
  metrics: Metrics;
  backendOf(crawlId: string): Backend;
}

export function deploymentFrom(environment: NodeJS.ProcessEnv): Deployment {
  const json = environment[DEPLOYMENT_VARIABLE];
  if (!json) throw new Error(`${DEPLOYMENT_VARIABLE} is not set`);
  return JSON.parse(json);
}

export function connect(deployment: Deployment): Cloud {
  const meter = new UsageMeter();
  const dynamo = DynamoDBDocumentClient.from(meter.watch('dynamodb', new DynamoDBClient(clientConfig())), {
    marshallOptions: { removeUndefinedValues: true },
  });
  const ledgerTable = new Table(dynamo, deployment.ledgerTable, deployment.scratchDays);
  const registryTable = new Table(dynamo, deployment.registryTable, deployment.historyDays);
  const store = new S3Store(meter.watch('s3', new S3Client(clientConfig())), deployment.bucket);
  const queue = new SqsQueue(meter.watch('sqs', new SQSClient(clientConfig())), deployment.queueUrl);
  return {
    deployment,
    store,
    queue,
    registry: new CrawlRegistry(registryTable),
    scheduleNotes: new ScheduleNotes(registryTable),
    secretBox: new SecretBox(meter.watch('kms', new KMSClient(clientConfig())), deployment.keyArn),
    executions: new Executions(meter.watch('states', new SFNClient(clientConfig())), deployment.machineArn),
    notices: new NoticeTopic(meter.watch('sns', new SNSClient(clientConfig())), deployment.topicArn),
    meter,
    usageTotals: new UsageTotals(ledgerTable),
    log: new Logger({ serviceName: deployment.name }),
    metrics: new Metrics({ namespace: METRICS_NAMESPACE, serviceName: deployment.name }),
    backendOf: (crawlId) => ({
      store,
      workPrefix: workPrefix(crawlId),
      reportPrefix: reportPrefix(crawlId),
      archive: new S3Archive(store, pagesPrefix(crawlId)),
      queue,
      ledger: new DynamoLedger(ledgerTable, crawlId),
      clock: systemClock,
      tuning: deployment.tuning,
    }),
  };
}
