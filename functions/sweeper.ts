import { connect } from '../shared/aws/connect.ts';
import { handlerOf } from '../shared/aws/lambda-handler.ts';
import { giveUp, sweep } from '../shared/service/sweeper.ts';

const cloud = connect(process.env);

/** The state machine names the crawl that it has given up. The timer names none. */
export const handler = handlerOf(cloud, ({ crawlId }: { crawlId?: string }) =>
  crawlId === undefined ? sweep(cloud) : giveUp(cloud, crawlId),
);
