import type { FinishedArchive } from '../../model/archive.ts';
import type { StoredPage } from '../../model/visit.ts';
import { indexLine } from '../../storage/cdxj.ts';
import { only, overNumbers } from '../pass.ts';
import type { Pass, ReportJob } from '../report-job.ts';
import type { Lack } from '../writers/not-archived-csv.ts';

const archiveOf = ({ crawl }: ReportJob): FinishedArchive => crawl.archive as FinishedArchive;

function writeLacks({ state }: ReportJob, lacks: Lack[]): void {
  if (lacks.length === 0) return;
  state.outputs.add((writer) => writer.lacks?.(lacks, state.archive.rows === 0));
  state.archive.rows += lacks.length;
}

/** Keeps a record, its request and its original from being trimmed. Gives the original's line, which no visit may name. */
function keep({ state: { archiveLengths } }: ReportJob, stored: StoredPage, mime: string): string[] {
  const { original, digest, requestLength = 0 } = stored;
  for (const { file, offset, length } of [{ ...stored, length: stored.length + requestLength }, original ?? stored])
    archiveLengths.set(file, Math.max(offset + length, archiveLengths.get(file) ?? 0));
  return original ? [indexLine(original.url, mime, 200, { ...original, digest })] : [];
}

const readSteps: Pass = async (job) => {
  const { crawl, state, backend } = job;
  const archive = archiveOf(job);
  const [{ captures, pages }, entries] = await Promise.all([
    archive.step(state.cursor),
    crawl.entries(state.cursor, true),
  ]);
  const lines = [
    ...entries.flatMap(({ stored, page }) => (stored ? keep(job, stored, page ? 'text/html' : 'unk') : [])),
    ...captures.flatMap(({ url, mime, status, stored, post }) =>
      stored ? [indexLine(url, mime, status, stored, post), ...keep(job, stored, mime)] : [],
    ),
  ];
  state.outputs.fileIndex.add(lines);
  writeLacks(
    job,
    pages.flatMap((page) => state.archive.readPage(archive, page)),
  );
  await state.outputs.spill(backend);
  return ++state.cursor >= crawl.steps;
};

function readFiles(job: ReportJob, files: number[]): void {
  writeLacks(
    job,
    files.flatMap((file) => job.state.archive.readFile(archiveOf(job), file)),
  );
}

const addGap: Pass = async (job) => {
  job.state.archive.conclude(archiveOf(job), job.state.coverage.gaps);
  return true;
};

/** Indexes what only the archive holds, and finds what it lacks. */
export const ARCHIVE_PASSES: Pass[] = [readSteps, overNumbers((job) => archiveOf(job).size, readFiles), addGap].map(
  (pass) => only(({ crawl }) => crawl.archive !== undefined, pass),
);
