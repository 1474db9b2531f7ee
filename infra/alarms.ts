import { Stack } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import { Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { METRICS_NAMESPACE } from '../shared/aws/stack-deployment.ts';

export interface AlarmsProps {
  /** The `service` dimension of the functions' metrics. */
  service: string;
  api: RestApi;
  deadLetters: IQueue;
  trigger: IFunction;
  sweeper: IFunction;
}

/** Faults of the stack itself. They have their own topic, since notices are for a site's owner. */
export function createAlarms(parent: Construct, id: string, props: AlarmsProps): Topic {
  const { service, api, deadLetters, trigger, sweeper } = props;
  const scope = new Construct(parent, id);
  const topic = new Topic(scope, 'Topic', { enforceSSL: true });
  // The policy that enforces TLS replaces the default one, under which CloudWatch could publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );

  const faults = new Metric({
    namespace: METRICS_NAMESPACE,
    metricName: 'CrawlFaults',
    dimensionsMap: { service },
    statistic: 'Sum',
  });
  const onAny = { threshold: 1, evaluationPeriods: 1, treatMissingData: TreatMissingData.NOT_BREACHING };
  const alarm = (name: string, metric: Metric, alarmDescription: string): void =>
    metric.createAlarm(scope, name, { ...onAny, alarmDescription }).addAlarmAction(new SnsAction(topic));
  alarm('CrawlFaults', faults, 'A crawl ended early because of a fault in the stack.');
  alarm('DeadLetters', deadLetters.metricApproximateNumberOfMessagesVisible(), 'A batch kept failing.');
  alarm('ApiErrors', api.metricServerError(), 'The API answered with a 5xx status.');
  alarm('TriggerErrors', trigger.metricErrors(), 'A schedule fired, and its crawl could not be started.');
  alarm('SweeperErrors', sweeper.metricErrors(), 'The sweeper failed, so a site may stay locked.');
  return topic;
}
