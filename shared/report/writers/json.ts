import type { AdviceRow } from '../../format/row-format.ts';
import type { Finding } from '../../model/finding.ts';
import { problemsAmong } from '../../rules/rules.ts';
import { suspected } from '../../rules/suspected.ts';
import type { Writer } from './writer.ts';

const jsonLines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const urlsJsonl: Writer = { file: 'urls.jsonl', urls: jsonLines };
export const documentsJsonl: Writer = { file: 'documents.jsonl', documents: jsonLines };
export const problemsJsonl: Writer = { file: 'problems.jsonl', findings: (all) => jsonLines(problemsAmong(all)) };
export const changesJsonl: Writer = { file: 'changes.jsonl', changes: jsonLines };
export const reportJson: Writer = { file: 'report.json', end: ({ report }) => `${JSON.stringify(report, null, 2)}\n` };

const SUSPECTED_KEYS = ['url', 'page', 'file', 'line', 'documentPage', 'text', 'archived', 'template', 'accepted'];

export const suspectedJsonl: Writer = {
  file: 'suspected.jsonl',
  findings: (all) =>
    all.map((row) => (row.type === suspected.id ? `${JSON.stringify(row, SUSPECTED_KEYS)}\n` : '')).join(''),
};

export const adviceRows = (all: Finding[]): AdviceRow[] =>
  all
    .filter(({ detail }) => detail !== undefined)
    .map(({ type, url, detail = '', status, reason, fix, ...rest }) => ({ rule: type, url, detail, ...rest }));

export const adviceJsonl: Writer = { file: 'advice.jsonl', findings: (all) => jsonLines(adviceRows(all)) };
