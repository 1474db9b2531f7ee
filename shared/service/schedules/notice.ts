import type { StoredReport } from '../../report/report-format.ts';
import type { Crawl } from '../crawl-record.ts';

export const URLS_A_NOTICE = 20;
const LONGEST_LINE = 500;

export interface Notice {
  schedule: string;
  event: 'breakage' | 'failure';
  /** SNS takes under 100 characters on one line, so no text from a site goes here. */
  subject: string;
  text: string;
}

const oneLine = (text: string): string => text.replace(/[\p{Cc}\s]+/gu, ' ').slice(0, LONGEST_LINE);

/** How many URLs are newly dead, and not accepted. */
export const newsIn = ({ changes }: StoredReport): number => (changes?.newlyDead ?? 0) - (changes?.accepted ?? 0);

export function breakageNotice(schedule: string, report: StoredReport, newlyDead: string[], folder: string): Notice {
  const total = newsIn(report);
  const links = `${total} newly dead ${total === 1 ? 'link' : 'links'}`;
  const named = newlyDead.slice(0, URLS_A_NOTICE).map((url) => `  ${oneLine(url)}`);
  const rest = total > named.length ? [`  and ${total - named.length} more, in changes.jsonl`] : [];
  const lines = [
    `The audit of ${oneLine(report.startUrls[0] ?? '')} found ${links}:`,
    '',
    ...named,
    ...rest,
    '',
    `Report: ${folder}report.html`,
    `Download: sitecensus fetch ${report.id}`,
  ];
  return { schedule, event: 'breakage', subject: `sitecensus ${schedule}: ${links}`, text: lines.join('\n') };
}

export function failureNotice(schedule: string, { id, url, error = '' }: Crawl): Notice {
  const lines = [
    `The audit of ${oneLine(url)} failed.`,
    '',
    `  ${oneLine(error)}`,
    '',
    `Details: sitecensus show ${id}`,
  ];
  return { schedule, event: 'failure', subject: `sitecensus ${schedule}: the audit failed`, text: lines.join('\n') };
}
