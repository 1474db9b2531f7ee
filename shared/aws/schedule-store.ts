import {
  CreateScheduleCommand,
  DeleteScheduleCommand,
  GetScheduleCommand,
  ListSchedulesCommand,
  type SchedulerClient,
  UpdateScheduleCommand,
} from '@aws-sdk/client-scheduler';
import { type Schedule, toSchedulerTerms } from '../service/schedules/schedule.ts';
import { nullOn } from './service-errors.ts';

export interface ScheduleGroup {
  group: string;
  /** The function that each firing invokes, and the role that Scheduler does it with. */
  targetArn: string;
  roleArn: string;
}

/** The stack's schedules. Each is defined by its own target's input, whether the API or CloudFormation made it. */
export class ScheduleStore {
  readonly #scheduler: SchedulerClient;
  readonly #place: ScheduleGroup;

  constructor(scheduler: SchedulerClient, place: ScheduleGroup) {
    this.#scheduler = scheduler;
    this.#place = place;
  }

  async save(schedule: Schedule): Promise<void> {
    const { expression, timeZone, input } = toSchedulerTerms(schedule);
    const request = {
      ...this.#at(schedule.name),
      ScheduleExpression: expression,
      ScheduleExpressionTimezone: timeZone,
      FlexibleTimeWindow: { Mode: 'OFF' as const },
      Target: { Arn: this.#place.targetArn, RoleArn: this.#place.roleArn, Input: input },
    };
    const created = await nullOn(this.#scheduler.send(new CreateScheduleCommand(request)), 'ConflictException');
    if (!created) await this.#scheduler.send(new UpdateScheduleCommand(request));
  }

  async find(name: string): Promise<Schedule | null> {
    const found = await nullOn(
      this.#scheduler.send(new GetScheduleCommand(this.#at(name))),
      'ResourceNotFoundException',
    );
    return found?.Target?.Input ? JSON.parse(found.Target.Input).schedule : null;
  }

  async names(limit: number, token?: string): Promise<{ names: string[]; next: string | null }> {
    const { Schedules = [], NextToken = null } = await this.#scheduler.send(
      new ListSchedulesCommand({ GroupName: this.#place.group, MaxResults: limit, NextToken: token }),
    );
    return { names: Schedules.flatMap(({ Name }) => Name ?? []), next: NextToken };
  }

  async remove(name: string): Promise<void> {
    await nullOn(this.#scheduler.send(new DeleteScheduleCommand(this.#at(name))), 'ResourceNotFoundException');
  }

  #at(name: string): { Name: string; GroupName: string } {
    return { Name: name, GroupName: this.#place.group };
  }
}
