import { Names, Stack } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnSchedule, CfnScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import { Construct } from 'constructs';
import type { ScheduleGroup } from '../shared/aws/stack-deployment.ts';
import type { Ceilings } from '../shared/service/deployment.ts';
import { defineSchedule, type Schedule, toSchedulerTerms } from '../shared/service/schedules/schedule.ts';
import { SettingsError } from '../shared/settings/settings.ts';

export interface SchedulesProps {
  trigger: IFunction;
  audits: Record<string, object>;
  ceilings: Ceilings;
}

/** The group that holds the stack's schedules and the API's, and the role that they fire with. */
export class Schedules extends Construct {
  readonly place: ScheduleGroup;
  /** Matches every schedule in the group. */
  readonly arnPattern: string;

  constructor(scope: Construct, id: string, { trigger, audits, ceilings }: SchedulesProps) {
    super(scope, id);
    const stack = Stack.of(this);
    const name = Names.uniqueResourceName(this, { maxLength: 64, separator: '-', allowedSpecialCharacters: '-' });
    const group = new CfnScheduleGroup(this, 'Group', { name });
    const role = new Role(this, 'Role', {
      assumedBy: new ServicePrincipal('scheduler.amazonaws.com', {
        conditions: { StringEquals: { 'aws:SourceAccount': stack.account, 'aws:SourceArn': group.attrArn } },
      }),
    });
    role.addToPolicy(new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [trigger.functionArn] }));
    this.place = { group: group.ref, targetArn: trigger.functionArn, roleArn: role.roleArn };
    this.arnPattern = stack.formatArn({ service: 'scheduler', resource: 'schedule', resourceName: `${name}/*` });

    for (const [auditName, audit] of Object.entries(audits)) {
      const schedule = checked(auditName, audit, ceilings);
      const { expression, input } = toSchedulerTerms(schedule);
      new CfnSchedule(this, `Audit-${auditName}`, {
        name: auditName,
        groupName: group.ref,
        scheduleExpression: expression,
        scheduleExpressionTimezone: schedule.timeZone,
        flexibleTimeWindow: { mode: 'OFF' },
        target: { arn: trigger.functionArn, roleArn: role.roleArn, input },
      });
    }
  }
}

function checked(name: string, audit: object, ceilings: Ceilings): Schedule {
  try {
    const { schedule } = defineSchedule(name, audit, 'stack', ceilings);
    if (Reflect.get(audit, 'notify') !== undefined)
      throw new SettingsError('notify', "a template cannot keep a webhook's URL secret; use the API");
    if (!schedule.loggedIn) return schedule;
    throw new SettingsError(
      'headers',
      "a template cannot keep headers or passwords secret, nor a start URL's token; use the API",
    );
  } catch (error) {
    throw error instanceof SettingsError ? new Error(`Schedule "${name}": ${error.message}`) : error;
  }
}
