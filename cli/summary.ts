import { join, relative } from 'node:path';
import type { JudgedFinding, StoredReport } from '../shared/format/report-format.ts';
import { nameOfList } from '../shared/model/url-list.ts';
import { exitCodeOf } from '../shared/report/fail-on.ts';
import {
  clipped,
  describeFinding,
  describeGate,
  linkTextOf,
  listingsOf,
} from '../shared/report/findings/gate-wording.ts';
import { changedLinks, linksOf, newlyBrokenPhrases, openLinksOf } from '../shared/report/link-figures.ts';
import type { News } from '../shared/report/news/news.ts';
import { newsLines } from '../shared/report/news/news-lines.ts';
import { isWidespread, widespreadAdvice } from '../shared/report/widespread-advice.ts';
import {
  counted,
  duration,
  gapPhrase,
  grouped,
  inFile,
  inPlaces,
  kindName,
  moment,
  position,
  STOPS,
  size,
} from '../shared/report/wording.ts';
import { RULE_COUNTS } from '../shared/rules/rules.ts';
import { printable } from './printable.ts';

function byReason(tally: Record<string, number>): string {
  const sorted = Object.entries(tally).sort((a, b) => b[1] - a[1]);
  return sorted.map(([reason, number]) => `${grouped(number)} ${reason}`).join(', ');
}

/** A line with its number aligned. A line for nothing is left out unless `always`. */
function figure(number: number, noun: string, detail = '', always = false): string[] {
  if (number === 0 && !always) return [];
  const label = number === 1 ? noun.replace('(s)', '') : noun.replace('(s)', 's');
  return [`${grouped(number).padStart(9)}  ${label}${number > 0 ? detail : ''}`];
}

/** Said only where copies and views make a difference. */
const unlessSame = (distinct: number | undefined, total: number, what: string): string =>
  distinct === undefined || distinct === total ? '' : `, ${grouped(distinct)} ${what}`;

function censusLines({ kinds, bytes, counts, words, distinct, documentWords = {} }: StoredReport): string[] {
  const inDocuments = new Map(Object.entries(documentWords));
  const detail = (kind: string, number: number): string =>
    (bytes[kind] ? ` (${size(bytes[kind])})` : '') +
    (kind === 'html' ? unlessSame(distinct?.pages, number, 'of them distinct') : '');
  return [
    ...Object.entries(kinds).flatMap(([kind, number]) =>
      figure(number, `${kindName(kind)}(s)`, detail(kind, number), true),
    ),
    ...figure(counts.external, 'URL(s) of other sites'),
    ...Object.entries(words).flatMap(([word, number]) => [
      `${figure(number, 'time(s)', '', true)} "${word}"${unlessSame(distinct?.words[word], number, 'on distinct pages')}`,
      ...figure(inDocuments.get(word) ?? 0, 'time(s)').map((line) => `${line} "${word}" in documents`),
    ]),
  ];
}

function faultLines(report: StoredReport): string[] {
  const { counts, reasons, documents, advice = {} } = report;
  const { internal, external } = linksOf(report, 'dead');
  const unsure = openLinksOf(report, 'unsure');
  const accepted = Object.values(report.links ?? {}).reduce((sum, links) => sum + links.accepted, 0);
  const advised = Object.entries(advice).filter(([id, number]) => number > 0 && !isWidespread({ documents }, id));
  const where = `: ${grouped(internal)} on the site, ${grouped(external)} elsewhere`;
  return [
    ...figure(internal + external, 'dead link(s)', where, true),
    ...RULE_COUNTS.flatMap(({ id, wording }) => {
      const links = openLinksOf(report, id);
      return figure(links, `${wording.noun}(s)`, inPlaces(links, linksOf(report, id).places));
    }),
    ...figure(unsure, 'unsure', `${unsure < counts.unsure ? '; with the accepted' : ''}: ${byReason(reasons.unsure)}`),
    ...figure(accepted, 'accepted problem(s)'),
    ...figure(counts.skipped, 'not requested', `: ${byReason(reasons.skipped)}`),
    ...figure(
      advised.reduce((sum, [, number]) => sum + number, 0),
      'piece(s) of advice',
      `, in advice.csv: ${byReason(Object.fromEntries(advised))}`,
    ),
    ...widespreadAdvice({ documents }).map(({ rule, named, text }) => `${named.padStart(9)}  ${text} (${rule})`),
  ];
}

