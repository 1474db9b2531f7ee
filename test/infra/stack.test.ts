import { App, Stack } from 'aws-cdk-lib';
import { Match, Template } from 'aws-cdk-lib/assertions';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { expect, test } from 'vitest';
import { SiteCensus } from '../../infra/index.ts';
import { scratchFolder } from '../support/command.ts';
import { appWith, EVERY_OPTION } from './synthesis.ts';

const templateWith = (context = {}) => Template.fromStack(appWith(context).stack);
const propertiesOf = (template, type) =>
  Object.values(template.findResources(type)).map(({ Properties }) => Properties);

/** JSON that CloudFormation joins from pieces, with its references left out. */
const joinedJson = (value) =>
  JSON.parse(value['Fn::Join'][1].map((piece) => (typeof piece === 'string' ? piece : '')).join(''));

const deploymentIn = (template) =>
  joinedJson(propertiesOf(template, 'AWS::Lambda::Function')[0].Environment.Variables.SITECENSUS_DEPLOYMENT);

test('the bucket is private, encrypted and retained, and only scratch files and pages expire', () => {
  templateWith().hasResource('AWS::S3::Bucket', {
    DeletionPolicy: 'Retain',
    Properties: {
      BucketEncryption: Match.anyValue(),
      PublicAccessBlockConfiguration: { BlockPublicAcls: true, BlockPublicPolicy: true, RestrictPublicBuckets: true },
      LifecycleConfiguration: {
        Rules: [
          { Prefix: 'work/', ExpirationInDays: 7 },
          { TagFilters: [{ Key: 'sitecensus', Value: 'pages' }], ExpirationInDays: 90 },
          { AbortIncompleteMultipartUpload: { DaysAfterInitiation: 1 }, ExpirationInDays: Match.absent() },
          { Prefix: 'crawls/_trial-', ExpirationInDays: 1 },
          { Prefix: 'schedules/_trial-', ExpirationInDays: 1 },
        ],
      },
    },
  });
});

test('scratch files outlive the longest crawl', () => {
  const [bucket] = propertiesOf(templateWith({ maxTime: '604800' }), 'AWS::S3::Bucket');
  expect(bucket.LifecycleConfiguration.Rules[0].ExpirationInDays).toBeGreaterThan(8);
});

test('by default it requests no private address, has ceilings, and reserves nothing', () => {
  const template = templateWith();
  expect(deploymentIn(template)).toMatchObject({
    allowedRanges: [],
    ceilings: { maxUrls: 1_000_000, maxTime: 86_400 },
  });
  template.allResourcesProperties('AWS::DynamoDB::Table', {
    BillingMode: 'PAY_PER_REQUEST',
    TimeToLiveSpecification: { AttributeName: 'expires', Enabled: true },
  });
  template.allResourcesProperties('AWS::Logs::LogGroup', { RetentionInDays: 30 });
  template.resourceCountIs('AWS::ApiGateway::Account', 0);
  const functions = propertiesOf(template, 'AWS::Lambda::Function');
  expect(functions).toHaveLength(7);
  expect(functions.filter((f) => f.MemorySize > 3008 || 'ReservedConcurrentExecutions' in f)).toEqual([]);
});

test('every route needs IAM authorisation and is throttled', () => {
  const template = templateWith();
  template.allResourcesProperties('AWS::ApiGateway::Method', { AuthorizationType: 'AWS_IAM' });
  template.hasResourceProperties('AWS::ApiGateway::Stage', {
    MethodSettings: [{ HttpMethod: '*', ResourcePath: '/*', ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40 }],
  });
});

test('workers take one batch at a time from a FIFO queue that outlasts them and has dead letters', () => {
  const template = templateWith();
  template.hasResourceProperties('AWS::SQS::Queue', {
    FifoQueue: true,
    VisibilityTimeout: 960,
    RedrivePolicy: { maxReceiveCount: 20 },
  });
  template.allResourcesProperties('AWS::Lambda::EventSourceMapping', {
    BatchSize: 1,
    FunctionResponseTypes: ['ReportBatchItemFailures'],
  });
});

test.each([
  [{}, [4, 2], 2],
  [{ maxWorkers: 2 }, [2, 2], 1],
  [{ maxWorkers: 100 }, [98, 2], 34],
])('with %o, the workers and the spare ones are %o, and %i calls of Plan may fetch', (options, workers, plans) => {
  const template = templateWith(options);
  const sources = propertiesOf(template, 'AWS::Lambda::EventSourceMapping');
  expect(sources.map(({ ScalingConfig }) => ScalingConfig.MaximumConcurrency)).toEqual(workers);
  expect(deploymentIn(template).fetchingPlans).toBe(plans);
});

