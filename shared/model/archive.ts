import type { Reason } from './reason.ts';
import type { StoredPage } from './visit.ts';

/** In MB, unless `maxFileMb` and `maxArchiveMb` say otherwise. */
export const ARCHIVE_LIMITS = { fileMb: 5000, totalMb: 50_000 };

export const isTextType = (type: string): boolean => /^text\/|[/+](json|xml)$|(java|ecma)script$/.test(type);

/** An answer that is kept for replay alone. It has either `stored` or the `reason` why not. */
export interface Capture {
  url: string;
  status: number;
  mime: string;
  /** The body of the POST that asked for it. */
  post?: string;
  stored?: StoredPage;
  reason?: Reason;
}

/** What became of a URL that the archive wants. `absent`: a visitor would not get it either. */
export type Fate = 'stored' | 'absent' | Reason;

/** A page and what it loads, by their numbers among the archive's files. */
export interface PageLoads {
  page: number;
  loads: number[];
  /** Why it is not known what its scripts ask for. */
  unrendered?: Reason;
}

/** What one step of Plan's adds to the archive. */
export interface ArchiveStep {
  captures: Capture[];
  pages: PageLoads[];
}

/** The archive of a finished crawl. Its URLs have numbers of their own, and are no part of the census. */
export interface FinishedArchive {
  size: number;
  /** How many more found no room in the table. */
  unlisted: number;
  url(file: number): string;
  fate(file: number): Fate;
  /** What a style sheet, a frame or a redirect leads on to. */
  leadsTo(file: number): number[];
  step(step: number): Promise<ArchiveStep>;
}