function coverageLines({ stoppedBy, gaps = [] }: StoredReport): string[] {
  const verdict = stoppedBy === 'unreachable' ? 'inconclusive' : `partial (${stoppedBy})`;
  const stop = stoppedBy && `This census is ${verdict}. ${STOPS[stoppedBy]}`;
  const unseen = gaps.map((gap) => `Not seen: ${gapPhrase(gap)}, such as ${gap.example}`);
  return stop ? [stop, ...unseen] : unseen;
}

function changeLines({ changes }: StoredReport): string[] {
  if (!changes) return [];
  const { newlyDead, fixed, added, removed, edited = 0, baseline } = changedLinks(changes);
  const others = Object.entries({ fixed, added, removed, edited }).map(
    ([name, number]) => `${grouped(number)} ${name}`,
  );
  const moved = [`${grouped(newlyDead)} newly dead`, ...newlyBrokenPhrases(changes), ...others];
  return [`Since ${moment(baseline.startedAt)}: ${moved.join(', ')}`];
}

function unchangedLines({ unchanged }: StoredReport): string[] {
  return unchanged ? [`${grouped(unchanged)} unchanged, and not downloaded again (--fresh downloads everything)`] : [];
}

function findingText(finding: JudgedFinding): string {
  const text = linkTextOf(finding);
  return `${describeFinding(finding, String)}${text ? `  "${clipped(text, 60)}"` : ''}`;
}

function templateLines(finding: JudgedFinding): string[] {
  const place = finding.file === undefined ? `${finding.page}, ${position(finding)}` : inFile(finding);
  return [`  ${findingText(finding)}`, `    such as ${place}`];
}

/** Editors and terminals open `file:line`. A page without a file is a heading over its lines. */
function placeLines(group: JudgedFinding[]): string[] {
  return group.flatMap((finding, index) => {
    const { file, page } = finding;
    const what = findingText(finding);
    if (file !== undefined) return `  ${inFile(finding)}: ${what}`;
    return [...(index === 0 ? [`  ${page}`] : []), `    ${position(finding)}: ${what}`];
  });
}

function problemParagraphs({ gate, counts }: StoredReport): string[][] {
  if (!gate) return counts.dead + counts.externalDead > 0 ? [['The dead links are listed in problems.csv.']] : [];
  return listingsOf(gate).map(({ title, inTemplate, groups, rest }) => [
    `${title}:`,
    ...inTemplate.flatMap(templateLines),
    ...groups.flatMap(placeLines),
    ...(rest ? [`  ${rest}`] : []),
  ]);
}

export function formatNews(news: News, folder: string): string {
  const lines = newsLines(news, { Report: join(folder, 'report.html') });
  return `${lines.map(printable).join('\n')}\n`;
}

export function formatFirstFailure(folder: string): string {
  const report = printable(join(folder, 'report.html'));
  return `sitecensus: this run found problems, and has no baseline to tell which are news. The report is ${report}\n`;
}

/** What a person needs to know of a report at a glance. `folder` holds its files. */
export function formatSummary(report: StoredReport, folder: string): string {
  const { counts, cost, list } = report;
  const subject = list
    ? `Check of ${nameOfList(list)}, ${counted(list.rows, 'row')}`
    : `Census of ${report.hosts.slice(0, 3).join(', ')}`;
  const seconds = (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) / 1000;
  const nearby = relative('', folder);
  const paragraphs = [
    [
      `${subject}: ${counted(counts.urls + (list ? counts.external : 0), 'URL')} in ${duration(seconds)}`,
      ...coverageLines(report),
    ],
    censusLines(report),
    faultLines(report),
    [...changeLines(report), ...unchangedLines(report)],
    ...problemParagraphs(report),
    [
      ...report.notes.map((note) => `Note: ${note}`),
      ...(cost ? [`Estimated AWS cost: $${cost.usd.toFixed(4)}`] : []),
      ...(report.gate && exitCodeOf(report) !== 2 ? [describeGate(report.gate)] : []),
      `Report: ${join(nearby.startsWith('..') ? folder : nearby, 'report.html')}`,
    ],
  ];
  const texts = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.map(printable).join('\n'));
  return `${texts.join('\n\n')}\n`;
}
