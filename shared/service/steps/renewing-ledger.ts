import type { Clock } from '../../model/clock.ts';
import type { Ledger, VisitStatus } from '../../model/ports.ts';
import { BEATS_OF_GRACE, startHeartbeat } from './heartbeat.ts';

/** Takes long leases in short instalments, so that a crashed worker blocks its lane for seconds, not for 15 minutes. */
export class RenewingLedger implements Ledger {
  private readonly renewals = new Map<string, () => Promise<void>>();

  constructor(
    private readonly inner: Ledger,
    private readonly clock: Clock,
    private readonly beatSeconds: number,
  ) {}

  async lease(name: string, owner: string, until: number): Promise<boolean> {
    const instalment = (): Promise<boolean> =>
      this.inner.lease(name, owner, Math.min(until, this.clock.now() + BEATS_OF_GRACE * this.beatSeconds * 1000));
    await this.stopRenewing(name, owner);
    if (!(await instalment())) return false;
    this.renewals.set(`${name} ${owner}`, startHeartbeat(this.clock, this.beatSeconds, instalment));
    return true;
  }

  async release(name: string, owner: string): Promise<void> {
    await this.stopRenewing(name, owner);
    await this.inner.release(name, owner);
  }

  recordVisit(visit: VisitStatus): Promise<boolean> {
    return this.inner.recordVisit(visit);
  }

  readVisit(url: string): Promise<VisitStatus | null> {
    return this.inner.readVisit(url);
  }

  count(name: string, change: number): Promise<number> {
    return this.inner.count(name, change);
  }

  private async stopRenewing(name: string, owner: string): Promise<void> {
    await this.renewals.get(`${name} ${owner}`)?.();
    this.renewals.delete(`${name} ${owner}`);
  }
}
