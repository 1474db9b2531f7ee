import type { AdviceRow } from '../../format/report-format.ts';
import type { Finding } from '../../model/finding.ts';
import { adviceAmong, problemsAmong } from '../../rules/rules.ts';
import { suspected } from '../../rules/suspected.ts';
import type { Writer } from './writer.ts';

const jsonLines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const urlsJsonl: Writer = { file: 'urls.jsonl', urls: jsonLines };
export const problemsJsonl: Writer = { file: 'problems.jsonl', findings: (all) => jsonLines(problemsAmong(all)) };
export const changesJsonl: Writer = { file: 'changes.jsonl', changes: jsonLines };
export const reportJson: Writer = { file: 'report.json', end: ({ report }) => `${JSON.stringify(report, null, 2)}\n` };

export const suspectedJsonl: Writer = {
  file: 'suspected.jsonl',
  findings: (all) =>
    jsonLines(
      all
        .filter(({ type }) => type === suspected.id)
        .map(({ url, page, file, line, documentPage, text, accepted }) => ({
          url,
          page,
          file,
          line,
          documentPage,
          text,
          accepted,
        })),
    ),
};

export const adviceRows = (all: Finding[]): AdviceRow[] =>
  adviceAmong(all).map(({ type, url, detail = '', status, reason, fix, ...rest }) => ({
    rule: type,
    url,
    detail,
    ...rest,
  }));

export const adviceJsonl: Writer = { file: 'advice.jsonl', findings: (all) => jsonLines(adviceRows(all)) };
