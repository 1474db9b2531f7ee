import {
  CfnEIP,
  Connections,
  GatewayVpcEndpoint,
  GatewayVpcEndpointAwsService,
  type IConnectable,
  InterfaceVpcEndpoint,
  InterfaceVpcEndpointAwsService,
  IpAddresses,
  type IVpc,
  NatProvider,
  SecurityGroup,
  type SubnetSelection,
  SubnetType,
  Vpc,
} from 'aws-cdk-lib/aws-ec2';
import { Effect, type IRole, Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { FunctionOptions } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { acceptFindings } from './accepted-findings.ts';
import type { NetworkOptions } from './props.ts';
import { checkedSubnets } from './subnet-checks.ts';

/** Small and out of the way, in case it is peered later. */
const OWN_RANGE = '10.255.255.0/24';

/** Lambda's guide, "Giving Lambda functions access to resources in an Amazon VPC", wants these on every resource. */
const INTERFACE_ACTIONS = [
  'ec2:AssignPrivateIpAddresses',
  'ec2:CreateNetworkInterface',
  'ec2:DeleteNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:UnassignPrivateIpAddresses',
];

/** The place in a VPC of the functions that request sites and webhooks. */
export class Network extends Construct implements IConnectable {
  readonly vpc: IVpc;
  /** Name it as the source in a site's security group. */
  readonly connections: Connections;
  /** With `vpc: true`: the public address that every request comes from. */
  readonly outgoingAddress?: string;
  private readonly subnets: SubnetSelection;
  private readonly interfacePolicy: Policy;

  constructor(
    scope: Construct,
    id: string,
    private readonly options: NetworkOptions,
  ) {
    super(scope, id);
    if (options.vpc === true) {
      const address = new CfnEIP(this, 'Address', { domain: 'vpc' });
      this.outgoingAddress = address.attrPublicIp;
      this.vpc = this.createVpc(address);
    } else this.vpc = options.vpc;
    this.subnets = checkedSubnets(this, this.vpc, options);
    this.interfacePolicy = this.createInterfacePolicy();
    this.connections = new Connections({ securityGroups: options.securityGroups ?? [this.createSecurityGroup()] });

    const endpoints = options.vpc === true ? 'gateways' : options.vpcEndpoints;
    if (endpoints !== 'gateways' && endpoints !== 'all') return;
    // They are free, and keep stored pages out of a NAT gateway's bill.
    const gateway = { vpc: this.vpc, subnets: [this.subnets] };
    new GatewayVpcEndpoint(this, 'S3', { ...gateway, service: GatewayVpcEndpointAwsService.S3 });
    new GatewayVpcEndpoint(this, 'DynamoDb', { ...gateway, service: GatewayVpcEndpointAwsService.DYNAMODB });
    if (endpoints === 'all') this.addInterfaceEndpoints();
  }

  /** Lets Lambda attach a function of this role, and gives that function's settings. */
  placeFor(role: IRole): Pick<FunctionOptions, 'vpc' | 'vpcSubnets' | 'securityGroups' | 'ipv6AllowedForDualStack'> {
    this.interfacePolicy.attachToRole(role);
    const { securityGroups } = this.connections;
    // CloudFormation does not reset it when it is left out.
    const ipv6AllowedForDualStack = this.options.vpcIpv6 ?? false;
    return { vpc: this.vpc, vpcSubnets: this.subnets, securityGroups, ipv6AllowedForDualStack };
  }

  /** One address means one NAT gateway, and a second zone would fail with it. */
  private createVpc(address: CfnEIP): Vpc {
    const vpc = new Vpc(this, 'Vpc', {
      ipAddresses: IpAddresses.cidr(OWN_RANGE),
      maxAzs: 1,
      natGatewayProvider: NatProvider.gateway({ eipAllocationIds: [address.attrAllocationId] }),
      subnetConfiguration: [
        { name: 'Gateway', subnetType: SubnetType.PUBLIC, mapPublicIpOnLaunch: false },
        { name: 'Functions', subnetType: SubnetType.PRIVATE_WITH_EGRESS },
      ],
    });
    acceptFindings(vpc, { VPC7: 'Nothing can connect in, and each report lists the URLs that were requested.' });
    return vpc;
  }

  /** Apart from the roles' own policies, so that it is still there while the option is being turned off. */
  private createInterfacePolicy(): Policy {
    const everywhere = { actions: INTERFACE_ACTIONS, resources: ['*'] };
    // Only calls from a function's own code have this key.
    const conditions = { ArnLike: { 'lambda:SourceFunctionArn': 'arn:*:lambda:*:*:function:*' } };
    const policy = new Policy(this, 'Interfaces', {
      statements: [
        new PolicyStatement(everywhere),
        new PolicyStatement({ ...everywhere, effect: Effect.DENY, conditions }),
      ],
    });
    acceptFindings(policy, { IAM5: "Lambda needs these on every resource. The functions' own code is denied them." });
    return policy;
  }

  private createSecurityGroup(): SecurityGroup {
    const group = new SecurityGroup(this, 'Functions', {
      vpc: this.vpc,
      description: 'The sitecensus functions that request sites and webhooks. Nothing may connect to them.',
      allowAllIpv6Outbound: this.options.vpcIpv6,
    });
    // The group cannot be deleted until Lambda has deleted its network interfaces, which takes the policy.
    group.node.addDependency(this.interfacePolicy);
    return group;
  }

  /** The other services that the functions call. Logs and metrics do not pass through the VPC. */
  private addInterfaceEndpoints(): void {
    const { KMS, LAMBDA, SNS, SQS, STEP_FUNCTIONS } = InterfaceVpcEndpointAwsService;
    const services = {
      Kms: KMS,
      Sns: SNS,
      Sqs: SQS,
      States: STEP_FUNCTIONS,
      ...(this.options.render && { Lambda: LAMBDA }),
    };
    const subnets = { ...this.subnets, onePerAz: true };
    for (const [id, service] of Object.entries(services)) {
      // Private DNS sends the whole VPC's calls to an endpoint, so it must be open to all of the VPC.
      const endpoint = new InterfaceVpcEndpoint(this, id, { vpc: this.vpc, service, subnets, open: true });
      endpoint.connections.allowDefaultPortFrom(this);
      acceptFindings(endpoint, { EC23: "It is open to the VPC's own range, which may be known only at deployment." });
    }
  }
}
