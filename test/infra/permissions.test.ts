import { createHash } from 'node:crypto';
import { Template } from 'aws-cdk-lib/assertions';
import { expect, test } from 'vitest';
import { grantsOf } from './role-grants.ts';
import { appWith } from './synthesis.ts';

// test/e2e/roles.test.ts compares these with the calls that the functions are seen to make.

const SCRATCH = 'Bucket/work/*';
const REPORTS = 'Bucket/crawls/*';
const PAGES = 'Bucket/crawls/*/pages/*';
const SITES = 'Bucket/sites/*';
const UNTOLD = 'Bucket/untold-news/*';
const QUEUES = ['Batches', 'Overdue'];

const FETCHING = {
  'dynamodb:DeleteItem': ['Ledger'],
  'dynamodb:PutItem': ['Ledger'],
  'kms:Decrypt': ['Key'],
  'kms:GenerateDataKey': ['Key'],
  's3:GetObject': [PAGES, SCRATCH],
  's3:ListBucket': ['Bucket'],
  's3:PutObject': [PAGES, SCRATCH],
  's3:PutObjectTagging': [PAGES],
};

const STARTING = {
  'dynamodb:PutItem': ['Registry'],
  'dynamodb:UpdateItem': ['Registry'],
  'kms:GenerateDataKey': ['Key'],
  's3:PutObject': [SCRATCH],
  'states:StartExecution': ['stateMachine'],
};

const CLOSING = {
  'kms:Decrypt': ['Key'],
  'dynamodb:DeleteItem': ['Registry'],
  's3:ListBucket': ['Bucket'],
  'sns:Publish': ['Notices'],
};

const GRANTS = {
  Api: {
    ...STARTING,
    'dynamodb:DeleteItem': ['Registry'],
    'dynamodb:GetItem': ['Ledger', 'Registry'],
    'dynamodb:Query': ['Registry/index/all-crawls'],
    'iam:PassRole': ['Role'],
    's3:DeleteObject': [REPORTS, 'Bucket/schedules/*', SITES],
    's3:GetObject': [REPORTS, 'Bucket/schedules/*', SITES, SCRATCH],
    's3:ListBucket': ['Bucket'],
    's3:PutObject': [SITES, SCRATCH],
    'scheduler:CreateSchedule': ['schedule/*'],
    'scheduler:DeleteSchedule': ['schedule/*'],
    'scheduler:GetSchedule': ['schedule/*'],
    'scheduler:ListSchedules': ['*'],
    'scheduler:UpdateSchedule': ['schedule/*'],
  },
  Trigger: {
    ...STARTING,
    'dynamodb:GetItem': ['Registry'],
    's3:GetObject': [REPORTS, 'Bucket/schedules/*', SITES, SCRATCH],
    's3:ListBucket': ['Bucket'],
  },
  Plan: {
    ...FETCHING,
    'dynamodb:ConditionCheckItem': ['Registry'],
    'dynamodb:GetItem': ['Registry'],
    'dynamodb:UpdateItem': ['Ledger', 'Registry'],
    's3:DeleteObject': [PAGES, SCRATCH],
    'sqs:SendMessage': QUEUES,
  },
  Worker: {
    ...FETCHING,
    'dynamodb:UpdateItem': ['Ledger'],
    's3:DeleteObject': [PAGES, 'Bucket/work/*/spool/*'],
    'sqs:ChangeMessageVisibility': QUEUES,
    'sqs:DeleteMessage': QUEUES,
    'sqs:GetQueueAttributes': QUEUES,
    'sqs:ReceiveMessage': QUEUES,
    'states:SendTaskSuccess': ['*'],
  },
  Report: {
    ...CLOSING,
    'dynamodb:GetItem': ['Ledger', 'Registry'],
    'dynamodb:UpdateItem': ['Ledger', 'Registry'],
    's3:DeleteObject': [PAGES, 'Bucket/schedules/*', UNTOLD, SCRATCH],
    's3:GetObject': [REPORTS, UNTOLD, SCRATCH],
    's3:PutObject': [REPORTS, 'Bucket/schedules/*', UNTOLD, SCRATCH],
    's3:PutObjectTagging': [PAGES],
  },
  Sweeper: {
    ...CLOSING,
    'dynamodb:GetItem': ['Registry'],
    'dynamodb:Query': ['Registry/index/running-crawls'],
    'dynamodb:UpdateItem': ['Registry'],
    's3:DeleteObject': [UNTOLD, SCRATCH],
    's3:GetObject': [UNTOLD, SCRATCH],
    's3:PutObject': [UNTOLD, SCRATCH],
    'states:DescribeExecution': ['execution:*'],
  },
};

test('each role has exactly these permissions, and no managed policy', () => {
  const template = Template.fromStack(appWith().stack).toJSON();
  const logging = { 'logs:CreateLogStream': ['Logs'], 'logs:PutLogEvents': ['Logs'] };
  for (const [job, grants] of Object.entries(GRANTS)) {
    expect(grantsOf(template, job), job).toEqual({ ...grants, ...logging });
  }
  expect(JSON.stringify(template)).not.toContain('ManagedPolicyArns');
});

test.each([
  ['Report', 'only', 'StringEquals'],
  ['Sweeper', 'only', 'StringEquals'],
  ['Plan', 'all but', 'StringNotEquals'],
  ['Worker', 'all but', 'StringNotEquals'],
])('%s can decrypt %s webhooks', (job, _, operator) => {
  const policies = Object.entries(Template.fromStack(appWith().stack).findResources('AWS::IAM::Policy'));
  const [, { Properties }] = policies.find(([id]) => id.startsWith(`Census${job}Role`));
  const startUrls = createHash('sha256').update('webhook').digest('hex');
  expect(Properties.PolicyDocument.Statement.filter(({ Action }) => Action.includes('kms:Decrypt'))).toMatchObject([
    { Condition: { [operator]: { 'kms:EncryptionContext:startUrls': startUrls } } },
  ]);
});
