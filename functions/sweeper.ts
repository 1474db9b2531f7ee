import { connect, deploymentFrom } from '../shared/service/cloud.ts';
import { handlerOf } from '../shared/service/invocation.ts';
import { giveUp, sweep } from '../shared/service/sweeper.ts';

const cloud = connect(deploymentFrom(process.env));

/** The state machine names the crawl that it has given up. The timer names none. */
export const handler = handlerOf(cloud, ({ crawlId }: { crawlId?: string }) =>
  crawlId === undefined ? sweep(cloud, Date.now()) : giveUp(cloud, crawlId),
);
