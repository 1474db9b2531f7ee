import { problemsAmong } from '../../rules/rules.ts';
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
