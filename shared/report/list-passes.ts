import type { ListRow, RowEnd } from '../model/url-list.ts';
import { FLAG, NO_URL } from '../plan/url-table.ts';
import { isAcceptedUrl } from './findings/accepted-urls.ts';
import { isGap } from './joining/coverage.ts';
import { endOfRow } from './joining/row-ends.ts';
import { only, overNumbers } from './pass.ts';
import type { Pass, ReportJob } from './report-job.ts';

/** `start` is the position of the first of `ends` among the rows. */
function overRows(read: (job: ReportJob, ends: RowEnd[], start: number) => void): Pass {
  const rowsOf = ({ spec }: ReportJob): ListRow[] => spec.list?.rows ?? [];
  const pass = overNumbers(
    (job) => rowsOf(job).length,
    (job, indexes) =>
      read(
        job,
        indexes.map((index) => endOfRow(job, rowsOf(job)[index] as ListRow)),
        indexes[0] ?? 0,
      ),
  );
  return only(({ spec }) => spec.list !== undefined, pass);
}

export const findUnseenRows = overRows((job, ends) => {
  const { verdicts, state } = job;
  const { urls } = job.crawl;
  for (const end of ends) {
    const first = urls.find(end.row.url);
    const isCounted = [first, verdicts.end(first)].some((number) => number !== NO_URL && isGap(urls, verdicts, number));
    state.coverage.rows.see(end, {
      isSite: urls.has(first, FLAG.site),
      isCounted,
      isAccepted: isAcceptedUrl(job, first),
    });
  }
});

export const writeRowEnds = overRows(({ state, spec }, ends, start) => {
  const { rows = [], malformed = [] } = spec.list ?? {};
  const [from, to] = [start && (rows[start]?.line ?? 0), rows[start + ends.length]?.line ?? Number.POSITIVE_INFINITY];
  const between = malformed.filter(({ line }) => line >= from && line < to);
  state.outputs.add((writer) => writer.rowEnds?.(ends, between, start === 0));
});
