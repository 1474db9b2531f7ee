import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import type { ListInput } from '../shared/read/list/list-input.ts';
import { type CloudTuning, tuningSchema } from '../shared/service/deployment.ts';
import { MOST_URLS } from '../shared/settings/options.ts';
import type { SettingsInput } from '../shared/settings/settings.ts';

const SECONDS_A_DAY = 86_400;

/** A template is no place for a secret, so an audit with a log-in or a webhook is scheduled through the API. */
export interface ScheduledAudit extends Partial<Omit<SettingsInput, 'headers' | 'notify'>> {
  /** In the place of `urls`: checks just these URLs. */
  list?: ListInput;
  /** Five fields, as in crontab. */
  cron: string;
  /** A name from the IANA database. Default: UTC. */
  timeZone?: string;
}

export interface SiteCensusProps {
  /** Recurring audits, by name. */
  schedules?: Record<string, ScheduledAudit>;
  /** An address that gets notices and alarms. */
  email?: string;
  /** The private ranges, in CIDR notation, that may be requested. Default: none. */
  allowedRanges?: string[];
  /** The most URLs that one crawl may request. Default: 1,000,000. */
  maxUrls?: number;
  /** The most seconds that one crawl may take. Default: a day. */
  maxTime?: number;
  /** How many days stored pages are kept. Reports are kept for good. Default: 90. */
  pageDays?: number;
  /** The most workers at once, over all crawls: two spare ones, and at least two others. Default: 6, of a new account's 10. */
  maxWorkers?: number;
  /** Each worker's memory in MB. Default: 1024. */
  workerMemory?: number;
  /** Adds a function that renders pages in a browser. It needs `@sparticuz/chromium` installed. Default: false. */
  render?: boolean;
  /**
   * Where sites and webhooks are requested from. `true` makes a VPC with one outgoing address, for about $37 a month.
   * A private site also needs `allowedRanges`. Default: no VPC.
   */
  vpc?: IVpc | boolean;
  /** In your own VPC. Default: one private subnet in each zone. */
  vpcSubnets?: SubnetSelection;
  /** In your own VPC. Default: a new group that lets everything out and nothing in. */
  securityGroups?: ISecurityGroup[];
  /**
   * In your own VPC. `gateways` adds the free endpoints of S3 and DynamoDB. `all` adds every endpoint that subnets
   * without NAT need, and `existing` says that they reach AWS already. Default: none is added.
   */
  vpcEndpoints?: 'gateways' | 'all' | 'existing';
  /** In your own VPC, with dual-stack subnets: also request over IPv6. Default: false. */
  vpcIpv6?: boolean;
  tuning?: Partial<CloudTuning>;
}

const FOR_YOUR_OWN_VPC = ['vpcSubnets', 'securityGroups', 'vpcEndpoints', 'vpcIpv6'] as const;

export type NetworkOptions = Pick<SiteCensusProps, (typeof FOR_YOUR_OWN_VPC)[number] | 'render'> & {
  vpc: IVpc | true;
  allowedRanges: string[];
};

const count = z.int().min(1);

const propsSchema = z.strictObject({
  schedules: z.record(z.string(), z.looseObject({})).default({}),
  email: z.string().min(1).optional(),
  allowedRanges: z.array(z.string().refine(ipaddr.isValidCIDR, 'must be a range such as 10.0.0.0/8')).default([]),
  maxUrls: count.max(MOST_URLS).default(1_000_000),
  maxTime: count.max(7 * SECONDS_A_DAY).default(SECONDS_A_DAY),
  pageDays: count.default(90),
  // Lambda's own bounds.
  maxWorkers: count.min(2).max(1000).default(6),
  workerMemory: count.min(512).max(10_240).default(1024),
  render: z.boolean().default(false),
  vpc: z
    .custom<IVpc | boolean>(
      (vpc) => typeof vpc === 'boolean' || (Construct.isConstruct(vpc) && 'vpcId' in vpc),
      'must be true or a VPC, which in the context is an id such as vpc-0abc1234',
    )
    .default(false),
  vpcSubnets: z
    .custom<SubnetSelection>((given) => given?.constructor === Object, 'must be a SubnetSelection')
    .optional(),
  securityGroups: z
    .array(z.custom<ISecurityGroup>(Construct.isConstruct, 'must be a security group'))
    .min(1)
    .max(5)
    .optional(),
  vpcEndpoints: z.enum(['gateways', 'all', 'existing']).optional(),
  vpcIpv6: z.boolean().optional(),
  tuning: tuningSchema.prefault({}),
});

export const PROP_NAMES = propsSchema.keyof().options;

export function checkProps(props: SiteCensusProps): z.output<typeof propsSchema> {
  const stray = typeof props.vpc === 'object' ? undefined : FOR_YOUR_OWN_VPC.find((name) => props[name] !== undefined);
  if (stray) throw badOption(stray, 'applies only if vpc names a VPC of your own');
  const parsed = propsSchema.safeParse(props);
  if (parsed.success) return parsed.data;
  throw new Error(`SiteCensus has a bad option:\n${z.prettifyError(parsed.error)}`);
}

export function badOption(name: keyof SiteCensusProps, why: string): Error {
  return new Error(`SiteCensus has a bad option:\n${name}: ${why}.`);
}
