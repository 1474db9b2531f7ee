import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { contextOf } from '../shared/aws/encryption-context.ts';
import { ALL_CRAWLS, RUNNING_CRAWLS } from '../shared/aws/table-layout.ts';
import { UNTOLD } from '../shared/report/news/deliver.ts';
import { FOR_WEBHOOKS } from '../shared/service/sealed-secrets.ts';
import { CRAWLS_ROOT, SCHEDULES_ROOT, SITES_ROOT, WORK_ROOT } from '../shared/service/store-layout.ts';
import type { CensusFunction } from './census-function.ts';
import type { Schedules } from './schedules.ts';
import type { Storage } from './storage.ts';

export type Functions = Record<'api' | 'trigger' | 'plan' | 'worker' | 'report' | 'sweeper', CensusFunction> & {
  render?: CensusFunction;
};

export interface Resources {
  storage: Storage;
  schedules: Schedules;
  machineArn: string;
  topicArn: string;
}

/** Each function gets the actions that its code calls. CDK's own grants would give several times as many. */
export function grantPermissions(functions: Functions, { storage, schedules, machineArn, topicArn }: Resources): void {
  const { api, trigger, plan, worker, report, sweeper, render } = functions;
  const { bucket, ledger, registry, queue, overdue, key } = storage;
  const scratch = bucket.arnForObjects(`${WORK_ROOT}*`);
  const reports = bucket.arnForObjects(`${CRAWLS_ROOT}*`);
  const pages = bucket.arnForObjects(`${CRAWLS_ROOT}*/pages/*`);
  const latest = bucket.arnForObjects(`${SCHEDULES_ROOT}*`);
  const sites = bucket.arnForObjects(`${SITES_ROOT}*`);
  const index = ({ name }: { name: string }): string => `${registry.tableArn}/index/${name}`;

  const decrypting = (operator: 'StringEquals' | 'StringNotEquals'): PolicyStatement =>
    new PolicyStatement({
      actions: ['kms:Decrypt'],
      resources: [key.keyArn],
      conditions: { [operator]: { 'kms:EncryptionContext:startUrls': contextOf(FOR_WEBHOOKS).startUrls } },
    });
  const [openingWebhooks, openingLogIns] = [decrypting('StringEquals'), decrypting('StringNotEquals')];

  // Without it, S3 answers 403 for a missing key, not 404.
  for (const reader of [api, trigger, plan, worker, report, sweeper])
    reader.allow('s3', ['ListBucket'], bucket.bucketArn);

  for (const starter of [api, trigger]) {
    starter.allow('dynamodb', ['GetItem', 'PutItem', 'UpdateItem'], registry.tableArn);
    starter.allow('s3', ['PutObject'], scratch);
    starter.allow('kms', ['GenerateDataKey'], key.keyArn);
    starter.allow('states', ['StartExecution'], machineArn);
  }

  // It tests a baseline for likeness, and copies it.
  trigger.allow('s3', ['GetObject'], reports, latest, scratch, sites);

  api.allow('dynamodb', ['DeleteItem'], registry.tableArn);
  api.allow('dynamodb', ['Query'], index(ALL_CRAWLS));
  api.allow('dynamodb', ['GetItem'], ledger.tableArn);
  api.allow('s3', ['GetObject'], reports, latest, scratch, sites);
  api.allow('s3', ['PutObject'], sites);
  api.allow('s3', ['DeleteObject'], reports, latest, sites);
  api.allow('scheduler', ['CreateSchedule', 'DeleteSchedule', 'GetSchedule', 'UpdateSchedule'], schedules.arnPattern);
  // This action takes no resource.
  api.allow('scheduler', ['ListSchedules'], '*');
  api.allow('iam', ['PassRole'], schedules.place.roleArn);

  // Plan fetches tiny rounds itself.
  for (const fetcher of [plan, worker]) {
    fetcher.allow('s3', ['GetObject', 'PutObject'], scratch);
    // They read a baseline's stored pages, and no other file of a report.
    fetcher.allow('s3', ['DeleteObject', 'GetObject', 'PutObject', 'PutObjectTagging'], pages);
    fetcher.allow('dynamodb', ['DeleteItem', 'PutItem', 'UpdateItem'], ledger.tableArn);
    // Whichever requests a start URL seals its cookies.
    fetcher.allow('kms', ['GenerateDataKey'], key.keyArn);
    fetcher.role.addToPolicy(openingLogIns);
    // A page's scripts run beside that function's credentials, so it gets no right in return.
    if (render) fetcher.allow('lambda', ['InvokeFunction'], render.lambda.functionArn);
  }

  plan.allow('s3', ['DeleteObject'], scratch);
  // The pieces of an archive's large file.
  worker.allow('s3', ['DeleteObject'], bucket.arnForObjects(`${WORK_ROOT}*/spool/*`));
  plan.allow('sqs', ['SendMessage'], queue.queueArn, overdue.queueArn);
  plan.allow('dynamodb', ['ConditionCheckItem', 'GetItem', 'UpdateItem'], registry.tableArn);

  // It may not send, so no loop can form through the queue.
  const consuming = ['ChangeMessageVisibility', 'DeleteMessage', 'GetQueueAttributes', 'ReceiveMessage'];
  worker.allow('sqs', consuming, queue.queueArn, overdue.queueArn);
  // This action takes no resource. It needs a task's token, and that is in the ledger.
  worker.allow('states', ['SendTaskSuccess'], '*');

  for (const closer of [report, sweeper]) {
    closer.allow('s3', ['DeleteObject', 'GetObject', 'PutObject'], scratch, bucket.arnForObjects(`${UNTOLD}*`));
    closer.allow('dynamodb', ['DeleteItem', 'GetItem', 'UpdateItem'], registry.tableArn);
    closer.allow('sns', ['Publish'], topicArn);
    closer.role.addToPolicy(openingWebhooks);
  }

  report.allow('s3', ['GetObject', 'PutObject'], reports);
  report.allow('s3', ['DeleteObject', 'PutObjectTagging'], pages);
  report.allow('s3', ['DeleteObject', 'PutObject'], latest);
  report.allow('dynamodb', ['GetItem', 'UpdateItem'], ledger.tableArn);

  sweeper.allow('dynamodb', ['Query'], index(RUNNING_CRAWLS));
  sweeper.allow('states', ['DescribeExecution'], `${machineArn.replace(':stateMachine:', ':execution:')}:*`);
}
