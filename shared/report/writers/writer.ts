import type { DocumentRow } from '../../format/document-row.ts';
import type { ChangeRow, UrlRow } from '../../format/row-format.ts';
import type { Finding } from '../../model/finding.ts';
import type { MalformedRow, RowEnd } from '../../model/url-list.ts';
import type { Settings } from '../../settings/settings.ts';
import type { HostRow } from '../counting/other-hosts.ts';
import type { Lack } from './not-archived-csv.ts';
import type { ReportView } from './report-view.ts';

/**
 * One file of a report. Each method gives text for the file's end. Rows come a few thousand at a time, and a writer
 * keeps no state, since Report may go on in another process.
 */
export interface Writer {
  file: string;
  /** The file exists only if it has any text. */
  isOptional?: true;
  start?(settings: Settings): string;
  urls?(rows: UrlRow[], settings: Settings): string;
  documents?(rows: DocumentRow[]): string;
  hosts?(rows: HostRow[]): string;
  lacks?(lacks: Lack[], isFirst: boolean): string;
  findings?(findings: Finding[]): string;
  changes?(rows: ChangeRow[]): string;
  rowEnds?(ends: RowEnd[], malformed: MalformedRow[], isFirst: boolean): string;
  /** The site's dead URLs, sorted. */
  deadUrls?(urls: string[]): string;
  /** Comes last, with the figures and the head of each list. */
  end?(view: ReportView): string;
}
