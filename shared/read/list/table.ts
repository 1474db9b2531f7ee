import { CsvError, parse } from 'csv-parse/sync';
import { findDelimiter } from './delimiter.ts';
import { ListError, MOST_ROWS } from './list-input.ts';
import { cleanCell } from './url-cells.ts';

export interface TableRow {
  /** Where it starts. */
  line: number;
  cells: string[];
}

export interface Table {
  /** Without empty rows and comments. */
  rows: TableRow[];
  delimiter: string | null;
}

/** Room for a title, a header and a footer. */
const SPARE_LINES = 100;
/** The delimiter is judged by this many lines that hold any. */
const SAMPLE_LINES = 1000;
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*$/im;
/** Not a first cell such as `#` or `#12`. */
const COMMENT = /^ *#(?!\S{0,8}[,;|\t]).*$/gm;
/** No text holds it, so each line is one cell. */
const NO_DELIMITER = '\0';

function sampleOf(lines: string[]): string[] {
  let parted = 0;
  const end = lines.findIndex((line) => /[,;|\t ]/.test(line) && ++parted > SAMPLE_LINES);
  return (end < 0 ? lines : lines.slice(0, end)).filter((line) => !/^[\s,;"]*$/.test(line));
}

/** Parts a list's text into cells. */
export function readTable(list: { file?: string }, source: string): Table {
  const whole = source.replace(/\r\n?/g, '\n').replace(/^\ufeff/, '');
  const named = SEP_LINE.exec(whole.slice(0, 200));
  const text = (named ? whole.replace(named[0], '') : whole).replace(COMMENT, '');
  const delimiter = named?.[1] ?? findDelimiter(sampleOf(text.split('\n', 4 * MOST_ROWS)));
  const rows: TableRow[] = [];
  let lastLine = 0;
  const take = (record: string[], { lines }: { lines: number }): null => {
    const cells = record.map(cleanCell).filter((cell) => delimiter !== ' ' || (cell !== '' && cell !== '->'));
    const line = lines - (record.join().match(/\n/g)?.length ?? 0);
    if (cells.some((cell) => cell !== '')) rows.push({ line, cells });
    if (rows.length > MOST_ROWS + SPARE_LINES) throw tooManyRows(list);
    lastLine = lines;
    return null;
  };
  try {
    parse(text, {
      delimiter: delimiter ?? NO_DELIMITER,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      ltrim: delimiter !== ' ' && delimiter !== '\t',
      on_record: take,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = text.split('\n').findIndex((written, index) => index >= lastLine && written.includes('"')) + 1;
    throw new ListError(list, 'a quote is not closed', line);
  }
  return { rows, delimiter };
}

export function tooManyRows(list: { file?: string }): ListError {
  return new ListError(list, `a list may have at most ${MOST_ROWS.toLocaleString('en')} rows; split it`);
}
