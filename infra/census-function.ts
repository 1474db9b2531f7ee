import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import {
  Architecture,
  Code,
  type FunctionProps,
  Function as Lambda,
  LoggingFormat,
  Runtime,
} from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { DEPLOYMENT_VARIABLE, type StackDeployment } from '../shared/aws/stack-deployment.ts';
import { acceptFindings } from './accepted-findings.ts';
import type { Network } from './network.ts';
import { renderCode } from './render-code.ts';

/** Found through the package's own name, so it is the same from the sources and from an installed copy. */
const BUNDLES = join(dirname(createRequire(import.meta.url).resolve('sitecensus/package.json')), 'dist', 'functions');

const EXPIRING_LOGS = { retention: RetentionDays.ONE_MONTH, removalPolicy: RemovalPolicy.DESTROY };

export interface CensusFunctionProps {
  description: string;
  memorySize: number;
  timeout: Duration;
  /** The render function is told nothing of the stack. */
  deployment?: StackDeployment;
  network?: Network;
}

/** The handler in functions/ that `id` names, with a log group and a role of its own. */
export class CensusFunction extends Construct {
  readonly lambda: Lambda;
  readonly role: Role;
  readonly #props: FunctionProps;
  readonly #network: CensusFunctionProps['network'];

  constructor(scope: Construct, id: string, { deployment, network, ...sizing }: CensusFunctionProps) {
    super(scope, id);
    const logGroup = new LogGroup(this, 'Logs', EXPIRING_LOGS);
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(this.role);
    const bundle = join(BUNDLES, id.toLowerCase());
    const hasBrowser = id === 'Render';
    this.#props = {
      ...sizing,
      ...network?.placeFor(this.role),
      code: hasBrowser ? renderCode(bundle) : Code.fromAsset(bundle),
      handler: 'index.handler',
      runtime: Runtime.NODEJS_24_X,
      // The browser's package holds no other build.
      architecture: hasBrowser ? Architecture.X86_64 : Architecture.ARM_64,
      role: this.role,
      logGroup,
      loggingFormat: LoggingFormat.JSON,
      environment: deployment && { [DEPLOYMENT_VARIABLE]: Stack.of(this).toJsonString(deployment) },
    };
    this.#network = network;
    this.lambda = this.withMemory('Function', sizing.memorySize);
    acceptFindings(this.role, {
      IAM5: 'Crawl ids and schedule names are made at run time, so they are wildcards under a fixed prefix.',
    });
  }

  /** A function of this code, role and log group. */
  withMemory(id: string, memorySize: number): Lambda {
    const lambda = new Lambda(this, id, { ...this.#props, memorySize });
    if (this.#network) lambda.node.addDependency(this.#network);
    acceptFindings(lambda, { L1: 'Node.js 24 is supported, and the newest that LocalStack 4.14.0 runs.' });
    return lambda;
  }

  allow(service: string, actions: string[], ...resources: string[]): void {
    this.role.addToPolicy(new PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources }));
  }
}
