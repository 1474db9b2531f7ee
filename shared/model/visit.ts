import type { SourceFile } from './answer.ts';
import type { Capture } from './archive.ts';
import type { Document, Indexing, Refresh } from './document.ts';
import type { Finding } from './finding.ts';
import type { Kind } from './kind.ts';
import type { LinkList } from './link-list.ts';
import type { OtherPage } from './other-page.ts';
import type { Reason } from './reason.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** As in browsers (Fetch, "HTTP-redirect fetch"). */
export const MOST_REDIRECTS = 20;

/** Hashes of what a page says, by which Plan tells whether it says anything new. */
export interface Wording {
  words: number[];
  /** Numbers and codes. */
  figures: number[];
  sentences: number[];
  /** Of all its words and figures in order. */
  whole: number;
}

/**
 * What a page seems to be, beside a page of the site's own.
 * - `notice`, `log-in`, `locked`: it speaks of maintenance, asks for a password or says that one must log in, and says little else
 * - `vacant`: it is a web server's default page, or says that the site is yet to come or its domain for sale
 * - `missing`, `error`: it tells of a fault, and says little else
 * - `refresh`: it only sends the visitor on
 * - `repeatable`: it names another as canonical, or has just a word or two, so many URLs may rightly show it
 * - `dead-end`: it has no link to follow
 */
export type PageSign =
  'notice' | 'log-in' | 'locked' | 'vacant' | 'missing' | 'error' | 'refresh' | 'repeatable' | 'dead-end';

export interface PageFacts extends Indexing, Pick<Document, 'isNofollow' | 'software' | 'hasMain' | 'dateModified'> {
  /** Its canonical link leads to itself. */
  namesItself?: true;
  title: string;
  /** In the order of the settings' words. */
  words: number[];
  /** One a line. */
  anchors: string;
  refresh?: Refresh;
  /** SHA-256 of the unpacked bytes. */
  digest: string;
  /** The same for a page and its copies, whatever tokens and time stamps their markup hides. */
  contentHash: string;
  /** Tells the next run whether its own content was edited. */
  fingerprint: [hash: number, sum: number];
  /** Only for a watched task, and only until Plan has judged it. */
  wording?: Wording;
  /** Hashes of the visible text without its digits, and of the links as written. */
  shapeHash: number;
  linkHash: number;
  /** It shows the text of the setting `expect`. */
  showsExpected?: true;
  /** It has neither text nor links. */
  isBlank?: true;
  isOnTopic: boolean;
  /** The same for a page under any URL, whatever ids and times a short one shows. */
  look: number;
  sign?: PageSign;
  /** For a rendered page: where its router left the address bar. */
  renderedAt?: string;
}

/** What is kept of a PDF or office file that could be opened. */
export interface DocumentFacts extends Pick<PageFacts, 'words' | 'isOnTopic'>, Pick<Document, 'properties'> {
  mimeType: string;
}

/** Where a page's WARC record is. */
export interface StoredPage {
  file: string;
  offset: number;
  length: number;
  /** ISO 8601. */
  time: string;
  digest: string;
  /** The last so many of its bytes are a second record, with the rendered document. */
  renderedLength?: number;
  /** With `archive`: the length of the request record that follows it. */
  requestLength?: number;
  /** With `archive`: it is a revisit, and this record has its body. */
  original?: Original;
}

export type Original = Pick<StoredPage, 'file' | 'offset' | 'length' | 'time'> & { url: string };

/** What one URL answered. */
export interface Visit extends Verdict, Pick<Document, 'uncheckedLines' | 'sitemaps'> {
  url: string;
  status: number | null;
  kind: Kind | null;
  bytes: number | null;
  redirectsTo: string | null;
  /** The fragment in `Location`, if that has a `#`. */
  redirectFragment?: string;
  source?: SourceFile;
  /** How long the request took that gave `status`. */
  milliseconds?: number;
  /** ISO 8601. */
  lastModified?: string;
  /** For the site's URLs over TLS, in epoch milliseconds. */
  certificateExpires?: number;
  links?: LinkList;
  /** What the rules found in the document alone. */
  findings?: Omit<Finding, 'page'>[];
  page?: PageFacts;
  otherPage?: OtherPage;
  document?: DocumentFacts;
  /** Of a PDF or office file, whether or not it was read: the format that its name and type give it. */
  documentFormat?: string;
  /** SHA-256 of a PDF or office file that is not empty, whether or not it could be opened. */
  fileDigest?: string;
  /** The ids of an SVG file, one a line. */
  svgIds?: string;
  /** It was read as a web manifest. */
  isManifest?: true;
  stored?: StoredPage;
  /** The server said so, and its body was read from the baseline. */
  isUnchanged?: true;
  /** It set a cookie that its request did not have, and that the pages behind it may need. */
  addsCookie?: true;
  /** The server refused it until it had the cookies of the pages before it. */
  neededCookies?: true;
  /** It differs from its stored copy in a way that a 304 would have hidden. */
  contradictsCopy?: true;
  /** It has links that were not read. */
  isCutShort?: true;
  /** Why a visitor may see more of the page than was read. */
  renderGap?: Reason;
  /** With `archive`: all that a page loads beside its links, by its scripts or in the browser. */
  browserLoads?: { urls: string[] };
}

/** What the robots.txt at the end of a start URL's redirects says. */
export interface RobotsFacts {
  /** Absolute http(s) URLs. */
  sitemaps: string[];
  /** In seconds. */
  crawlDelay: number | null;
  /** Why it could not be read, which forbids everything. */
  trouble: string | null;
  isCutShort: boolean;
}

/** The answer to one task: its own URL first, then any redirects that had to be followed at once. */
export interface Result {
  taskId: number;
  visits: Visit[];
  robots?: RobotsFacts;
  /** With `archive`: a file's answer, or those that a page's scripts got. */
  captures?: Capture[];
  /** For a start URL that set cookies: a hash of their names and places. */
  cookieNames?: string;
  /** For `Corrections`. */
  corrections?: [url: string, patterns: string[]][];
}

/** Some of a batch's results. Parts are numbered from 0, and each result is in exactly one. */
export interface Part {
  results: Result[];
  /** The worker ran out of time, and the rest of the batch has to be sent again. */
  handedBack: boolean;
}

export function unanswered(url: string, cause: Reason): Visit {
  return { url, ...verdictOf({ cause }), status: null, kind: null, bytes: null, redirectsTo: null };
}
