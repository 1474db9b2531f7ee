import { readReport } from '../../format/read-rows.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Document } from '../../model/document.ts';
import type { Folder } from '../../model/ports.ts';
import { documentFingerprint, type Fingerprint, pageFingerprint } from '../../read/fingerprint.ts';
import { EditJudge } from '../../report/comparing/edit-judge.ts';
import { sawAllOf } from '../../report/reach.ts';
import { requireArchive } from '../archive-list.ts';
import { scopeOf, urlsMeant } from '../typed-url.ts';
import type { Passage } from './passages.ts';
import { type Version, Versions } from './versions.ts';

export interface Difference {
  /** As the newer report has it, if it does. */
  url: string;
  /** `unknown`: one of the reports has too little of it to tell. */
  change: 'edited' | 'added' | 'removed' | 'unknown';
  /** Of an added or removed file only if it was asked for by name. */
  passages: Passage[];
  /** Why there is no passage to show. */
  note?: string;
}

interface Reports {
  older: Versions;
  newer: Versions;
}

const isRead = (version?: Version): version is Version => version?.state === 'page' || version?.state === 'document';

async function passagesOf(before?: Document, after?: Document): Promise<Passage[]> {
  const { passagesBetween } = await import('./passages.ts');
  const content = (document?: Document): string => document?.ownText ?? document?.text ?? '';
  return [
    ...passagesBetween(before?.title ?? '', after?.title ?? ''),
    ...passagesBetween(content(before), content(after)),
  ];
}

const ofDocument = ({ fingerprint, record, bytes }: Version): Fingerprint =>
  fingerprint ?? documentFingerprint(record?.digest?.replace('sha256:', ''), bytes);

/** Gives a file that both reports read to the judge. `false` if they hold too little of it. */
async function compare(
  { older, newer }: Reports,
  judge: EditJudge,
  number: number,
  was: Version,
  is: Version,
): Promise<boolean> {
  if (is.state === 'document' || was.state === 'document') {
    // A row's fingerprint is of the unpacked bytes, and a record's digest of those that were sent.
    const alike = (one: Version): Version =>
      was.fingerprint && is.fingerprint ? one : { ...one, fingerprint: undefined };
    const [before, now] = [ofDocument(alike(was)), ofDocument(alike(is))];
    judge.compareDocument(number, before, now);
    return judge.isEdited(number) || (before[0] !== 0 && now[0] !== 0);
  }
  const hasSameBytes =
    was.record?.digest &&
    was.record.digest === is.record?.digest &&
    !is.record.renderedLength &&
    !was.record.renderedLength;
  if (hasSameBytes || (was.fingerprint && String(was.fingerprint) === String(is.fingerprint))) {
    judge.comparePage(number, [0, 0], [0, 0], false);
    return true;
  }
  const after = await newer.read(is);
  // An earlier release wrote no fingerprints.
  const before = was.fingerprint && is.fingerprint ? undefined : await older.read(was);
  const [from, to] = before && after ? [before, after].map(pageFingerprint) : [was.fingerprint, is.fingerprint];
  if (from && to) judge.comparePage(number, from, to, after?.hasMain ?? false);
  return Boolean(from && to);
}

async function edit({ older, newer }: Reports, was: Version, is: Version): Promise<Difference> {
  const [before, after] = [await older.read(was), await newer.read(is)];
  const passages = before && after ? await passagesOf(before, after) : [];
  const why =
    before && after
      ? 'Its text is the same.'
      : `The ${before ? 'newer' : 'older'} report has no copy of it that can be read.`;
  return { url: is.url, change: 'edited', passages, ...(passages.length === 0 && { note: why }) };
}

/** For a file that at most one report read. What a crawl did not reach is neither added nor removed. */
function oneSided({ older, newer }: Reports, was?: Version, is?: Version): Difference | null {
  const [read, other, reader, lacker] = isRead(is) ? [is, was, newer, older] : [was, is, older, newer];
  if (!isRead(read)) return null;
  const { url } = read;
  if (other ? other.state === 'gone' : sawAllOf(lacker.report, reader.report))
    return { url, change: read === is ? 'added' : 'removed', passages: [] };
  return {
    url,
    change: 'unknown',
    passages: [],
    note: `The ${read === is ? 'older' : 'newer'} crawl did not read it.`,
  };
}

const notStored = ({ url }: Version): Difference => ({
  url,
  change: 'unknown',
  passages: [],
  note: 'It is not stored in both reports.',
});

async function* allDifferences(reports: Reports): AsyncGenerator<Difference> {
  const { older, newer } = reports;
  const pairs = [...new Set([...newer.byName.keys(), ...older.byName.keys()])].map((name) => [
    older.byName.get(name),
    newer.byName.get(name),
  ]);
  const [judge, unknown] = [new EditJudge(), new Set<number>()];
  for (const [number, [was, is]] of pairs.entries())
    if (isRead(was) && isRead(is) && !(await compare(reports, judge, number, was, is))) unknown.add(number);
  for (const [number, [was, is]] of pairs.entries()) {
    if (!isRead(was) || !isRead(is)) yield* [oneSided(reports, was, is) ?? []].flat();
    else if (unknown.has(number)) yield notStored(is);
    else if (judge.isEdited(number)) yield edit(reports, was, is);
  }
}

const urlsIn = ({ report }: Versions, typed: string): string[] =>
  urlsMeant(report, typed).map((url) => scopeOf(report).dropParams(url));

/** With no other page to compare, a change to an unmarked menu shows too. */
async function* oneDifference(reports: Reports, typed: string): AsyncGenerator<Difference> {
  const { older, newer } = reports;
  const names = [newer, older].flatMap((versions) => urlsIn(versions, typed).map((url) => versions.nameOf(url)));
  const name = [...names, typed].find((one) => isRead(older.byName.get(one)) || isRead(newer.byName.get(one)));
  if (name === undefined) throw new CensusError(`${typed} is no page or document that either crawl read.`);
  const [was, is] = [older.byName.get(name), newer.byName.get(name)];
  const judge = new EditJudge();
  if (isRead(was) && isRead(is)) {
    if (!(await compare(reports, judge, 0, was, is))) yield notStored(is);
    else if (judge.isEdited(0)) yield edit(reports, was, is);
    return;
  }
  const difference = oneSided(reports, was, is) as Difference;
  if (difference.change !== 'unknown')
    difference.passages = await passagesOf(was && (await older.read(was)), is && (await newer.read(is)));
  yield difference;
}

/** What was taken out of the pages and documents and put in, from one report to another. `typed` is a URL or a path. */
export async function* diffReports(oldFolder: Folder, newFolder: Folder, typed?: string): AsyncGenerator<Difference> {
  const older = new Versions(oldFolder, await readReport(oldFolder, 'The older folder'));
  const newer = new Versions(newFolder, await readReport(newFolder, 'The newer folder'));
  try {
    await requireArchive(oldFolder, 'The older report');
    await requireArchive(newFolder, 'The newer report');
    const only = typed === undefined ? undefined : [typed, ...urlsIn(older, typed), ...urlsIn(newer, typed)];
    const fromFolder = Boolean(older.report.folders && newer.report.folders);
    for (const versions of [older, newer]) await versions.load(fromFolder, only);
    yield* typed === undefined ? allDifferences({ older, newer }) : oneDifference({ older, newer }, typed);
  } finally {
    older.close();
    newer.close();
  }
}
