import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import type { ZodObject } from 'zod';
import { documentRowSchema } from '../../format/document-row.ts';
import {
  allRows,
  allUrlRows,
  hasFile,
  type RowReader,
  readAdviceRows,
  readChangeRows,
  readProblemRows,
} from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import { adviceRowSchema, problemRowSchema, urlRowSchema } from '../../format/row-format.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { reasonSentence } from '../../report/wording.ts';
import { readable } from '../../report/writers/html/url-link.ts';
import { allDocumentRows } from '../document-rows.ts';
import type { ExportJob } from './formats.ts';
import { type Cell, type Sheet, XlsxWriter } from './xlsx.ts';

type Rows = AsyncIterable<object[]> | Iterable<object[]>;

const SLICE_BYTES = 1 << 16;

const URL_FIELD = /^(url|page|foundOn|redirectsTo|finalUrl|sameAs|fix|archived|lastUrl|target|folder|example)$/;
const DATE_FIELD = /^(deadSince|lastModified|modified|editedAt|dateModified)$/;
const PROSE_FIELD = /^(title|text|detail|file|host|acceptedBecause|meaning|name|value)$/;
const NAME_FIELD = /^(type|rule|reason|owner|result)$/;
/** What a row keeps for the next run, and the tallies, which get a column for each word. */
const NOT_SHOWN = /^(unreadHolders|blindSpot|unreachedDead|unseenProblems|fingerprint|words|documentWords)$/;
/** In the CSV files. */
const NUMBER_FIELD = /^(linkedFrom|loadedBy|status|hops|lastStatus|line)$/;

const fieldsOf = ({ shape }: ZodObject): string[] => Object.keys(shape).filter((key) => !NOT_SHOWN.test(key));

interface Column {
  title: string;
  width: number;
  cell(row: object): Cell;
}

function column(field: string): Column {
  const [isUrl, isDate] = [URL_FIELD.test(field), DATE_FIELD.test(field)];
  // The filter's button covers the end of a title.
  const plainWidth = isDate || NAME_FIELD.test(field) ? 22 : field.length + 5;
  return {
    title: field,
    width: isUrl ? 60 : PROSE_FIELD.test(field) ? 40 : plainWidth,
    cell(row) {
      const value = Reflect.get(row, field);
      if (typeof value !== 'string')
        return value instanceof Object && !(value instanceof Date) ? JSON.stringify(value) : value;
      return isUrl ? readable(value) : isDate && Date.parse(value) ? new Date(value) : value;
    },
  };
}

function wordColumn(word: string): Column {
  const title = `word: ${word}`;
  const count = (counts?: Record<string, number>): Cell => counts && (Object.hasOwn(counts, word) ? counts[word] : 0);
  const cell = (row: object): Cell => count(Reflect.get(row, 'words') ?? Reflect.get(row, 'documentWords'));
  return { title, width: title.length + 5, cell };
}

function sheet(name: string, fields: (string | Column)[], rows: Rows): Sheet {
  const columns = fields.map((field) => (typeof field === 'string' ? column(field) : field));
  function* cellsOf(some: object[]): Generator<Cell[]> {
    for (const row of some) yield columns.map(({ cell }) => cell(row));
  }
  async function* cells(): AsyncGenerator<Iterable<Cell[]>> {
    for await (const some of rows) yield cellsOf(some);
  }
  return { name, columns, rows: cells() };
}

/** No sheet if the report lacks the file, as one of an earlier release may. */
async function jsonSheet(folder: Folder, name: string, fields: string[], read: RowReader<object>): Promise<Sheet[]> {
  return (await hasFile(folder, `${name}.jsonl`)) ? [sheet(name, fields, allRows(read, folder, 'The report'))] : [];
}

async function* csvRecords({ store, prefix }: Folder, file: string): AsyncGenerator<string[], undefined> {
  async function* slices(): AsyncGenerator<Buffer> {
    for (let start = 0; ; start += SLICE_BYTES) {
      const slice = await store.read(prefix + file, { start, end: start + SLICE_BYTES });
      if (!slice?.length) return;
      yield slice;
    }
  }
  try {
    // A failure reaches whoever reads the last stream.
    yield* pipeline(slices, parse({ bom: true }), () => {});
  } catch (error) {
    throw error instanceof CsvError ? new CensusError(`The report's ${file} is damaged.`) : error;
  }
}

/** For the lists that a report has only as CSV. */
async function csvSheet(folder: Folder, name: string): Promise<Sheet[]> {
  const records = csvRecords(folder, `${name}.csv`);
  const { value: fields } = await records.next();
  if (!fields) return [];
  const typed = (field: string, text = ''): Cell => (text !== '' && NUMBER_FIELD.test(field) ? Number(text) : text);
  async function* rows(names: string[]): AsyncGenerator<object[]> {
    for await (const texts of records) yield [Object.fromEntries(names.map((one, at) => [one, typed(one, texts[at])]))];
  }
  return [sheet(name, fields, rows(fields))];
}

function summaryOf({ startUrls, startedAt, complete, stoppedBy, counts, kinds, words, notes }: StoredReport): object[] {
  const named = (prefix: string, tally: object): [string, Cell][] =>
    Object.entries(tally).map(([key, value]) => [prefix + key, value]);
  const facts: [string, Cell][] = [
    ...startUrls.map((url): [string, Cell] => ['start URL', readable(url)]),
    ...named('', { 'startedAt (UTC)': new Date(startedAt), complete, ...(stoppedBy && { stoppedBy }), ...counts }),
    ...named('kind: ', kinds),
    ...named('word: ', words),
    ...notes.map((note): [string, Cell] => ['note', note]),
  ];
  return facts.map(([name, value]) => ({ name, value }));
}

/** A sheet for each of the report's lists, read from its files as it is written. */
export async function writeWorkbook({ folder, report, name, save, note }: ExportJob): Promise<void> {
  const { sections = [], changes } = report;
  const gaps = report.gaps?.map((gap) => ({ ...gap, meaning: reasonSentence(gap.reason) }));
  const sheets = [
    sheet('urls', [...fieldsOf(urlRowSchema), ...Object.keys(report.words).map(wordColumn)], allUrlRows(folder)),
    ...(await jsonSheet(folder, 'problems', fieldsOf(problemRowSchema), readProblemRows)),
    ...(await jsonSheet(folder, 'advice', fieldsOf(adviceRowSchema), readAdviceRows)),
    sheet('documents', fieldsOf(documentRowSchema), allDocumentRows(folder, report)),
    ...(await csvSheet(folder, 'hosts')),
    ...(changes ? await jsonSheet(folder, 'changes', ['change', 'url', 'accepted'], readChangeRows) : []),
    ...(await csvSheet(folder, 'list')),
    ...(sections[0] ? [sheet('sections', Object.keys(sections[0]), [sections])] : []),
    ...(gaps ? [sheet('gaps', ['reason', 'count', 'example', 'meaning'], [gaps])] : []),
    sheet('summary', ['name', 'value'], [summaryOf(report)]),
  ];
  const writer = new XlsxWriter();
  await save(name, writer.write(sheets));
  for (const text of writer.notes) note(text);
}
