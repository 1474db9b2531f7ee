import { readReport } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Document } from '../../model/document.ts';
import type { Folder } from '../../model/ports.ts';
import { requireArchive } from '../archive-list.ts';
import { scopeOf, urlsMeant } from '../typed-url.ts';
import { type ChangedFile, changedFiles, isRead, type Reports } from './changed-files.ts';
import type { Passage } from './passages.ts';
import { Versions } from './versions.ts';

export interface Difference extends Pick<ChangedFile, 'url' | 'change'> {
  /** Of an added or removed file only if it was asked for by name. */
  passages: Passage[];
  /** Why it is `unknown`, or there is no passage to show. */
  note?: string;
}

async function passagesOf(before?: Document, after?: Document): Promise<Passage[]> {
  const { passagesBetween } = await import('./passages.ts');
  const content = (document?: Document): string => document?.ownText ?? document?.text ?? '';
  return [
    ...passagesBetween(before?.title ?? '', after?.title ?? ''),
    ...passagesBetween(content(before), content(after)),
  ];
}

async function differenceOf({ older, newer }: Reports, file: ChangedFile, isNamed: boolean): Promise<Difference> {
  const { url, change, note, differs = change === 'edited', was, is } = file;
  if (change === 'unknown' && !differs) return { url, change, passages: [], note };
  if (!differs && !isNamed) return { url, change, passages: [] };
  if (isNamed) await Promise.all([was && older.locate([was]), is && newer.locate([is])]);
  const [before, after] = [was && (await older.read(was)), is && (await newer.read(is))];
  if (!differs) return { url, change, passages: await passagesOf(before, after) };
  const passages = before && after ? await passagesOf(before, after) : [];
  const why =
    before && after
      ? 'Its text is the same.'
      : `The ${before ? 'newer' : 'older'} report has no copy of it that can be read.`;
  const said = note ?? (passages.length === 0 && why);
  return { url, change, passages, ...(said && { note: said }) };
}

const urlsIn = (report: StoredReport, typed: string): string[] =>
  urlsMeant(report, typed).map((url) => scopeOf(report).dropParams(url));

function nameMeant({ older, newer }: Reports, typed: string): string {
  const names = [newer, older].flatMap((versions) => urlsIn(versions.report, typed).map((url) => versions.nameOf(url)));
  const name = [...names, typed].find((one) => isRead(older.byName.get(one)) || isRead(newer.byName.get(one)));
  if (name === undefined) throw new CensusError(`${typed} is no page or document that either crawl read.`);
  return name;
}

/**
 * The differences of a typed URL or path, or of the files that `choose` takes from all that changed. With no other page
 * to compare, a change to an unmarked menu shows too.
 */
export async function* differencesIn(
  reports: Reports,
  typed?: string,
  choose = (all: ChangedFile[]): ChangedFile[] => all,
): AsyncGenerator<Difference> {
  const releases = [reports.older.hold(), reports.newer.hold()];
  try {
    const files = await changedFiles(reports, typed === undefined ? undefined : [nameMeant(reports, typed)]);
    for (const file of choose(files)) yield differenceOf(reports, file, typed !== undefined);
  } finally {
    for (const release of releases) release();
  }
}

/** The older and the newer report, which must both have stored pages. */
export async function reportsToCompare(oldFolder: Folder, newFolder: Folder): Promise<[StoredReport, StoredReport]> {
  const [older, newer] = [
    await readReport(oldFolder, 'The older folder'),
    await readReport(newFolder, 'The newer folder'),
  ];
  await requireArchive(oldFolder, 'The older report');
  await requireArchive(newFolder, 'The newer report');
  return [older, newer];
}

/** What was taken out of the pages and documents and put in, from one report to another. `typed` is a URL or a path. */
export async function* diffReports(oldFolder: Folder, newFolder: Folder, typed?: string): AsyncGenerator<Difference> {
  const [before, after] = await reportsToCompare(oldFolder, newFolder);
  const only = typed === undefined ? undefined : [typed, ...urlsIn(before, typed), ...urlsIn(after, typed)];
  const older = await Versions.of(oldFolder, before, after, only);
  yield* differencesIn({ older, newer: await Versions.of(newFolder, after, before, only) }, typed);
}
