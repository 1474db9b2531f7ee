import type { RowEnd } from '../../model/url-list.ts';
import { missesTarget } from '../../rules/wrong-target.ts';
import { BYTE_ORDER_MARK, type Cell, toCsv } from './csv.ts';
import type { Writer } from './writer.ts';

const COLUMNS: Record<string, (end: RowEnd) => Cell> = {
  url: ({ url }) => url,
  status: ({ status }) => status,
  hops: ({ hops }) => hops,
  lastUrl: ({ lastUrl }) => lastUrl,
  lastStatus: ({ lastStatus }) => lastStatus,
  target: ({ row }) => row.target,
  result: (end) => (end.outcome === 'ok' && missesTarget(end) ? 'wrong-target' : end.outcome),
  reason: ({ reason }) => reason,
  line: ({ row }) => row.line,
};

export const listCsv: Writer = {
  file: 'list.csv',
  isOptional: true,
  rowEnds: (ends, isFirst) =>
    (isFirst ? BYTE_ORDER_MARK + toCsv([Object.keys(COLUMNS)]) : '') +
    toCsv(ends.map((end) => Object.values(COLUMNS).map((cell) => cell(end)))),
};
