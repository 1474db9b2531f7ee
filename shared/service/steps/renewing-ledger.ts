import type { Clock } from '../../model/clock.ts';
import type { Ledger } from '../../model/ports.ts';
import { BEATS_OF_GRACE, startHeartbeat } from './heartbeat.ts';

/** Takes long leases in short instalments, so that a crashed worker blocks its lane for seconds, not for 15 minutes. */
export function renewingLedger(inner: Ledger, clock: Clock, beatSeconds: number): Ledger {
  const renewals = new Map<string, () => Promise<void>>();
  const stopRenewing = async (name: string, owner: string): Promise<void> => {
    await renewals.get(`${name} ${owner}`)?.();
    renewals.delete(`${name} ${owner}`);
  };
  return {
    async lease(name, owner, until) {
      const instalment = (): Promise<boolean> =>
        inner.lease(name, owner, Math.min(until, clock.now() + BEATS_OF_GRACE * beatSeconds * 1000));
      await stopRenewing(name, owner);
      if (!(await instalment())) return false;
      renewals.set(`${name} ${owner}`, startHeartbeat(clock, beatSeconds, instalment));
      return true;
    },
    async release(name, owner) {
      await stopRenewing(name, owner);
      await inner.release(name, owner);
    },
    recordVisit: (visit) => inner.recordVisit(visit),
    readVisit: (url) => inner.readVisit(url),
    count: (name, change) => inner.count(name, change),
    writeNote: (name, text) => inner.writeNote(name, text),
    readNote: (name) => inner.readNote(name),
  };
}
