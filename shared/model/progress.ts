export interface Progress {
  /** URLs with an answer, inside or outside the site. */
  done: number;
  /** URLs that are known and still to be requested. */
  queued: number;
  dead: number;
}
