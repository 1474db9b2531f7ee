import { mkdir, readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { CensusError } from '../model/census-error.ts';
import { REPORT_FILES } from '../report/writers/writers.ts';

/** A run is built here, inside the report folder, and moved up when it is whole. */
const STAGING = 'unfinished';
export const WORK = 'work';
const OWNER = 'sitecensus-run.json';
/** File managers leave these wherever someone looks. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;
/** What is staged beside the report's plain files, of which a newer stack may send more than are known here. */
const MOVED_APART = /^(pages|report\.json|work|sitecensus-run\.json)$|\.draft$/;
const PAGES_FILE = /\.warc\.gz$|^index-\d+\.cdxj$/;

interface Owner {
  pid: number;
  host: string;
  bootedAt: number;
}

const thisProcess = (): Owner => ({ pid: process.pid, host: hostname(), bootedAt: Date.now() - 1000 * uptime() });

async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw error;
  });
  return names.filter((name) => !LITTER.test(name));
}

async function readJson(path: string): Promise<Record<string, unknown> | null> {
  return readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => null);
}

async function isRunning(owner: Owner): Promise<boolean> {
  const { host, bootedAt, pid } = thisProcess();
  if (owner.host !== host || Math.abs(owner.bootedAt - bootedAt) > 60_000 || owner.pid === pid) return false;
  try {
    process.kill(owner.pid, 0);
  } catch {
    return false;
  }
  // A killed process that nobody has waited for still takes signals.
  return !/\) Z /.test(await readFile(`/proc/${owner.pid}/stat`, 'utf8').catch(() => ''));
}

/** The folder that a run's report goes to. An earlier report in it stays until the new one is whole. */
export class ReportFolder {
  readonly path: string;
  readonly staging: string;
  /** The topmost folder that was made for this run. */
  private made: string | undefined;

  private constructor(path: string) {
    this.path = resolve(path);
    this.staging = join(this.path, STAGING);
  }

  /** Takes a folder that is new, empty, or holds only an earlier report or an unfinished run, which it discards. */
  static async claim(path: string): Promise<ReportFolder> {
    const folder = new ReportFolder(path);
    try {
      await folder.refuseIfForeign(path);
      await folder.refuseIfInUse(path);
      if (await folder.isHalfPublished()) await folder.publish();
      folder.made = await mkdir(folder.path, { recursive: true });
      await folder.clearStaging();
      await mkdir(folder.staging);
      await folder.sign();
      await mkdir(join(folder.staging, 'pages'));
    } catch (error) {
      if (error instanceof CensusError) throw error;
      throw new CensusError(`Cannot write the report to ${path}: ${(error as Error).message}`);
    }
    return folder;
  }

  /** Takes over the unfinished run in a folder. */
  static async reopen(path: string): Promise<ReportFolder> {
    const folder = new ReportFolder(path);
    if (!(await namesIn(folder.staging).catch(() => [''])).includes(OWNER)) {
      const isDone = (await folder.publishedId()) !== null;
      throw new CensusError(isDone ? `The crawl in ${path} is finished.` : `${path} holds no unfinished crawl.`);
    }
    await folder.refuseIfInUse(path);
    await folder.sign();
    return folder;
  }

  /** The id of the run whose report the folder holds. */
  async publishedId(): Promise<string | null> {
    const report = await readJson(join(this.path, 'report.json'));
    return String(report?.generator).startsWith('sitecensus/') ? String(report?.id) : null;
  }

  /** The staged report is whole, and some of it has been moved up. */
  async isHalfPublished(): Promise<boolean> {
    return (await namesIn(this.staging)).includes('report.json') && (await this.publishedId()) === null;
  }

  /** Moves the staged report up, `report.json` last. If this is interrupted, calling it again finishes it. */
  async publish({ keepsWork = false } = {}): Promise<void> {
    await rm(join(this.path, 'report.json'), { force: true });
    const staged = await namesIn(this.staging);
    // `pages` moves first, so until it has, all that stands here belongs to the earlier report.
    const earlier = staged.includes('pages') ? ['pages', ...REPORT_FILES] : [];
    for (const name of earlier) await rm(join(this.path, name), { recursive: true, force: true });
    for (const name of ['pages', ...staged.filter((file) => !MOVED_APART.test(file)), 'report.json']) {
      if (staged.includes(name)) await rename(join(this.staging, name), join(this.path, name));
    }
    if (!keepsWork) await this.clearStaging();
  }

  /** Takes a published partial report back, so that its run can go on. */
  async unpublish(): Promise<void> {
    if (!(await namesIn(this.staging)).includes('pages'))
      await rename(join(this.path, 'pages'), join(this.staging, 'pages'));
    for (const name of REPORT_FILES) await rm(join(this.path, name), { force: true });
  }

  /** Leaves no trace of this run. */
  async abandon(): Promise<void> {
    await this.clearStaging();
    for (let folder = this.path; this.made && folder.startsWith(this.made); folder = dirname(folder)) {
      await rmdir(folder).catch(() => {});
    }
  }

  /** The mark that makes the folder ours goes last, so a kill in between leaves one that can be claimed again. */
  private async clearStaging(): Promise<void> {
    await rm(join(this.staging, WORK, 'spec.json'), { force: true });
    await rm(join(this.staging, 'report.json'), { force: true });
    for (const name of await namesIn(this.staging)) {
      if (name !== OWNER) await rm(join(this.staging, name), { recursive: true, force: true });
    }
    await rm(this.staging, { recursive: true, force: true });
  }

  private sign(): Promise<void> {
    return writeFile(join(this.staging, OWNER), JSON.stringify(thisProcess()));
  }

  private async refuseIfInUse(path: string): Promise<void> {
    const owner = (await readJson(join(this.staging, OWNER))) as Owner | null;
    if (owner && (await isRunning(owner)))
      throw new CensusError(`${path} is in use by another crawl (process ${owner.pid}).`);
  }

  private async refuseIfForeign(path: string): Promise<void> {
    const staged = await namesIn(this.staging);
    const hasRun = staged.includes(OWNER);
    const hasReport = (await this.publishedId()) !== null || (hasRun && staged.includes('report.json'));
    const isOurs = (name: string): boolean => {
      if (name === STAGING) return hasRun || staged.length === 0;
      return hasReport && (name === 'pages' || (REPORT_FILES as readonly string[]).includes(name));
    };
    const foreignPage = async (): Promise<string | undefined> =>
      (await namesIn(join(this.path, 'pages'))).find((name) => !PAGES_FILE.test(name))?.replace(/^/, 'pages/');
    const foreign = (await namesIn(this.path)).find((name) => !isOurs(name)) ?? (await foreignPage());
    if (foreign)
      throw new CensusError(
        `${path} holds ${foreign}, which is no part of a sitecensus report. Choose another folder.`,
      );
  }
}
