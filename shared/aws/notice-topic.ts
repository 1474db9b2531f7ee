import { PublishCommand, type SNSClient } from '@aws-sdk/client-sns';
import type { Notice } from '../service/schedules/notice.ts';

export class NoticeTopic {
  readonly #sns: SNSClient;
  readonly #arn: string;

  constructor(sns: SNSClient, arn: string) {
    this.#sns = sns;
    this.#arn = arn;
  }

  async publish({ schedule, event, subject, text }: Notice): Promise<void> {
    await this.#sns.send(
      new PublishCommand({
        TopicArn: this.#arn,
        Subject: subject,
        Message: text,
        // For subscriptions' filter policies.
        MessageAttributes: {
          schedule: { DataType: 'String', StringValue: schedule },
          event: { DataType: 'String', StringValue: event },
        },
      }),
    );
  }
}
