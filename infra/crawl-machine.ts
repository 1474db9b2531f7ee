import { Duration } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import {
  Choice,
  Condition,
  DefinitionBody,
  Errors,
  Fail,
  IntegrationPattern,
  JitterType,
  JsonPath,
  Pass,
  Result,
  StateMachine,
  Succeed,
  TaskInput,
  Timeout,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import { CallAwsService, LambdaInvoke, StepFunctionsStartExecution } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import { Construct } from 'constructs';
import { EXPIRES, KEY, WAKE_UP } from '../shared/aws/table-layout.ts';
import type { ExecutionState } from '../shared/service/steps/execution-state.ts';
import { acceptFindings } from './accepted-findings.ts';

/** Every step is idempotent. A URL that crashes Plan needs about seven tries to be found. */
const RETRY_ANY_FAULT = {
  errors: [Errors.ALL],
  maxAttempts: 10,
  interval: Duration.seconds(1),
  backoffRate: 2,
  maxDelay: Duration.seconds(30),
  // Crawls that were throttled together must not come back together.
  jitterStrategy: JitterType.FULL,
};

/** In a VPC, an idle function takes minutes to get its network back. Meanwhile Lambda may answer with any of these. */
const NOT_READY = ['ResourceNotReady', 'ResourceConflict', 'ENINotReady', 'EC2Throttled'];

/** A small account's concurrency may be taken for as long as a function can run. */
const RETRY_THROTTLING = {
  ...RETRY_ANY_FAULT,
  errors: ['TooManyRequests', ...NOT_READY].map((name) => `Lambda.${name}Exception`),
  maxAttempts: 120,
  interval: Duration.seconds(2),
  maxDelay: Duration.minutes(1),
};

/** One step may add some 400 MB to a frontier, and the small function must hold that too. */
const IS_LARGE = Condition.and(
  Condition.isPresent('$.planBytes'),
  Condition.numberGreaterThan('$.planBytes', 150_000_000),
);

const nextIs = (next: ExecutionState['next']): Condition => Condition.stringEquals('$.next', next);

export interface CrawlMachineProps {
  /** Fixed ahead, since the machine and the functions that it invokes must both know its ARN. */
  name: string;
  arn: string;
  timeout: Duration;
  ledger: ITable;
  plan: IFunction;
  smallPlan: IFunction;
  report: IFunction;
  sweeper: IFunction;
}

/** Plan and wait until nothing is left, then Report. After a lasting fault it tries once for a partial report. */
export function createCrawlMachine(parent: Construct, id: string, props: CrawlMachineProps): void {
  const scope = new Construct(parent, id);
  const plan = invoking(scope, 'Plan', props.plan);
  // What it fails at, perhaps for want of memory, the large function tries again.
  const smallPlan = invoking(scope, 'Small Plan', props.smallPlan, { ...RETRY_ANY_FAULT, maxAttempts: 1 });
  smallPlan.addCatch(plan, { resultPath: JsonPath.DISCARD });
  const report = invoking(scope, 'Report', props.report);
  const done = new Succeed(scope, 'Done');

  const carryOn = new StepFunctionsStartExecution(scope, 'Continue in a new execution', {
    stateMachine: StateMachine.fromStateMachineArn(scope, 'Itself', props.arn),
    name: JsonPath.stringAt('$.execution'),
    input: TaskInput.fromJsonPathAt('$'),
    resultPath: JsonPath.DISCARD,
    taskTimeout: Timeout.duration(Duration.minutes(1)),
  });
  const alreadyStarted = { errors: ['StepFunctions.ExecutionAlreadyExistsException'] };
  carryOn.addRetry({ ...alreadyStarted, maxAttempts: 0 }).addRetry(RETRY_ANY_FAULT);
  carryOn.addCatch(done, { ...alreadyStarted, resultPath: JsonPath.DISCARD }).next(done);

  const planning = (condition: Condition): Condition => Condition.and(nextIs('plan'), condition);
  const afterPlan = new Choice(scope, 'After Plan');
  const bySize = new Choice(scope, 'By size').when(IS_LARGE, plan).otherwise(smallPlan);
  // Each size has its own waits, which saves a transition at every step.
  for (const [task, size] of [
    [plan, IS_LARGE],
    [smallPlan, Condition.not(IS_LARGE)],
  ] as const) {
    const pause = new Wait(scope, `Pause before ${task.id}`, { time: WaitTime.secondsPath('$.waitSeconds') });
    const wait = waitForWorker(scope, `Wait before ${task.id}`, props.ledger);
    wait.addCatch(task, { errors: [Errors.TIMEOUT], resultPath: JsonPath.DISCARD });
    // The batch has ended already, or the ledger has a fault.
    wait.addCatch(pause.next(task), { resultPath: JsonPath.DISCARD }).next(task);
    afterPlan.when(planning(Condition.and(size, Condition.isPresent('$.wakeUp'))), wait).when(planning(size), pause);
    task.next(afterPlan);
  }
  afterPlan.when(nextIs('continue'), carryOn).when(nextIs('report'), report).otherwise(done);
  report.next(new Choice(scope, 'After Report').when(nextIs('report'), report).otherwise(done));

  const failed = new Fail(scope, 'Failed', { error: 'CrawlFailed', cause: 'No report could be written.' });
  const stop = new Pass(scope, 'Stop the crawl', { result: Result.fromBoolean(true), resultPath: '$.failing' });
  const afterFault = new Choice(scope, 'After a fault')
    .when(Condition.booleanEquals('$.failing', true), invoking(scope, 'Give up', props.sweeper).next(failed))
    .otherwise(stop.next(plan));
  for (const task of [plan, report]) task.addCatch(afterFault, { resultPath: JsonPath.DISCARD });

  const machine = new StateMachine(scope, 'Machine', {
    stateMachineName: props.name,
    definitionBody: DefinitionBody.fromChainable(bySize),
    timeout: props.timeout,
  });
  acceptFindings(machine, {
    SF1: 'Step Functions keeps each execution history for 90 days, and each function logs its own steps.',
    SF2: 'A trace of a loop that runs for hours tells no more than the execution history.',
    IAM5: "CDK lets a task invoke its function's versions too.",
  });
}

function invoking(scope: Construct, name: string, lambdaFunction: IFunction, retry = RETRY_ANY_FAULT): LambdaInvoke {
  const task = new LambdaInvoke(scope, name, {
    lambdaFunction,
    payloadResponseOnly: true,
    retryOnServiceExceptions: false,
    taskTimeout: Timeout.duration(Duration.minutes(16)),
  });
  task.addRetry(RETRY_THROTTLING).addRetry(retry);
  return task;
}

/** Leaves its token for a worker to return, as shared/aws/wake-ups.ts describes. Waiting costs nothing. */
function waitForWorker(scope: Construct, name: string, ledger: ITable): CallAwsService {
  return new CallAwsService(scope, name, {
    service: 'dynamodb',
    action: 'updateItem',
    iamAction: 'dynamodb:UpdateItem',
    iamResources: [ledger.tableArn],
    integrationPattern: IntegrationPattern.WAIT_FOR_TASK_TOKEN,
    parameters: {
      TableName: ledger.tableName,
      Key: { [KEY]: { S: JsonPath.stringAt('$.wakeUp.key') } },
      UpdateExpression: 'SET #token = :token, #expires = :expires',
      ConditionExpression: 'attribute_not_exists(#ends) OR #ends = :none',
      ExpressionAttributeNames: { '#token': WAKE_UP.token, '#ends': WAKE_UP.ends, '#expires': EXPIRES },
      ExpressionAttributeValues: {
        ':token': { S: JsonPath.taskToken },
        ':expires': { N: JsonPath.stringAt('$.wakeUp.expires') },
        ':none': { N: '0' },
      },
    },
    taskTimeout: Timeout.at('$.wakeUp.seconds'),
    resultPath: JsonPath.DISCARD,
  });
}
