import type { Command } from 'commander';
import { EXPORT_ENDINGS } from '../shared/stored/export/formats.ts';

const actions = (): Promise<typeof import('./archive-actions.ts')> => import('./archive-actions.ts');

export function addArchiveCommands(program: Command): void {
  program
    .command('words')
    .description("count words in a report's stored pages and documents, without touching the site")
    .argument('<report-folder>')
    .argument('<word...>')
    .option('--where', 'list each page and document that holds the word, with a snippet')
    .option('--json', 'print JSON, with the number of pages that hold each word')
    .action(async (path, words, flags) => (await actions()).printWords(path, words, flags));
  program
    .command('search')
    .description("list each place where a text stands in a report's stored pages and documents")
    .argument('<report-folder>')
    .argument('[text]', 'found in any letter case, also within a word')
    .option('--regex', 'the text is a regular expression')
    .option('--source', "look in the pages' markup, and also in the documents' links")
    .option('--select <css>', 'in place of a text: give the text of each element that matches')
    .option('--json', 'print a JSON array of url, match and snippet')
    .action(async (path, text, flags) => (await import('./search-action.ts')).printPlaces(path, text, flags));
  program
    .command('diff')
    .description('show what was taken out of pages and documents, and put in, from one report to another')
    .argument('<old-report>')
    .argument('<new-report>')
    .argument('[url]', 'just this URL, or this path that starts with /')
    .option('--json', 'print a JSON array of url, change and passages')
    .action(async (older, newer, url, flags) =>
      (await import('./diff-action.ts')).printDifferences(older, newer, url, flags),
    );
  program
    .command('export')
    .description('write a report as a workbook, a database, a sitemap or a web archive')
    .argument('<report-folder>')
    .argument('<file>', `its ending chooses the format: ${EXPORT_ENDINGS.join(', ')}`)
    .action(async (path, file) => (await import('./export-action.ts')).writeExport(path, file));
  program
    .command('links')
    .description('list what links to a URL and what it links to, without touching the site')
    .argument('<report-folder>')
    .argument('<url>', 'a URL, or a path that starts with /')
    .option('--json', 'print JSON: from and to, two lists of URLs')
    .action(async (path, url, flags) => (await import('./links-action.ts')).printLinks(path, url, flags));
  program
    .command('query')
    .description('ask a report in SQL, without touching the site')
    .argument('<report-folder>')
    .argument('<sql>', 'one SELECT, on the tables urls, problems, advice, links and documents')
    // A query may start with a comment.
    .allowUnknownOption()
    .option('--json', 'print a JSON array of rows in place of CSV')
    .action(async (path, sql, flags) => (await actions()).printAnswer(path, sql, flags));
  program
    .command('page')
    .description('print a stored page or other file, without touching the site')
    .argument('<report-folder>')
    .argument('<url>', 'a URL, or a path that starts with /')
    .option('--rendered', 'print what the browser made of it, if it was rendered')
    .action(async (path, url, flags) => (await actions()).printPage(path, url, flags));
}
