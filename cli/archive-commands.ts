import type { Command } from 'commander';
import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { CensusError } from '../shared/model/census-error.ts';
import { decodeMarkup } from '../shared/read/decode-text.ts';
import { type ArchivedPage, countStoredWords, findStoredPage } from '../shared/report/stored-pages.ts';
import { parseSettings } from '../shared/settings/settings.ts';
import { pageAt, withoutHash } from '../shared/url/route.ts';
import { toStartUrl } from '../shared/url/start-url.ts';
import { printable, printableJson } from './printable.ts';

async function printWords(path: string, typed: string[], flags: { json?: boolean }): Promise<void> {
  const report = await readLocalReport(path);
  const { words } = parseSettings({ urls: report.startUrls, words: typed }).settings;
  const totals = await countStoredWords(localFolder(path), words, Number(report.settings.timeout) || undefined);
  const lines = totals.words.map(({ word, count }) => `${count}\t${printable(word)}\n`);
  for (const { word, count } of totals.documentWords ?? []) lines.push(`${count}\t${printable(word)} (in documents)\n`);
  process.stdout.write(flags.json ? `${printableJson(totals)}\n` : lines.join(''));
  if (totals.pages < (report.kinds.html ?? 0)) {
    process.stderr.write(
      `Only ${totals.pages} of the site's ${report.kinds.html} pages are stored, and only those were read.\n`,
    );
  }
  const [read, documents] = [totals.documents ?? 0, (report.kinds.pdf ?? 0) + (report.kinds.doc ?? 0)];
  if (report.settings.documents && !report.list && read < documents)
    process.stderr.write(`Only ${read} of the site's ${documents} PDF and Word files are stored and could be read.\n`);
}

/** Decoded as the crawl read it, and without the site's escape codes or its marks that reorder text. */
function forTerminal({ body, charset }: ArchivedPage): string {
  return decodeMarkup(body, charset).text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');
}

async function printPage(path: string, typed: string, flags: { rendered?: boolean }): Promise<void> {
  const { startUrls, folders } = await readLocalReport(path);
  const [start = ''] = startUrls;
  const url = toStartUrl(typed.startsWith('/') ? new URL(start).origin + typed : typed)?.url;
  if (url === undefined) throw new CensusError('Give the page as a URL, or as a path that starts with /.');
  const hash = typed.slice(withoutHash(typed).length);
  const stored = (one: string): Promise<ArchivedPage | null> => findStoredPage(localFolder(path), one, flags);
  const find = async (one: string): Promise<ArchivedPage | null> =>
    (hash && (await stored(pageAt(withoutHash(one) + hash)))) || stored(withoutHash(one));
  const base = typed.startsWith('/') ? folders?.[0]?.url : undefined;
  const page = (await find(url)) ?? (base && (await find(new URL(`.${typed}`, base).href)));
  if (!page) throw new CensusError(`${url} is not among the stored pages. urls.jsonl says what it answered.`);
  if (page.isDocument && process.stdout.isTTY) throw new CensusError(`${url} is not text. Send it to a file with >.`);
  // A pipe gets the bytes as they are.
  process.stdout.write(process.stdout.isTTY ? forTerminal(page) : page.body);
}

export function addArchiveCommands(program: Command): void {
  program
    .command('words')
    .description("count words in a report's stored pages and documents, without touching the site")
    .argument('<report-folder>')
    .argument('<word...>')
    .option('--json', 'print JSON, with the number of pages that hold each word')
    .action(printWords);
  program
    .command('page')
    .description('print a stored page, without touching the site')
    .argument('<report-folder>')
    .argument('<url>', 'a URL, or a path that starts with /')
    .option('--rendered', 'print what the browser made of it, if it was rendered')
    .action(printPage);
}
