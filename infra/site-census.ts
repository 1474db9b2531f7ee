import { ArnFormat, Duration, Names, Stack } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { RENDER_FUNCTION, type StackDeployment } from '../shared/aws/stack-deployment.ts';
import { REPORT_GRACE_SECONDS } from '../shared/service/deployment.ts';
import { createAlarms } from './alarms.ts';
import { CensusFunction } from './census-function.ts';
import { createCrawlMachine } from './crawl-machine.ts';
import { checkEnvironment } from './environment.ts';
import { createGateway } from './gateway.ts';
import { Network } from './network.ts';
import { grantPermissions } from './permissions.ts';
import { checkProps, type SiteCensusProps } from './props.ts';
import { Schedules } from './schedules.ts';
import { Storage } from './storage.ts';

const LONGEST_RUN = Duration.minutes(15);
/** The most that a new account may have. */
const LARGE_MEMORY = 3008;
/** Plan mostly waits for the network, so a crawl has this much until its frontier needs more. */
const SMALL_PLAN_MEMORY = 1024;
/** The workers for overdue batches. It is also the least that an event source may have. */
const SPARE_WORKERS = 2;
/** More than a year, so that a yearly schedule still finds its notes. */
const HISTORY_DAYS = 400;
/** These request sites or webhooks, so they join a VPC. Render stays out: it runs strangers' scripts, and requests nothing. */
const OUTGOING = ['Plan', 'Worker', 'Report', 'Sweeper'];

/** A serverless site crawler: its API, state machine, workers, storage, schedules and alarms. */
export class SiteCensus extends Construct {
  readonly api: RestApi;
  /** Reports are under `crawls/<id>/`, and each schedule's newest under `schedules/<name>/latest/`. */
  readonly bucket: IBucket;
  /** Gets a message when a scheduled audit has news. */
  readonly notices: ITopic;
  /** Gets a message when the stack itself has a fault. */
  readonly alarms: ITopic;
  /** With the option `vpc`. */
  readonly network?: Network;

  constructor(scope: Construct, id: string, props: SiteCensusProps = {}) {
    super(scope, id);
    const { maxUrls, maxTime, pageDays, allowedRanges, tuning, schedules: audits, ...options } = checkProps(props);
    const name = Names.uniqueResourceName(this, { maxLength: 64, separator: '-', allowedSpecialCharacters: '-' });
    const machineArn = Stack.of(this).formatArn({
      service: 'states',
      resource: 'stateMachine',
      resourceName: name,
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
    const longestCrawl = Duration.seconds(maxTime + REPORT_GRACE_SECONDS);
    const scratchDays = Math.ceil(longestCrawl.toDays({ integral: false })) + 5;

    const storage = new Storage(this, 'Storage', { scratchDays, pageDays, workerTimeout: LONGEST_RUN });
    this.bucket = storage.bucket;
    this.notices = new Topic(this, 'Notices', { displayName: 'sitecensus', enforceSSL: true });

    const render = options.render
      ? new CensusFunction(this, 'Render', {
          description: "Runs a page's scripts. It makes no request, and may only write its log.",
          memorySize: RENDER_FUNCTION.megabytes,
          timeout: Duration.seconds(RENDER_FUNCTION.seconds),
        })
      : undefined;

    const deployment: StackDeployment = {
      name,
      bucket: storage.bucket.bucketName,
      ledgerTable: storage.ledger.tableName,
      registryTable: storage.registry.tableName,
      queueUrl: storage.queue.queueUrl,
      overdueQueueUrl: storage.overdue.queueUrl,
      keyArn: storage.key.keyArn,
      topicArn: this.notices.topicArn,
      machineArn,
      scratchDays,
      historyDays: HISTORY_DAYS,
      allowedRanges,
      ceilings: { maxUrls, maxTime, ...(render && { canRender: true }) },
      ...(render && { renderFunction: render.lambda.functionName }),
      fetchingPlans: Math.ceil(options.maxWorkers / 3),
      tuning,
    };
    if (options.vpc) this.network = new Network(this, 'Network', { ...options, vpc: options.vpc, allowedRanges });
    const define = (job: string, description: string, memorySize: number, timeout = LONGEST_RUN): CensusFunction =>
      new CensusFunction(this, job, {
        description,
        memorySize,
        timeout,
        deployment,
        network: OUTGOING.includes(job) ? this.network : undefined,
      });
    const plan = define('Plan', 'Merges results and sends the next batches.', LARGE_MEMORY);
    const smallPlan = plan.withMemory('Small', SMALL_PLAN_MEMORY);
    const worker = define('Worker', 'Fetches a batch of URLs.', options.workerMemory);
    const report = define('Report', "Writes a crawl's report.", LARGE_MEMORY);
    const sweeper = define('Sweeper', 'Fails crawls that nothing drives.', 256, Duration.minutes(4));
    const trigger = define('Trigger', "Starts a schedule's crawl.", 256, Duration.minutes(1));

    const { ceilings } = deployment;
    const schedules = new Schedules(this, 'Schedules', { trigger: trigger.lambda, audits, ceilings });
    const fullest = { ...deployment, scheduleGroup: schedules.place };
    checkEnvironment(this, fullest);
    const api = new CensusFunction(this, 'Api', {
      description: 'Answers the HTTP API.',
      memorySize: 1024,
      timeout: Duration.seconds(28),
      deployment: fullest,
    });
    this.api = createGateway(this, 'Gateway', api.lambda, name);

    const lambdas = { plan: plan.lambda, report: report.lambda, sweeper: sweeper.lambda, trigger: trigger.lambda };
    createCrawlMachine(this, 'Crawl', {
      ...lambdas,
      smallPlan,
      ledger: storage.ledger,
      name,
      arn: machineArn,
      timeout: longestCrawl,
    });
    for (const [source, { queueArn }, maxConcurrency] of [
      ['Batches', storage.queue, Math.max(SPARE_WORKERS, options.maxWorkers - SPARE_WORKERS)],
      ['Overdue', storage.overdue, SPARE_WORKERS],
    ] as const) {
      const oneByOne = { batchSize: 1, reportBatchItemFailures: true };
      worker.lambda.addEventSourceMapping(source, { ...oneByOne, eventSourceArn: queueArn, maxConcurrency });
    }
    new Rule(this, 'Sweep', {
      schedule: Schedule.rate(Duration.minutes(5)),
      targets: [new LambdaFunction(sweeper.lambda)],
    });
    grantPermissions({ api, trigger, plan, worker, report, sweeper, render }, { ...deployment, storage, schedules });

    const { deadLetters } = storage;
    this.alarms = createAlarms(this, 'Alarms', { ...lambdas, service: name, api: this.api, deadLetters });
    if (options.email === undefined) return;
    for (const topic of [this.notices, this.alarms]) topic.addSubscription(new EmailSubscription(options.email));
  }

  /** Lets `grantee` call every route of the API. */
  grantUse(grantee: IGrantable): Grant {
    const resourceArns = [this.api.arnForExecuteApi()];
    return Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns });
  }
}
