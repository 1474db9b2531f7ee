import type { Clock } from '../model/clock.ts';
import type { Reason } from '../model/reason.ts';

/** How strongly one failed attempt suggests that the whole origin, not just one URL, is at fault. */
const SUSPICION: Partial<Record<Reason, number>> = {
  'host-not-found': 2,
  'connection-refused': 2,
  'host-unreachable': 2,
  'dns-failure': 2,
  'local-network': 2,
  timeout: 1,
  'rate-limited': 1,
};
const ENOUGH_SUSPICION = 4;
const DOWN_MS = 120_000;

/** Tells an origin that is down from a few URLs that fail, so that it is not waited for once per link. */
export class OriginHealth {
  /** The last URL that answered. Asking for it again tells whether the origin still does. */
  canary: URL;
  hasAnswered: boolean;
  private suspicion = 0;
  private down: { fault: Reason; until: number } | null = null;
  private examination: Promise<void> | null = null;

  constructor(
    origin: string,
    hasAnswered: boolean,
    private readonly clock: Clock,
  ) {
    this.canary = new URL(origin);
    this.hasAnswered = hasAnswered;
  }

  get isInDoubt(): boolean {
    return this.suspicion >= ENOUGH_SUSPICION;
  }

  answered(url: URL): void {
    this.canary = url;
    this.hasAnswered = true;
    this.suspicion = 0;
    this.down = null;
  }

  failed(fault: Reason): void {
    this.suspicion += SUSPICION[fault] ?? 0;
  }

  /** For an origin in doubt: the fault that keeps it down, if one does. All callers share one `examine`. */
  async outage(examine: () => Promise<Reason | null>): Promise<Reason | null> {
    if (this.down && this.clock.elapsed() < this.down.until) return this.down.fault;
    this.examination ??= examine().then((fault) => {
      this.examination = null;
      this.down = fault && this.isInDoubt ? { fault, until: this.clock.elapsed() + DOWN_MS } : null;
      if (!this.down) this.suspicion = 0;
    });
    await this.examination;
    return this.down?.fault ?? null;
  }
}
