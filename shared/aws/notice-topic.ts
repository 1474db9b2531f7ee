import { PublishCommand, type SNSClient } from '@aws-sdk/client-sns';
import type { Cloud } from '../service/ports.ts';

export function noticeTopic(sns: SNSClient, TopicArn: string): Cloud['notices'] {
  return {
    async publish({ schedule, event, subject, text }) {
      // For subscriptions' filter policies.
      const MessageAttributes = {
        schedule: { DataType: 'String', StringValue: schedule },
        event: { DataType: 'String', StringValue: event },
      };
      await sns.send(new PublishCommand({ TopicArn, Subject: subject, Message: text, MessageAttributes }));
    },
  };
}
