import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { causeOf } from '../local/folder/folder-files.ts';
import { LinkMender, WHY_LEFT } from './link-mender.ts';
import type { Replacement, SourceFile } from './source-file.ts';
import { openSources } from './sources.ts';

export interface FixOptions {
  /** Changes the files. Without it, none is touched. */
  write?: boolean;
}

export interface Fixes {
  /** A unified diff in the files' own bytes, with paths from the source folder. */
  diff: Buffer;
  /** `from` and `to` are as written. */
  changed: { file: string; line: number; from: string; to: string }[];
  /** Links that have a fix, and stay as they are. */
  left: { file?: string; line?: number; url: string; fix: string; why: string }[];
  /** How many faulty URLs the report has no fix for. */
  withoutFix: number;
  /** What could not be read. */
  notes: string[];
  /** The files that could not be written, and are as they were. */
  failures: string[];
}

function diffOf({ path, bytes }: SourceFile, changed: Buffer): Buffer {
  // A tab ends a name that has spaces.
  const stamp = path.includes(' ') ? ' ' : undefined;
  const [before, after] = [bytes.toString('latin1'), changed.toString('latin1')];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return Buffer.from(createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, stamp, stamp, options), 'latin1');
}

/** Gives a report's dead links and broken fragments their fix, and its moved links their new address, in a folder of sources. */
export async function fix(reportPath: string, sourcePath: string, { write = false }: FixOptions = {}): Promise<Fixes> {
  const sources = await openSources(reportPath, sourcePath);
  const { files, repairs } = sources;
  const mender = new LinkMender(sources);
  const [changed, left, failures]: [Fixes['changed'], Fixes['left'], string[]] = [[], [], []];
  const diffs: Buffer[] = [];
  const unfound = new Map(repairs.wanted);
  for (const file of repairs.wanted.size > 0 ? sources.each() : []) {
    const replacements: Replacement[] = [];
    const changes: Fixes['changed'] = [];
    let done = 0;
    for (const link of file.links().sort((a, b) => a.start - b.start)) {
      const mend = link.start < done ? null : mender.mend(file, link);
      if (!mend) continue;
      done = link.end;
      for (const url of mend.reasons) unfound.delete(url);
      const place = { file: file.path, line: file.lineAt(link.start) };
      if (mend.text === undefined) {
        left.push({ ...place, url: file.linkValue(link), fix: mend.to, why: WHY_LEFT[mend.why ?? 'form'] });
      } else {
        replacements.push({ start: link.start, end: link.end, text: mend.text });
        changes.push({
          ...place,
          from: file.decoded(file.text.slice(link.start, link.end)),
          to: file.decoded(mend.text),
        });
      }
    }
    const bytes = replacements.length > 0 ? file.replaced(replacements) : file.bytes;
    if (bytes.equals(file.bytes)) continue;
    try {
      if (write) await file.write(files.root, bytes);
      diffs.push(diffOf(file, bytes));
      for (const change of changes) changed.push(change);
    } catch (error) {
      failures.push(`Cannot write ${file.path}: ${causeOf(error)}.`);
    }
  }
  for (const [url, wanted] of unfound) left.push({ url, fix: wanted, why: WHY_LEFT['not-found'] });
  return {
    diff: Buffer.concat(diffs),
    changed,
    left,
    withoutFix: repairs.withoutFix,
    notes: [...files.notes],
    failures,
  };
}
