import * as fs from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readReport } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { moveFile } from '../../storage/held-file.ts';
import { makeProcessFolder, removeAbandoned } from '../../storage/process-folders.ts';
import { type IndexOptions, isWriteFailure } from '../index-file.ts';
import { EXPORT_ENDINGS, EXPORT_FORMATS } from './formats.ts';

const DRAFTS_STEM = '.sitecensus-export';

export interface Export {
  /** The file that was asked for comes last. A long sitemap has its parts before it. */
  files: string[];
  /** What was split or left out. */
  notes: string[];
}

/** A file that is replaced keeps its permissions. */
async function putInPlace(draft: string, path: string): Promise<void> {
  const file = fs.openSync(draft, 'r+');
  try {
    fs.fdatasyncSync(file);
  } finally {
    fs.closeSync(file);
  }
  if (fs.existsSync(path)) fs.chmodSync(draft, fs.statSync(path).mode);
  await moveFile(draft, path);
}

/** Runs `write` with an empty folder beside `path`, from which a rename is atomic. */
async function withDrafts(path: string, write: (drafts: string) => Promise<void>): Promise<void> {
  fs.mkdirSync(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path), DRAFTS_STEM);
  const drafts = await makeProcessFolder(dirname(path), DRAFTS_STEM);
  const removeDrafts = (): void => fs.rmSync(drafts, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', removeDrafts);
  try {
    await write(drafts);
  } finally {
    process.off('exit', removeDrafts);
    removeDrafts();
  }
}

/** Writes a report in the format that the ending of `path` names. An existing file is replaced only by a whole one. */
export async function exportReport(folder: Folder, path: string, options: IndexOptions = {}): Promise<Export> {
  const write = EXPORT_FORMATS[extname(path).toLowerCase()];
  if (!write) throw new CensusError(`${path} names no format. It must end in one of ${EXPORT_ENDINGS.join(', ')}.`);
  if (fs.existsSync(path) && !fs.statSync(path).isFile()) throw new CensusError(`${path} is there, and is no file.`);
  const report = await readReport(folder, 'The folder');
  const name = basename(path);
  const { files, notes }: Export = { files: [], notes: [] };
  try {
    // A symbolic link stays one.
    const real = fs.existsSync(path) && fs.lstatSync(path).isSymbolicLink() ? fs.realpathSync(path) : path;
    await withDrafts(real, async (drafts) => {
      const draft = (one: string): string => join(drafts, one);
      await write({
        folder,
        report,
        options,
        name,
        draft,
        save: (one, pieces) => pipeline(pieces, fs.createWriteStream(draft(one))),
        note: (text) => notes.push(text),
      });
      for (const part of fs.readdirSync(drafts).filter((one) => one !== name)) {
        await putInPlace(draft(part), join(dirname(real), part));
        files.push(join(dirname(real), part));
      }
      await putInPlace(draft(name), real);
    });
  } catch (error) {
    if (!isWriteFailure(error) && !(error as NodeJS.ErrnoException).syscall) throw error;
    throw new CensusError(`${path} could not be written: ${(error as Error).message}.`);
  }
  return { files: [...files, path], notes };
}
