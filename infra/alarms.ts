import { Duration, Stack } from 'aws-cdk-lib';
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
export class Alarms extends Construct {
  readonly topic: Topic;

  constructor(scope: Construct, id: string, { service, api, deadLetters, trigger, sweeper }: AlarmsProps) {
    super(scope, id);
    this.topic = new Topic(this, 'Topic', { enforceSSL: true });
    // The policy that enforces TLS replaces the default one, under which CloudWatch could publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );

    const faults = new Metric({
      namespace: METRICS_NAMESPACE,
      metricName: 'CrawlFaults',
      dimensionsMap: { service },
      statistic: 'Sum',
    });
    this.#alarm('CrawlFaults', faults, 'A crawl ended early because of a fault in the stack.');
    this.#alarm('DeadLetters', deadLetters.metricApproximateNumberOfMessagesVisible(), 'A batch kept failing.');
    this.#alarm('ApiErrors', api.metricServerError(), 'The API answered with a 5xx status.');
    this.#alarm('TriggerErrors', trigger.metricErrors(), 'A schedule fired, and its crawl could not be started.');
    this.#alarm('SweeperErrors', sweeper.metricErrors(), 'The sweeper failed, so a site may stay locked.');
  }

  #alarm(id: string, metric: Metric, alarmDescription: string): void {
    metric
      .with({ period: Duration.minutes(5) })
      .createAlarm(this, id, {
        alarmDescription,
        threshold: 1,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
      })
      .addAlarmAction(new SnsAction(this.topic));
  }
}
