import { randomUUID } from 'node:crypto';
import type { Cloud } from '../ports.ts';
import { renewingLedger } from './renewing-ledger.ts';

/** No crawl can have this id, so its leases are the whole stack's. */
const ALL_CRAWLS = '*';

/**
 * One call of Plan's permission to fetch. Fetching keeps a function for long, so without a limit a few slow sites would
 * take all of a small account's concurrency, and leave none for the API.
 */
export function fetchingSlot(cloud: Cloud, until: number): { take(): Promise<boolean>; release(): Promise<void> } {
  const { tuning, fetchingPlans } = cloud.deployment;
  const ledger = renewingLedger(cloud.backendOf(ALL_CRAWLS).ledger, cloud.clock, tuning.heartbeatSeconds);
  const owner = randomUUID();
  let slot = 0;
  let isHeld = false;
  return {
    // Each slot is tried only once.
    async take() {
      while (!isHeld && slot < fetchingPlans) {
        isHeld = await ledger.lease(`fetching-${slot}`, owner, until);
        if (!isHeld) slot++;
      }
      return isHeld;
    },
    release: async () => (isHeld ? ledger.release(`fetching-${slot}`, owner) : undefined),
  };
}
