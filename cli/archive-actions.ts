import { pipeline } from 'node:stream/promises';
import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { CensusError } from '../shared/model/census-error.ts';
import { decodeMarkup } from '../shared/read/decode-text.ts';
import { toCsv } from '../shared/report/writers/csv.ts';
import { parseSettings } from '../shared/settings/settings.ts';
import { type ArchivedFile, findArchivedFile } from '../shared/stored/archived-files.ts';
import { type ArchivedPage, findStoredPage } from '../shared/stored/pages.ts';
import { type QueryOptions, type QueryRow, query } from '../shared/stored/query.ts';
import { urlsMeant } from '../shared/stored/typed-url.ts';
import { countStoredWords, findStoredWords, type WordPlace, type WordTotals } from '../shared/stored/words.ts';
import { withProgress } from './index-progress.ts';
import { printable, printableJson } from './printable.ts';

const ROWS_A_WRITE = 100;
/** A dot, a plus or brackets alone may be part of a word or a phone number. */
const LIKE_A_PATTERN = /\\[a-z.]|[*|]|\.[+?]|\[.+\]|\{\d|\(\?|^\^|\D\$$|^\/.+\/[a-z]?$|\w\?\w/i;

function wordLines({ words, documentWords = [], where = [] }: WordTotals & { where?: WordPlace[] }): string[] {
  const lines = (word: string, count: number, isDocument: boolean): string[] => [
    `${count}\t${printable(word)}${isDocument ? ' (in documents)' : ''}\n`,
    ...where
      .filter((place) => place.word === word && place.isDocument === isDocument)
      .map((place) => `\t${place.count}\t${printable(place.url)}\n\t\t${printable(place.snippet)}\n`),
  ];
  return [
    ...words.flatMap(({ word, count }) => lines(word, count, false)),
    ...documentWords.flatMap(({ word, count }) => lines(word, count, true)),
  ];
}

export async function printWords(
  path: string,
  typed: string[],
  flags: { json?: boolean; where?: boolean },
): Promise<void> {
  const report = await readLocalReport(path);
  const { words } = parseSettings({ urls: report.startUrls, words: typed }).settings;
  const search = flags.where ? findStoredWords : countStoredWords;
  const totals = await withProgress((options) => search(localFolder(path), words, options));
  process.stdout.write(flags.json ? `${printableJson(totals)}\n` : wordLines(totals).join(''));
  for (const word of words.filter((one) => LIKE_A_PATTERN.test(one)))
    process.stderr.write(
      `"${printable(word)}" looks like a pattern, and was counted as plain text. For a pattern, use: sitecensus search --regex\n`,
    );
  if (totals.pages < (report.kinds.html ?? 0)) {
    process.stderr.write(
      `Only ${totals.pages} of the site's ${report.kinds.html} pages are stored, and only those were read.\n`,
    );
  }
  const [read, documents] = [
    totals.documents ?? 0,
    report.documents?.total ?? (report.kinds.pdf ?? 0) + (report.kinds.doc ?? 0),
  ];
  if (report.settings.documents && !report.list && read < documents)
    process.stderr.write(
      `Only ${read} of the site's ${documents} PDF and office files are stored and could be read.\n`,
    );
}

/** Decoded as the crawl read it, and without the site's escape codes or its marks that reorder text. */
function forTerminal({ body, charset }: Pick<ArchivedPage, 'body' | 'charset'>): string {
  return decodeMarkup(body, charset).text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');
}

async function printFile({ url, status, location, isText, charset, body }: ArchivedFile): Promise<void> {
  if (location !== undefined) return void process.stdout.write(`${status} ${printable(location)}\n`);
  if (!process.stdout.isTTY) return pipeline(body, process.stdout, { end: false });
  if (!isText) throw new CensusError(`${url} is not text. Send it to a file with >.`);
  for await (const piece of body) process.stdout.write(forTerminal({ body: piece, charset }));
}

export async function printPage(path: string, typed: string, flags: { rendered?: boolean }): Promise<void> {
  const meant = urlsMeant(await readLocalReport(path), typed);
  const url = meant[0];
  let page: ArchivedPage | null = null;
  for (const one of meant) page ??= await findStoredPage(localFolder(path), one, flags);
  for (const one of page ? [] : meant) {
    const file = await findArchivedFile(localFolder(path), one);
    if (file) return printFile(file);
  }
  if (!page) throw new CensusError(`${url} is not among the stored pages. urls.jsonl says what it answered.`);
  if (page.isDocument && process.stdout.isTTY) throw new CensusError(`${url} is not text. Send it to a file with >.`);
  // A pipe gets the bytes as they are.
  process.stdout.write(process.stdout.isTTY ? forTerminal(page) : page.body);
}

/** An empty line would be no row to most readers. */
const csvLine = (cells: QueryRow[string][]): string =>
  `${toCsv([cells.map((cell) => (typeof cell === 'string' ? printable(cell) : cell))]).slice(0, -2) || '""'}\n`;

export async function printAnswer(path: string, sql: string, { json }: { json?: boolean }): Promise<void> {
  await readLocalReport(path);
  let [columns, text, count] = [[] as string[], '', 0];
  await withProgress(async (options, endProgress) => {
    const onStart: QueryOptions['onStart'] = (answer) => {
      endProgress();
      columns = answer.columns;
      text = json ? '[' : csvLine(columns);
      for (const note of answer.notes) process.stderr.write(`${note}\n`);
    };
    for await (const row of query(localFolder(path), sql, { ...options, onStart })) {
      if (json) text += (count > 0 ? ',' : '') + printableJson([row]).slice(1, -2);
      else text += csvLine(columns.map((column) => row[column] ?? null));
      if (++count % ROWS_A_WRITE > 0) continue;
      const hasFailed = await new Promise((resolve) => process.stdout.write(text, resolve));
      if (hasFailed) return;
      text = '';
    }
    process.stdout.write(json ? `${text}${count > 0 ? '\n' : ''}]\n` : text);
  });
}
