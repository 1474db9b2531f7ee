import type { Batch } from './batch.ts';
import type { Clock } from './clock.ts';
import type { Outcome } from './verdict.ts';

/** Named blobs. A reader sees a whole object or none of it. */
export interface Store {
  /** `null` if there is no such object. A range may reach, or start, past the end; `end` is exclusive. */
  read(key: string, range?: { start: number; end: number }): Promise<Buffer | null>;
  write(key: string, body: Uint8Array): Promise<void>;
  /** The conditional commit: `false`, and nothing changes, if the key is taken. */
  create(key: string, body: Uint8Array): Promise<boolean>;
  /** Writes `key` as one or more `pieces` end to end. Each piece but the last has at least 5 MiB. */
  join(key: string, pieces: string[]): Promise<void>;
  /** Every key under `prefix`, which ends in `/`, sorted. */
  list(prefix: string): Promise<string[]>;
  /** Missing keys are no fault. */
  remove(keys: string[]): Promise<void>;
}

export interface ArchivePlace {
  /** A name inside the report's `pages/` folder. */
  file: string;
  offset: number;
}

/** One crawl's WARC files. */
export interface Archive {
  /**
   * Saves whole gzipped records, then calls `commit` with their place.
   * If that gives `false` they are taken out again. Gives what `commit` gave.
   */
  append(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean>;
  /** Drops what killed attempts left. `lengths` has each file that holds committed records, and where they end. */
  trim(lengths: ReadonlyMap<string, number>): Promise<void>;
}

/** Carries batches to workers at least once, in any order. An overdue one waits behind no others. */
export interface BatchQueue {
  send(batches: Batch[]): Promise<void>;
}

export interface VisitStatus {
  url: string;
  /** The URL's number in its crawl. */
  number: number;
  outcome: Outcome;
  status: number | null;
}

/** One crawl's small facts that workers must agree on. */
export interface Ledger {
  /** `false`, and nothing changes, if the URL is recorded under another number. */
  recordVisit(visit: VisitStatus): Promise<boolean>;
  readVisit(url: string): Promise<VisitStatus | null>;
  /** Takes or renews a lease until a time in epoch milliseconds. `false` while another owner's lasts. */
  lease(name: string, owner: string, until: number): Promise<boolean>;
  /** Does nothing unless `owner` holds the lease. */
  release(name: string, owner: string): Promise<void>;
  /** Adds to a counter that starts at 0, and gives its new value. */
  count(name: string, change: number): Promise<number>;
  /** Keeps a short text, in place of any earlier one of that name. */
  writeNote(name: string, text: string): Promise<void>;
  readNote(name: string): Promise<string | null>;
}

/** Keeps the cookies that each start URL set, by its number, and other secrets by their placeholders, where nothing can read them in clear. */
export interface CookieVault {
  read(key: number | string): Promise<string | null>;
  write(key: number | string, json: string): Promise<void>;
}

/** A report folder: the keys in `store` that start with `prefix`. */
export interface Folder {
  store: Store;
  prefix: string;
  /** Where it lies, if that is on this machine. A thread opens it by that. */
  path?: string;
}

/** Where one crawl runs. */
export interface Backend {
  store: Store;
  /** The key prefix of scratch objects. */
  workPrefix: string;
  /** The key prefix of the report's files. */
  reportPrefix: string;
  archive: Archive;
  /** An earlier report, by the name that a spec has for it. */
  reportAt?(name: string): Folder;
  queue: BatchQueue;
  ledger: Ledger;
  clock: Clock;
  tuning: Tuning;
}

/** How work is cut up. It changes speed and cost, never the report. */
export interface Tuning {
  /** The most workers that share one of the site's hosts, and the number that check other sites. */
  lanes: number;
  /** A host gets another lane for each so many connections. */
  connectionsALane: number;
  /** The most URLs in a batch. */
  batchSize: number;
  /** A worker commits when it has this many results, or when the oldest has waited `lingerMs`. */
  partSize: number;
  lingerMs: number;
  /** Plan sends the batch that it waits for again after this long without progress. */
  resendAfterMs: number;
  /** The batch that Plan waits for is overdue once its lane has had no worker for this long. By default never. */
  overdueAfterMs?: number;
  /** Plan saves a snapshot after merging at least this many links. */
  snapshotLinks: number;
}
