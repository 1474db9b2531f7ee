import { randomUUID } from 'node:crypto';
import { CloudWatchLogsClient, paginateFilterLogEvents } from '@aws-sdk/client-cloudwatch-logs';
import { InvokeCommand, LambdaClient, paginateListFunctions } from '@aws-sdk/client-lambda';
import { GetScheduleCommand, SchedulerClient } from '@aws-sdk/client-scheduler';
import { paginateGetExecutionHistory, paginateListExecutions, SFNClient } from '@aws-sdk/client-sfn';
import { SNSClient, SubscribeCommand } from '@aws-sdk/client-sns';
import {
  CreateQueueCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SetQueueAttributesCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import { expect } from 'vitest';
import { connect } from '../../shared/aws/connect.ts';
import { nullOn } from '../../shared/aws/service-errors.ts';
import { deployed } from './stack.ts';

// What an administrator of the account can see and do, behind the API.

async function all(pages, field) {
  const items = [];
  for await (const page of pages) items.push(...page[field]);
  return items;
}

let listing = null;

/** Plan has two. */
async function functionsOf(job, stack = deployed.open) {
  listing ??= all(paginateListFunctions({ client: new LambdaClient() }, {}), 'Functions');
  return (await listing).filter(({ FunctionName }) => FunctionName.startsWith(`${stack.name}-Census${job}`));
}

const functionOf = async (job, stack = deployed.open) => (await functionsOf(job, stack))[0];

/** The stack's own adapters, with the administrator's rights. */
export const cloudOfStack = async (stack = deployed.open) =>
  connect((await functionOf('Api', stack)).Environment.Variables);

export async function invoke(job, payload) {
  const { FunctionName } = await functionOf(job);
  const reply = await new LambdaClient().send(new InvokeCommand({ FunctionName, Payload: payload }));
  expect(reply.FunctionError, reply.Payload.transformToString()).toBeUndefined();
}

/** LocalStack logs to the default group, whichever a function names, and makes that at the first line. */
export async function logOf(job, stack = deployed.open) {
  const groupOf = ({ FunctionName, LoggingConfig }) =>
    deployed.isLocalStack ? `/aws/lambda/${FunctionName}` : LoggingConfig.LogGroup;
  const client = new CloudWatchLogsClient();
  const events = [];
  for (const logGroupName of new Set((await functionsOf(job, stack)).map(groupOf))) {
    const reading = all(paginateFilterLogEvents({ client }, { logGroupName }), 'events');
    events.push(...((await nullOn(reading, 'ResourceNotFoundException')) ?? []));
  }
  return events.map(({ message }) => message).join('\n');
}

export async function executionsOf(crawlId) {
  const { machineArn } = (await cloudOfStack()).deployment;
  const client = new SFNClient();
  const executions = await all(paginateListExecutions({ client }, { stateMachineArn: machineArn }), 'executions');
  const withHistory = async ({ executionArn, status }) => {
    return {
      executionArn,
      status,
      events: await all(paginateGetExecutionHistory({ client }, { executionArn }), 'events'),
    };
  };
  return Promise.all(executions.filter(({ name }) => name.startsWith(`${crawlId}_`)).map(withHistory));
}

export async function schedulerEntry(Name) {
  const { group } = (await cloudOfStack()).deployment.scheduleGroup;
  return new SchedulerClient().send(new GetScheduleCommand({ Name, GroupName: group }));
}

/** Delivers a schedule's target as Scheduler does at `time`. */
export async function deliverFiring(name, time) {
  const { Target } = await schedulerEntry(name);
  await invoke('Trigger', Target.Input.replace('<aws.scheduler.scheduled-time>', time));
}

/** Subscribes to one schedule's notices. The function that it gives lists all that have come. */
export async function listenForNotices(schedule) {
  const sqs = new SQSClient({ useQueueUrlAsEndpoint: false });
  const TopicArn = deployed.open.noticeTopic;
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: `notices-${randomUUID()}` }));
  const { Attributes } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['QueueArn'] }));
  const Resource = Attributes.QueueArn;
  const Statement = [
    { Effect: 'Allow', Principal: { Service: 'sns.amazonaws.com' }, Action: 'sqs:SendMessage', Resource },
  ];
  const Policy = JSON.stringify({ Version: '2012-10-17', Statement });
  await sqs.send(new SetQueueAttributesCommand({ QueueUrl, Attributes: { Policy, VisibilityTimeout: '3600' } }));
  const FilterPolicy = JSON.stringify({ schedule: [schedule] });
  await new SNSClient().send(
    new SubscribeCommand({ TopicArn, Protocol: 'sqs', Endpoint: Resource, Attributes: { FilterPolicy } }),
  );

  const notices = [];
  return async () => {
    for (;;) {
      const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 1 }));
      if (Messages.length === 0) return notices;
      notices.push(...Messages.map(({ Body }) => JSON.parse(Body)));
    }
  };
}
