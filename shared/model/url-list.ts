import type { Reason } from './reason.ts';
import type { Outcome } from './verdict.ts';

/** A row of a list that is checked. Its URLs hold no password, and secret parameters only as placeholders. */
export interface ListRow {
  /** From 1. */
  line: number;
  /** Absolute, without its fragment. */
  url: string;
  fragment?: string;
  /** Where it should end: a URL, or a path on the row's own host. Either may have a fragment. */
  target?: string;
}

/** A row that was meant as a URL, and is none. */
export type MalformedRow = Pick<ListRow, 'line' | 'url'>;

export interface UrlList {
  /** As reached from the working directory. Absent for standard input. */
  file?: string;
  /** The origin of `--base-url`, if that was given. */
  baseUrl?: string;
  /** In the order of their lines, each once. */
  rows: ListRow[];
  malformed: MalformedRow[];
  /** What a reader should know about how the list was read. */
  notes: string[];
}

/** What a problem of the list gives as its `page`. */
export const nameOfList = ({ file }: { file?: string }): string => file ?? 'the list';

/** Where a row's redirects took it. */
export interface RowEnd {
  row: ListRow;
  /** The row's URL with its fragment, and what it answered. */
  url: string;
  status: number | null;
  hops: number;
  /** With the fragment that a browser would show. `null` if the redirects never end. */
  lastUrl: string | null;
  lastStatus: number | null;
  /** Of the row as a whole. */
  outcome: Exclude<Outcome, 'redirect'>;
  reason: Reason | null;
  /** The last URL has a verdict, so the row goes no further. */
  isKnown: boolean;
}
