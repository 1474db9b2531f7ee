import { type App, CfnOutput, Stack } from 'aws-cdk-lib';
import { type IVpc, SecurityGroup, type SubnetSelection, Vpc } from 'aws-cdk-lib/aws-ec2';
import { badOption, PROP_NAMES, type SiteCensusProps } from './props.ts';
import { SiteCensus } from './site-census.ts';

const LISTS = ['allowedRanges', 'vpcSubnets', 'securityGroups'];

/** The stack that `cdk deploy` makes. Its options come from the context: cdk.json, or `-c name=value`. */
export function createStack(app: App): Stack {
  const props = Object.fromEntries(PROP_NAMES.map((name) => [name, fromContext(name, app.node.tryGetContext(name))]));
  const namesVpc = /^vpc-[\da-f]+$/.test(String(props.vpc));
  // The CDK looks a VPC up only for a stack that names its account and region.
  const { CDK_DEFAULT_ACCOUNT: account, CDK_DEFAULT_REGION: region } = process.env;
  if (namesVpc && !(account && region))
    throw badOption('vpc', 'is looked up in your account, which needs AWS credentials and a region');
  const stack = new Stack(app, app.node.tryGetContext('stackName') ?? 'SiteCensus', {
    description: 'sitecensus: a site crawler and link checker.',
    env: namesVpc ? { account, region } : undefined,
  });
  const census = new SiteCensus(stack, 'Census', { ...props, ...(namesVpc && lookUpNetwork(stack, props)) });

  new CfnOutput(stack, 'ApiUrl', { value: census.api.url });
  new CfnOutput(stack, 'Bucket', { value: census.bucket.bucketName });
  new CfnOutput(stack, 'NoticeTopic', { value: census.notices.topicArn });
  new CfnOutput(stack, 'AlarmTopic', { value: census.alarms.topicArn });
  const outgoingAddress = census.network?.outgoingAddress;
  if (outgoingAddress) new CfnOutput(stack, 'OutgoingAddress', { value: outgoingAddress });
  return stack;
}

/** The context has ids where the construct takes objects. */
function lookUpNetwork(
  stack: Stack,
  { vpc: vpcId, vpcSubnets, securityGroups }: Record<string, unknown>,
): SiteCensusProps {
  const vpc = Vpc.fromLookup(stack, 'Vpc', { vpcId: String(vpcId) });
  const subnetIds = idsIn('vpcSubnets', 'subnet', vpcSubnets);
  return {
    vpc,
    vpcSubnets: subnetIds && subnetsOf(vpc, subnetIds),
    securityGroups: idsIn('securityGroups', 'sg', securityGroups)?.map((id) =>
      SecurityGroup.fromSecurityGroupId(stack, id, id, { mutable: false }),
    ),
  };
}

function subnetsOf(vpc: IVpc, ids: string[]): SubnetSelection {
  const all = [...vpc.privateSubnets, ...vpc.isolatedSubnets, ...vpc.publicSubnets];
  const unknown = ids.find((id) => !all.some(({ subnetId }) => subnetId === id));
  if (unknown && !vpc.selectSubnets().isPendingLookup) {
    throw badOption('vpcSubnets', `${unknown} is not in ${vpc.vpcId}. If it is new, run "cdk context --clear"`);
  }
  return { subnets: all.filter(({ subnetId }) => ids.includes(subnetId)) };
}

function idsIn(name: keyof SiteCensusProps, prefix: string, value: unknown): string[] | undefined {
  if (value === undefined) return undefined;
  const isId = (id: unknown): boolean => new RegExp(`^${prefix}-[\\da-f]+$`).test(String(id));
  if (Array.isArray(value) && value.every(isId)) return [...new Set<string>(value)];
  throw badOption(name, `must be a list of ids such as ${prefix}-0abc1234`);
}

/** The command line gives every value as text. */
function fromContext(name: string, value: unknown): unknown {
  if (typeof value !== 'string' || name === 'email') return value;
  if (LISTS.includes(name) && !value.startsWith('[')) return value.split(/[\s,]+/).filter(Boolean);
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
