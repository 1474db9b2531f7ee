import type { Context } from 'aws-lambda';
import type { Cloud } from './cloud.ts';
import type { Usage } from './cost.ts';

/** What is kept back from a function's time for committing and for saying goodbye. */
const MARGIN_MS = 30_000;

export interface Invocation {
  /** When work must stop, in epoch milliseconds. */
  deadline: number;
  /** Charges this invocation to a crawl, with `extra` for what AWS did to bring it about. */
  chargeTo(crawlId: string, extra: Usage): void;
  /** What it has used until now. */
  usage(): Usage[];
}

/** Makes a Lambda handler that logs one line for each invocation, and books what it used. No event is logged. */
export function handlerOf<Event, Result>(
  cloud: Cloud,
  work: (event: Event, invocation: Invocation) => Promise<Result>,
): (event: Event, context: Context) => Promise<Result> {
  const { log, meter, metrics } = cloud;
  return async (event, context) => {
    const began = Date.now();
    const ownTime = (): Usage => ({
      lambdaCalls: 1,
      lambdaGbSeconds: (Number(context.memoryLimitInMB) / 1024) * ((Date.now() - began) / 1000),
    });
    let charged: string | null = null;
    log.addContext(context);
    try {
      return await work(event, {
        deadline: began + context.getRemainingTimeInMillis() - MARGIN_MS,
        chargeTo(crawlId, extra) {
          charged = crawlId;
          log.appendKeys({ crawlId });
          meter.add(extra);
        },
        usage: () => [meter.peek().usage, ownTime()],
      });
    } finally {
      if (charged !== null) {
        // The booking is itself a write. A lost one only makes the estimate low, so it must not fail the work.
        meter.add({ ...ownTime(), dynamodbWrites: 1 });
        await cloud.usageTotals.add(charged, meter.peek().usage).catch((error) => log.warn('usage not booked', error));
      }
      log.info('invocation ended', { calls: meter.take().calls, milliseconds: Date.now() - began });
      log.resetKeys();
      if (metrics.hasStoredMetrics()) metrics.publishStoredMetrics();
    }
  };
}
