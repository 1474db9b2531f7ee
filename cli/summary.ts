import { closeSync, openSync, readSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { ProblemRow, Report, StoppedBy } from '../shared/report/report-format.ts';

const DEAD_LINKS_SHOWN = 5;
const PROBLEM_BYTES_READ = 1 << 18;
const KIND_NAMES: Record<string, string> = { html: 'HTML pages', doc: 'Word files', pdf: 'PDFs' };

const STOPPED: Record<StoppedBy, string> = {
  'max-urls': 'it reached --max-urls',
  'max-depth': 'it reached --max-depth',
  'max-time': 'it reached --max-time',
  cancelled: 'it was cancelled',
  error: 'it ended with an error',
};

/** Not `toLocaleString`, whose first call loads the locale data and costs a small crawl 2% of its time. */
const count = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ',');

/** A site's text must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

function byReason(tally: Record<string, number>): string {
  const sorted = Object.entries(tally).sort((a, b) => b[1] - a[1]);
  return sorted.map(([reason, number]) => `${count(number)} ${reason}`).join(', ');
}

function firstDeadLinks(folder: string): string[] {
  const start = Buffer.alloc(PROBLEM_BYTES_READ);
  const file = openSync(join(folder, 'problems.jsonl'), 'r');
  const lines = start.toString('utf8', 0, readSync(file, start)).split('\n').slice(0, -1);
  closeSync(file);
  const firsts = new Map<string, ProblemRow>();
  for (const line of lines) {
    const row: ProblemRow = JSON.parse(line);
    if (row.type === 'dead' && !firsts.has(row.url)) firsts.set(row.url, row);
    if (firsts.size === DEAD_LINKS_SHOWN) break;
  }
  return [...firsts.values()].flatMap(({ url, page, line, status, reason, fix }) => [
    `  ${url} (${reason === 'http-error' ? status : reason})`,
    `    on ${page}, line ${line}${fix ? `; did you mean ${fix}` : ''}`,
  ]);
}

/** What a person needs to know of a report at a glance. `folder` holds its files. */
export function formatSummary(report: Report, folder: string): string {
  const { counts, changes, reasons, stoppedBy } = report;
  const seconds = (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) / 1000;
  const dead = counts.dead + counts.externalDead;
  const figure = (number: number, label: string): string => `${count(number).padStart(9)}  ${label}`;
  const ifAny = (number: number, label: string): string[] => (number > 0 ? [figure(number, label)] : []);
  const shown = dead > 0 ? firstDeadLinks(folder) : [];
  const nearby = relative('', folder);

  const lines = [
    `Census of ${report.hosts.slice(0, 3).join(', ')}: ${count(counts.urls)} URLs in ${seconds.toFixed(1)} s`,
    ...(stoppedBy ? [`This census is partial: ${STOPPED[stoppedBy]}.`] : []),
    '',
    ...Object.entries(report.kinds).map(([kind, number]) => {
      const bytes = report.bytes[kind] ?? 0;
      return figure(number, `${KIND_NAMES[kind] ?? kind}${bytes > 0 ? ` (${size(bytes)})` : ''}`);
    }),
    ...ifAny(counts.external, 'URLs of other sites'),
    ...Object.entries(report.words).map(([word, number]) => figure(number, `times "${word}"`)),
    '',
    figure(
      dead,
      `dead${dead > 0 ? `: ${count(counts.dead)} on the site, ${count(counts.externalDead)} elsewhere` : ''}`,
    ),
    ...ifAny(counts.brokenFragments, 'broken fragments'),
    ...ifAny(counts.malformed, 'malformed links'),
    ...ifAny(counts.suspected, 'suspected missing pages'),
    ...ifAny(counts.unsure, `unsure: ${byReason(reasons.unsure)}`),
    ...ifAny(counts.skipped, `not requested: ${byReason(reasons.skipped)}`),
    '',
    ...(changes
      ? [
          `Since ${changes.baseline.startedAt.slice(0, 16).replace('T', ' ')} UTC: ${count(changes.newlyDead)} newly dead, ` +
            `${count(changes.fixed)} fixed, ${count(changes.added)} added, ${count(changes.removed)} removed`,
          '',
        ]
      : []),
    ...(shown.length > 0 ? [shown.length / 2 < dead ? 'The first dead links:' : 'Dead links:', ...shown, ''] : []),
    ...report.notes.map((note) => `Note: ${note}`),
    ...(report.cost ? [`Estimated AWS cost: $${report.cost.usd.toFixed(4)}`] : []),
    `Report: ${join(nearby.startsWith('..') ? folder : nearby, 'report.html')}`,
  ];
  return `${lines.map(printable).join('\n')}\n`;
}
