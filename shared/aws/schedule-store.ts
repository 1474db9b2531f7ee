import type { Scheduler as EventBridge } from '@aws-sdk/client-scheduler';
import { badCursor } from '../service/api/request-reading.ts';
import type { Scheduler } from '../service/ports.ts';
import { toSchedulerTerms } from '../service/schedules/schedule.ts';
import { SettingsError } from '../settings/settings.ts';
import { isNamed, nullOn } from './service-errors.ts';
import type { ScheduleGroup } from './stack-deployment.ts';

/** By default, Scheduler tries for a day to deliver a firing. */
const BRIEFLY = { MaximumEventAgeInSeconds: 120 };

/** The stack's schedules. Each is defined by its own target's input, whether the API or CloudFormation made it. */
export function scheduleStore(client: EventBridge, { group, targetArn, roleArn }: ScheduleGroup): Scheduler {
  const at = (Name: string): { Name: string; GroupName: string } => ({ Name, GroupName: group });
  return {
    async save(schedule) {
      const { expression, input } = toSchedulerTerms(schedule);
      const request = {
        ...at(schedule.name),
        ScheduleExpression: expression,
        ScheduleExpressionTimezone: schedule.timeZone,
        FlexibleTimeWindow: { Mode: 'OFF' as const },
        Target: { Arn: targetArn, RoleArn: roleArn, Input: input, ...(schedule.onceAt && { RetryPolicy: BRIEFLY }) },
        ...(schedule.onceAt && { ActionAfterCompletion: 'DELETE' as const }),
      };
      try {
        const created = await nullOn(client.createSchedule(request), 'ConflictException');
        if (!created) await client.updateSchedule(request);
      } catch (error) {
        if (!isNamed(error, 'ValidationException')) throw error;
        throw new SettingsError('body', `Scheduler refused it: ${error.message}`);
      }
    },
    async find(name) {
      const found = await nullOn(client.getSchedule(at(name)), 'ResourceNotFoundException');
      return found?.Target?.Input ? JSON.parse(found.Target.Input).schedule : null;
    },
    async names(limit, after) {
      const list = client.listSchedules({ GroupName: group, MaxResults: limit, NextToken: after });
      const { Schedules = [], NextToken = null } = await list.catch((error) => {
        throw after !== undefined && isNamed(error, 'ValidationException') ? badCursor() : error;
      });
      return { names: Schedules.flatMap(({ Name }) => Name ?? []), next: NextToken };
    },
    async remove(name) {
      await nullOn(client.deleteSchedule(at(name)), 'ResourceNotFoundException');
    },
  };
}
