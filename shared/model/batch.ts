/**
 * - `start`: a start URL, followed to the end of its redirects
 * - `link`: any other URL of the census
 * - `sitemap`, `probe`: discovery requests, which are not URLs of the census; a probe is a control, such as a page that cannot exist
 * - `file`: a download for the archive, which is no URL of the census either
 */
export type Role = 'start' | 'link' | 'sitemap' | 'probe' | 'file';

/** A WARC record in a report's `pages/` folder. */
export type RecordPlace = [file: string, offset: number, length: number];

/** A page as an earlier report has stored it. */
export interface StoredCopy {
  place: RecordPlace;
  /** With which tags a 304 is believed. With `test` the page is downloaded, and held against the copy. */
  use: 'any-tag' | 'digest-tag' | 'test';
}

export interface Task {
  /** See `isUrl`. */
  taskId: number;
  url: string;
  /** `link` if absent. */
  role?: Role;
  /** The link held a password, which is not kept, so a refusal proves nothing. */
  hadLogin?: true;
  /** A page loads it, and its name leaves open that it is a web manifest. */
  isLoaded?: true;
  /** It may be part of a trap, so Plan needs the page's wording. */
  isWatched?: true;
  /** It is another site's, and links name its anchors. */
  wantsAnchors?: true;
  /** For a route: the query of its first link, with the `?`. */
  routeQuery?: string;
  /** For a file: the page that names it. Some sites refuse their files to others. */
  referer?: string;
  /** The pages on the way to it that added a cookie, in order. A visitor who comes that way has those. */
  cookiePages?: string[];
  copy?: StoredCopy;
}

/** What start URLs turned out to mean. */
export interface Site {
  hosts: string[];
  /** Origins that are known to answer. */
  origins: string[];
  /** Pages that answered, to ask for again when in doubt. The start pages come last. */
  pages: string[];
  /** The numbers of the start URLs whose cookies go with later requests. */
  cookieSetters?: number[];
  /** A Bloom filter of the URLs that are unsafe by a link's text or `nofollow`, which a worker can't tell from the URL. */
  unsafeLinks?: string;
}

export const UNKNOWN_SITE: Site = { hosts: [], origins: [], pages: [] };

/** One message to a worker. As JSON it stays under `BATCH_BYTES`, and it holds no secret. */
export interface Batch {
  crawlId: string;
  id: number;
  /** Rises each time that Plan sends this batch again. */
  sending: number;
  /** Batches of one lane share a host's allowance, so they run one worker at a time. Letters, digits and `-` only. */
  lane: string;
  /** This lane's place among the `of` lanes that divide a host's connections and rate. */
  share: { index: number; of: number };
  site: Site;
  tasks: Task[];
  /** The crawl has begun again, so the ledger may have a URL under its earlier number. */
  isSecondPass?: true;
  /** Marks a copy for a spare worker, which runs it for one turn, unless the batch has more than `parts` by then. */
  overdue?: { parts: number };
}

/** The ledger's counter of the messages that reached a worker in this lane, overdue copies aside. */
export const deliveriesOf = (lane: string): string => `deliveries-${lane}`;

/** Controls, referers and cookie pages travel with batches, so a longer URL is none of them. */
export const LONGEST_CARRIED_URL = 2000;

const MOST_COOKIE_PAGES = 16;

/** A session begins early on a way. Where each page renews it, the last page stands for those in between. */
export const shortenedWay = <Page>(way: Page[]): Page[] =>
  way.toSpliced(MOST_COOKIE_PAGES - 1, way.length - MOST_COOKIE_PAGES);

export const BATCH_BYTES = 240_000;

/** After `lane-busy` the message must come again, unless it is an overdue copy; after the others it is spent. */
export type BatchEnd = 'done' | 'stopped' | 'handed-back' | 'lane-busy';
