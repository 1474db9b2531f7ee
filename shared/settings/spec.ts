import type { Settings } from './settings.ts';

/** Everything that is fixed when a crawl starts. It holds no secret. */
export interface CrawlSpec {
  id: string;
  /** ISO 8601. */
  startedAt: string;
  /** The time limit counts anew from here. */
  resumedAt?: string;
  settings: Settings;
  /** Requests carry a header or a password. */
  loggedIn: boolean;
  /** The private ranges, in CIDR notation, that may be requested. */
  allowedRanges: string[];
}
