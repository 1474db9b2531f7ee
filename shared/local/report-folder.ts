import { constants, existsSync, statSync } from 'node:fs';
import { copyFile, mkdir, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isInconclusive, type Report } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import type { News } from '../report/news/news.ts';
import { STOPS } from '../report/wording.ts';
import { moveOfMarkedRun } from './first-release.ts';
import { FolderLock } from './folder-lock.ts';
import { filesOfReport, type ReportHead, reportEntries, reportIn } from './report-files.ts';
import { beginMove, finishMove } from './report-move.ts';
import { type Move, pendingMove, STAGING } from './report-store.ts';
import { SPEC, Staging } from './staging.ts';

export interface Census<Summary = Report> {
  report: Summary;
  /** Where the report's files are. */
  folder: string;
  /** The folder to give to `resume`, if the crawl was cancelled or ran out of time. */
  resumeFrom: string | null;
  news?: News;
  /** Why the news did not reach the webhook. */
  notifyError?: string;
}

/** Such a crawl was stopped from outside, and keeps what it needs to go on. */
export const isResumable = ({ stoppedBy }: ReportHead): boolean =>
  stoppedBy === 'cancelled' || stoppedBy === 'max-time';

function whyNotResumed(path: string, report: ReportHead | null): string {
  if (!report) return `${path} holds no unfinished crawl.`;
  if (!report.stoppedBy) return `The crawl in ${path} is finished.`;
  const limit = report.stoppedBy.startsWith('max-') ? `, with a higher --${report.stoppedBy}` : '';
  return `The crawl in ${path} can't go on. ${STOPS[report.stoppedBy]} Crawl again${limit}.`;
}

/** The folder that a run's report goes to. An earlier report in it stays until the new one is whole. */
export class ReportFolder {
  /** What is wrong with the earlier report. */
  notes: string[] = [];

  private constructor(
    readonly path: string,
    readonly staging: Staging,
  ) {}

  /** Lends `run` a folder that is new, empty, or holds only an earlier report or an unfinished run, which it discards. */
  static claim<Result>(path: string, run: (folder: ReportFolder) => Promise<Result>): Promise<Result> {
    return ReportFolder.hold(path, run, async (folder) => {
      const { files, damaged } = await filesOfReport(folder.path);
      const own = new Set([`${STAGING}/`, 'untold-news/', ...files]);
      const foreign =
        (await reportEntries(folder.path)).find((name) => !own.has(name)) ??
        (await folder.staging.foreignFile())?.replace(/^/, `${STAGING}/`);
      if (foreign) {
        throw new CensusError(
          `${path} holds ${foreign}, which is no part of a sitecensus report. Choose another folder.`,
        );
      }
      folder.notes = damaged.map((name) => `The report in ${path} had a damaged ${name}, which was passed over.`);
      await folder.staging.clear();
    });
  }

  /** Lends `run` a folder with the unfinished run that is in it. */
  static async reopen<Result>(path: string, run: (folder: ReportFolder) => Promise<Result>): Promise<Result> {
    const nothingToResume = async (): Promise<CensusError> =>
      new CensusError(whyNotResumed(path, await reportIn(path)));
    if (!existsSync(join(path, STAGING))) throw await nothingToResume();
    return ReportFolder.hold(path, run, async ({ staging }) => {
      if (await staging.read(SPEC)) return;
      // A kill may have come while a finished run was being cleared away.
      await staging.clear((await reportIn(staging.path)) ? await staging.reportFiles() : []);
      throw await nothingToResume();
    });
  }

  /** Locks the folder, and finishes a move that a kill cut short. Folders that it made and that stay empty go again. */
  private static async hold<Result>(
    name: string,
    run: (folder: ReportFolder) => Promise<Result>,
    prepare: (folder: ReportFolder) => Promise<void>,
  ): Promise<Result> {
    if (name === '') throw new CensusError("The report folder's name is empty.");
    if (existsSync(name) && !statSync(name).isDirectory())
      throw new CensusError(`Cannot write the report to ${name}: it is a file, not a folder.`);
    const path = resolve(name);
    const explain = (error: Error): never => {
      throw error instanceof CensusError
        ? error
        : new CensusError(`Cannot write the report to ${name}: ${error.message}`);
    };
    const made = await mkdir(path, { recursive: true }).catch(explain);
    const lock = await FolderLock.take(join(path, STAGING), name).catch(explain);
    try {
      const folder = new ReportFolder(path, await Staging.open(join(path, STAGING), lock).catch(explain));
      await folder.finishPendingMove().catch(explain);
      await prepare(folder).catch(explain);
      return await run(folder);
    } finally {
      await lock.release();
      for (let folder = path; made && folder.startsWith(made); folder = dirname(folder))
        await rmdir(folder).catch(() => {});
    }
  }

  /** The report that the folder holds. */
  published(): Promise<ReportHead | null> {
    return reportIn(this.path);
  }

  /** Puts the staged report where it belongs: an inconclusive one does not push out that of another run. */
  async publish<Summary extends ReportHead>(report: Summary): Promise<Census<Summary>> {
    const { path, staging } = this;
    const earlier = await this.published();
    const incoming = await staging.reportFiles();
    const resumeFrom = isResumable(report) && (await staging.read(SPEC)) ? path : null;
    if (earlier && earlier.id !== report.id && isInconclusive(report)) {
      if (!resumeFrom) await staging.clear(incoming);
      return { report, folder: staging.path, resumeFrom };
    }
    await this.moveUp({ incoming, outgoing: (await filesOfReport(path)).files });
    await (resumeFrom ? staging.forget(incoming) : staging.clear());
    return { report, folder: path, resumeFrom };
  }

  /** Lets a stopped run go on with the pages of its published report, which stays whole meanwhile. */
  async takeBackPages(): Promise<void> {
    for (const name of (await filesOfReport(this.path)).files) {
      if (name.endsWith('.warc.gz')) await this.staging.copyIn(join(this.path, name), name);
    }
  }

  /** Gives the run copies of another report's files, which a change to that report does not reach. */
  async copyFrom(path: string, names: string[], prefix: string): Promise<void> {
    const places = (await pendingMove(path)) ? [join(path, STAGING), path] : [path];
    await this.staging.announce(names.map((name) => prefix + name));
    await mkdir(join(this.staging.path, prefix), { recursive: true });
    for (const name of names) {
      const source = places.map((place) => join(place, name)).find(existsSync);
      if (source) await copyFile(source, join(this.staging.path, prefix, name), constants.COPYFILE_FICLONE);
    }
  }

  private async moveUp(move: Move): Promise<void> {
    const outgoing = new Set(move.outgoing);
    const taken = move.incoming.find((name) => !outgoing.has(name) && existsSync(join(this.path, name)));
    if (taken) {
      throw new CensusError(
        `${join(this.path, taken)} is in the way, so the new report is in ${this.staging.path}. Move that file elsewhere.`,
      );
    }
    await beginMove(this.path, this.staging, move);
    await finishMove(this.path, move);
  }

  private async finishPendingMove(): Promise<void> {
    const { path, staging } = this;
    const move = await pendingMove(path);
    if (move) return finishMove(path, move);
    const unnoted = await moveOfMarkedRun(path, staging.path, await staging.reportFiles());
    if (unnoted) await this.moveUp(unnoted);
  }
}
