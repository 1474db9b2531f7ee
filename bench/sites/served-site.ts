/** Far above the concurrency asked for: linkinator opens a connection for every link it knows, and must not be refused. */
export const MOST_CONNECTIONS = 16_384;

/** What a server saw of one crawl. */
export interface ServerLog {
  requests: number;
  /** The sum of the delays that it put before its replies. */
  waitedSeconds: number;
  /** The most requests in such a delay at one time: the concurrency that the tool really used. */
  mostWaiting: number;
  /** The HTML pages that it sent whole. */
  pages: Set<string>;
}

/** A site on loopback, served by a process of its own. */
export interface ServedSite {
  origin: string;
  /** What was asked for since the last call. */
  takeLog(): Promise<ServerLog>;
  stop(): Promise<void>;
}
