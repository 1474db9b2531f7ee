import type { MalformedRow, RowEnd } from '../../model/url-list.ts';
import { missesTarget } from '../../rules/wrong-target.ts';
import { BYTE_ORDER_MARK, type Cell, toCsv } from './csv.ts';
import type { Writer } from './writer.ts';

const COLUMNS = ['url', 'status', 'hops', 'lastUrl', 'lastStatus', 'target', 'result', 'reason', 'line'] as const;

type Row = Partial<Record<(typeof COLUMNS)[number], Cell>> & { line: number };

function checkedRow(end: RowEnd): Row {
  const result = end.outcome === 'ok' && missesTarget(end) ? 'wrong-target' : end.outcome;
  return { ...end.row, ...end, result };
}

const malformedRow = (row: MalformedRow): Row => ({ ...row, result: 'malformed', reason: 'malformed-url' });

export const listCsv: Writer = {
  file: 'list.csv',
  isOptional: true,
  rowEnds(ends, malformed, isFirst) {
    const rows = [...ends.map(checkedRow), ...malformed.map(malformedRow)].sort((a, b) => a.line - b.line);
    const header = isFirst ? BYTE_ORDER_MARK + toCsv([[...COLUMNS]]) : '';
    return header + toCsv(rows.map((row) => COLUMNS.map((name) => row[name])));
  },
};
