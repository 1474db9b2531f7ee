import { type App, CfnOutput, Stack } from 'aws-cdk-lib';
import { PROP_NAMES, type SiteCensusProps } from './props.ts';
import { SiteCensus } from './site-census.ts';

/** The stack that `cdk deploy` makes. Its options come from the context: cdk.json, or `-c name=value`. */
export function createStack(app: App): Stack {
  const stack = new Stack(app, app.node.tryGetContext('stackName') ?? 'SiteCensus', {
    description: 'sitecensus: a site crawler and link checker.',
  });
  const props = PROP_NAMES.map((name) => [name, fromContext(name, app.node.tryGetContext(name))]);
  const census = new SiteCensus(stack, 'Census', Object.fromEntries(props) as SiteCensusProps);

  new CfnOutput(stack, 'ApiUrl', { value: census.api.url });
  new CfnOutput(stack, 'Bucket', { value: census.bucket.bucketName });
  new CfnOutput(stack, 'NoticeTopic', { value: census.notices.topicArn });
  new CfnOutput(stack, 'AlarmTopic', { value: census.alarms.topicArn });
  return stack;
}

/** The command line gives every value as text. */
function fromContext(name: string, value: unknown): unknown {
  if (typeof value !== 'string' || name === 'email') return value;
  if (name === 'allowedRanges' && !value.startsWith('[')) return value.split(/[\s,]+/).filter(Boolean);
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
