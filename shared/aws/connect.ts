import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { KMSClient } from '@aws-sdk/client-kms';
import { S3Client } from '@aws-sdk/client-s3';
import { SFNClient } from '@aws-sdk/client-sfn';
import { SNSClient } from '@aws-sdk/client-sns';
import { SQSClient } from '@aws-sdk/client-sqs';
import { DynamoDBDocument } from '@aws-sdk/lib-dynamodb';
import { systemClock } from '../model/clock.ts';
import type { Cloud } from '../service/ports.ts';
import { pagesPrefix, reportPrefix, workPrefix } from '../service/store-layout.ts';
import { clientConfig } from './client-config.ts';
import { CrawlRegistry } from './crawl-registry.ts';
import { DynamoLedger } from './dynamo-ledger.ts';
import { executions } from './executions.ts';
import { noticeTopic } from './notice-topic.ts';
import { S3Archive } from './s3-archive.ts';
import { S3Store } from './s3-store.ts';
import { scheduleNotes } from './schedule-notes.ts';
import { SecretBox } from './secret-box.ts';
import { SqsQueue } from './sqs-queue.ts';
import { DEPLOYMENT_VARIABLE, METRICS_NAMESPACE, type StackDeployment } from './stack-deployment.ts';
import { Table } from './table.ts';
import { UsageMeter } from './usage-meter.ts';
import { wakeUps } from './wake-ups.ts';

/** The service's ports, and what only the Lambda handlers use. */
export interface AwsCloud extends Cloud {
  deployment: StackDeployment;
  store: S3Store;
  queue: SqsQueue;
  ledgerTable: Table;
  meter: UsageMeter;
  log: Logger;
  metrics: Metrics;
}

export function connect(environment: NodeJS.ProcessEnv): AwsCloud {
  const json = environment[DEPLOYMENT_VARIABLE];
  if (!json) throw new Error(`${DEPLOYMENT_VARIABLE} is not set`);
  const deployment: StackDeployment = JSON.parse(json);
  const metrics = new Metrics({ namespace: METRICS_NAMESPACE, serviceName: deployment.name });
  const meter = new UsageMeter();
  const dynamo = DynamoDBDocument.from(meter.watch('dynamodb', new DynamoDBClient(clientConfig())), {
    marshallOptions: { removeUndefinedValues: true },
  });
  const ledgerTable = new Table(dynamo, deployment.ledgerTable, deployment.scratchDays);
  const registryTable = new Table(dynamo, deployment.registryTable, deployment.historyDays);
  const store = new S3Store(meter.watch('s3', new S3Client(clientConfig())), deployment.bucket);
  // An emulator names itself in a queue's URL as its host sees it. In a container, that is the function's own address.
  const sqs = new SQSClient({ ...clientConfig(), useQueueUrlAsEndpoint: false });
  const queue = new SqsQueue(meter.watch('sqs', sqs), deployment);
  const sfn = meter.watch('states', new SFNClient(clientConfig()));
  return {
    deployment,
    clock: systemClock,
    store,
    queue,
    registry: new CrawlRegistry(registryTable),
    scheduleNotes: scheduleNotes(registryTable),
    secretBox: new SecretBox(meter.watch('kms', new KMSClient(clientConfig())), deployment.keyArn),
    executions: executions(sfn, deployment.machineArn),
    wakeUps: wakeUps(ledgerTable, sfn),
    notices: noticeTopic(meter.watch('sns', new SNSClient(clientConfig())), deployment.topicArn),
    meter,
    ledgerTable,
    log: new Logger({ serviceName: deployment.name }),
    metrics,
    addMetric: (name, count) => metrics.addMetric(name, MetricUnit.Count, count),
    backendOf: (crawlId) => ({
      store,
      workPrefix: workPrefix(crawlId),
      reportPrefix: reportPrefix(crawlId),
      archive: new S3Archive(store, pagesPrefix(crawlId)),
      reportAt: (id) => ({ store, prefix: reportPrefix(id) }),
      queue,
      ledger: new DynamoLedger(ledgerTable, crawlId),
      clock: systemClock,
      tuning: deployment.tuning,
    }),
  };
}
