import { BYTE_ORDER_MARK, toCsv } from './csv.ts';
import type { Writer } from './writer.ts';

/** A URL that the archive lacks. `page` loads it, or is `null` for one that is only linked. */
export interface Lack {
  page: string | null;
  url: string;
  reason: string;
}

const COLUMNS = ['page', 'url', 'reason'] as const;

export const notArchivedCsv: Writer = {
  file: 'not-archived.csv',
  isOptional: true,
  lacks: (lacks, isFirst) =>
    (isFirst ? BYTE_ORDER_MARK + toCsv([[...COLUMNS]]) : '') +
    toCsv(lacks.map((lack) => COLUMNS.map((name) => lack[name]))),
};
