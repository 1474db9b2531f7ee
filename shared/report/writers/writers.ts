import { adviceCsv, documentsCsv, hostsCsv, problemsCsv, urlsCsv } from './csv.ts';
import { deadList } from './dead-list.ts';
import { reportHtml } from './html/render-report.ts';
import {
  adviceJsonl,
  changesJsonl,
  documentsJsonl,
  problemsJsonl,
  reportJson,
  suspectedJsonl,
  urlsJsonl,
} from './json.ts';
import { junitXml } from './junit.ts';
import { listCsv } from './list-csv.ts';
import { notArchivedCsv } from './not-archived-csv.ts';
import { reportSarif } from './sarif.ts';
import { summaryMarkdown } from './summary-markdown.ts';
import type { Writer } from './writer.ts';

/** `report.json` stays last: a folder that has it is whole. */
export const WRITERS: Writer[] = [
  urlsJsonl,
  urlsCsv,
  problemsJsonl,
  problemsCsv,
  suspectedJsonl,
  adviceJsonl,
  adviceCsv,
  documentsJsonl,
  documentsCsv,
  hostsCsv,
  changesJsonl,
  listCsv,
  notArchivedCsv,
  deadList,
  junitXml,
  reportSarif,
  summaryMarkdown,
  reportHtml,
  reportJson,
];

/** The files that a report may have beside `pages/`, in the order in which they are written. */
export const POSSIBLE_FILES = WRITERS.map(({ file }) => file);

/** Those that every report has. */
export const REPORT_FILES = WRITERS.filter(({ isOptional }) => !isOptional).map(({ file }) => file);
