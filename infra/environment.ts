import { Stack, Token } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { DEPLOYMENT_VARIABLE, type StackDeployment } from '../shared/aws/stack-deployment.ts';
import { badOption } from './props.ts';

/** Lambda's limit. It measures all variables as one JSON object. */
const MOST_BYTES = 4096;
/** What an ARN or a URL adds to a name, on average: the service, the region and the account. */
const PLACE = 42;
/** What CloudFormation adds to the stack's name and a construct's path: a hash and a random ending. */
const ENDING = 36;

/** Refuses a deployment that is too large for a function's variables. CloudFormation would fail halfway through. */
export function checkEnvironment(scope: Construct, deployment: StackDeployment): void {
  const stack = Stack.of(scope);
  const nameLength = stack.stackName.length + scope.node.path.length - stack.node.path.length + ENDING;
  const { allowedRanges } = deployment;
  let fitting = allowedRanges.length;
  const bytesWith = (count: number): number =>
    bytesOf({ ...deployment, allowedRanges: allowedRanges.slice(0, count) }, nameLength);
  while (fitting > 0 && bytesWith(fitting) > MOST_BYTES) fitting--;
  if (fitting === allowedRanges.length) return;
  const why = `Lambda's 4 KB of environment hold about ${fitting} of these ${allowedRanges.length} ranges`;
  throw badOption('allowedRanges', `${why}. Join neighbours into wider ones`);
}

/** Names are given only during the deploy, so each counts with the length that it is likely to have. */
function bytesOf(deployment: StackDeployment, nameLength: number): number {
  const json = JSON.stringify(deployment, (key, value) => {
    if (typeof value !== 'string' || !Token.isUnresolved(value)) return value;
    return '.'.repeat(nameLength + (/(Arn|Url)$/.test(key) ? PLACE : 0));
  });
  return Buffer.byteLength(JSON.stringify({ [DEPLOYMENT_VARIABLE]: json }));
}
