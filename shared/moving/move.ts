import type { Evidence } from '../pairing/pairing.ts';

export const RESULTS = ['lost', 'moved', 'unsure', 'redirected', 'kept'] as const;
export const MAP_FILES = ['_redirects', 'nginx.conf', '.htaccess'] as const;
export type MapFile = (typeof MAP_FILES)[number];

/** What became of one page or document of the old site. */
export interface MoveRow {
  old: string;
  /** Where its content stands now. */
  new: string | null;
  result: (typeof RESULTS)[number];
  by: Evidence | 'path' | 'redirect' | null;
  /** How many of the old site's files linked to it. */
  inlinks: number;
  /** Unless it is kept or redirected: what the new site answers at its path. */
  answer: string | null;
  /** Without `new`: the new pages that may be it, best first. */
  candidates: string[];
  title: string;
}

/** Something that the move broke in a page that is still there. */
export interface Breakage {
  problem: 'lost-anchor' | 'noindex' | 'old-host' | 'temporary-redirect' | 'other-content';
  old: string;
  new: string;
  /** The anchor, the link or the status. */
  detail: string;
}

/** A moved page that a map lacks. */
export interface Unmapped {
  map: MapFile;
  old: string;
  new: string;
  why: string;
}

export interface Move {
  /** The two sites' origins. */
  from: string;
  to: string;
  counts: Record<MoveRow['result'], number>;
  /** In the order of `RESULTS`, and the most linked first. */
  rows: MoveRow[];
  broken: Breakage[];
  unmapped: Unmapped[];
  notes: string[];
  /** What the command exits with. */
  exitCode: 0 | 1 | 2;
}