test('no task can wait for ever, each is retried or caught, and the history limit is out of reach', () => {
  const template = templateWith();
  const machine = joinedJson(propertiesOf(template, 'AWS::StepFunctions::StateMachine')[0].DefinitionString);
  const { States } = machine;
  const { 'Small Plan': small, 'Wait before Plan': wait, 'Wait before Small Plan': smallWait, ...others } = States;
  const tasks = Object.values(others).filter(({ Type }) => Type === 'Task');
  expect([small, ...tasks].map(({ TimeoutSeconds }) => TimeoutSeconds > 0)).toEqual([true, true, true, true, true]);
  for (const { Retry } of tasks) expect(Retry.at(-1)).toMatchObject({ ErrorEquals: ['States.ALL'], MaxAttempts: 10 });
  for (const { Retry } of [small, States.Plan, States.Report])
    expect(Retry[0]).toMatchObject({
      ErrorEquals: [
        'Lambda.TooManyRequestsException',
        'Lambda.ResourceNotReadyException',
        'Lambda.ResourceConflictException',
        'Lambda.ENINotReadyException',
        'Lambda.EC2ThrottledException',
      ],
      MaxAttempts: 120,
      JitterStrategy: 'FULL',
    });
  expect(small.Catch).toMatchObject([{ ErrorEquals: ['States.ALL'], Next: 'Plan' }]);
  for (const { TimeoutSecondsPath, Catch, Next } of [wait, smallWait]) {
    expect(TimeoutSecondsPath).toBe('$.wakeUp.seconds');
    expect(Catch).toMatchObject([{ ErrorEquals: ['States.Timeout'], Next }, { Next: `Pause before ${Next}` }]);
  }
  expect(machine.TimeoutSeconds).toBeGreaterThan(86_400);
  expect(deploymentIn(template).tuning.stepsPerExecution * (16 + 3 * 10)).toBeLessThan(25_000);
});

test('options arrive from the command line as text', () => {
  const template = templateWith(EVERY_OPTION);
  expect(deploymentIn(template)).toMatchObject({
    allowedRanges: ['10.0.0.0/8', 'fd00::/8'],
    ceilings: { maxUrls: 5000 },
  });
  template.resourcePropertiesCountIs('AWS::SNS::Subscription', { Protocol: 'email', Endpoint: 'owner@example.com' }, 2);
  template.hasResourceProperties('AWS::Scheduler::Schedule', {
    Name: 'weekly',
    ScheduleExpression: 'cron(0 6 ? * 2 *)',
    ScheduleExpressionTimezone: 'Europe/Berlin',
    Target: { Input: Match.serializedJson(Match.objectLike({ schedule: { managedBy: 'stack' } })) },
  });
});

test.each([
  [{ allowedRanges: '10.0.0.0' }, /must be a range.*allowedRanges/s],
  [{ maxUrls: 'many' }, /maxUrls/],
  [{ schedules: { a: { urls: ['a.example'], cron: '0 6 1 * 1' } } }, /Schedule "a": cron: /],
  [
    { schedules: { a: { urls: ['a.example'], cron: '@daily', notify: 'https://a.example/h' } } },
    /cannot keep a webhook/,
  ],
  [{ schedules: { a: { urls: ['ann:pa55@a.example'], cron: '@daily' } } }, /cannot keep headers or passwords secret/],
])('%o is refused before anything is deployed', (context, message) => {
  expect(() => appWith(context)).toThrow(message);
});

test("more allowedRanges than Lambda's environment holds are refused, with the number that fit", () => {
  const ranges = (length) => ({ allowedRanges: Array.from({ length }, (_, n) => `10.${100 + n}.100.0/24`) });
  expect(() => appWith(ranges(150))).toThrow(/allowedRanges: .*4 KB.* about 12\d of these 150 ranges/);
  expect(deploymentIn(templateWith(ranges(120))).allowedRanges).toHaveLength(120);
  expect(() => appWith({ ...ranges(120), stackName: 'S'.repeat(60) })).toThrow('4 KB');
});

test('another app can hold the construct twice, and grant the use of it', () => {
  const stack = new Stack(new App({ outdir: scratchFolder() }), 'Theirs');
  new SiteCensus(stack, 'One');
  new SiteCensus(stack, 'Two').grantUse(new Role(stack, 'Caller', { assumedBy: new AccountRootPrincipal() }));
  const template = Template.fromStack(stack);
  const names = propertiesOf(template, 'AWS::StepFunctions::StateMachine').map((machine) => machine.StateMachineName);
  expect(new Set(names).size).toBe(2);
  template.hasResourceProperties('AWS::IAM::Policy', {
    PolicyDocument: { Statement: [{ Action: 'execute-api:Invoke' }] },
  });
});
