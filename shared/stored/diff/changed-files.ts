import { documentFingerprint, type Fingerprint, pageFingerprint, parseFingerprint } from '../../read/fingerprint.ts';
import { EditJudge } from '../../report/comparing/edit-judge.ts';
import { isMemberAndGuest, lacksLogIn, reachOf, sawAllOf } from '../../report/reach.ts';
import type { Version, Versions } from './versions.ts';

export interface Reports {
  older: Versions;
  newer: Versions;
}

/** A page or document that is not the same in two reports. Its versions are located if both were read. */
export interface ChangedFile {
  /** As the newer report has it, if it does. */
  url: string;
  /** `unknown`: one of the reports has too little of it to tell. */
  change: 'edited' | 'added' | 'removed' | 'unknown';
  note?: string;
  /** It is `unknown` though its texts differ, since they may do so without an edit. */
  differs?: true;
  was?: Version;
  is?: Version;
}

/** A file that both reports read, and that may differ. `prints` is absent if they hold too little of it. */
interface Doubt {
  was: Version;
  is: Version;
  prints?: [Fingerprint, Fingerprint];
  hasMain?: boolean;
}

const SAME: [Fingerprint, Fingerprint] = [
  [0, 0],
  [0, 0],
];

const BY_LOG_IN = 'Only one of the crawls was logged in, which may be why it differs.';

export const isRead = (version?: Version): version is Version =>
  version?.state === 'page' || version?.state === 'document';

const isDocument = ({ was, is }: Doubt): boolean => was.state === 'document' || is.state === 'document';

async function fingerprintsOf({ older, newer }: Reports, doubt: Doubt): Promise<Pick<Doubt, 'prints' | 'hasMain'>> {
  const { was, is } = doubt;
  const [from, to] = [parseFingerprint(was.fingerprint), parseFingerprint(is.fingerprint)];
  // A row's fingerprint is of the unpacked bytes, and a record's digest of those that were sent.
  const ofRecord = ({ record, bytes }: Version): Fingerprint =>
    documentFingerprint(record?.digest?.replace('sha256:', ''), bytes);
  if (isDocument(doubt)) return { prints: from && to ? [from, to] : [ofRecord(was), ofRecord(is)] };
  const isRendered = was.record?.renderedLength || is.record?.renderedLength;
  if (was.record?.digest && was.record.digest === is.record?.digest && !isRendered) return { prints: SAME };
  if (from && to) return { prints: [from, to] };
  // An earlier release wrote no fingerprints.
  const [before, after] = [await older.read(was), await newer.read(is)];
  return before && after ? { prints: [pageFingerprint(before), pageFingerprint(after)], hasMain: after.hasMain } : {};
}

function judgeOf(doubts: Doubt[], samePages: number): EditJudge {
  const judge = new EditJudge();
  for (let page = 0; page < samePages; page++) judge.comparePage(0, SAME[0], SAME[1], false);
  for (const [number, doubt] of doubts.entries()) {
    if (doubt.prints && isDocument(doubt)) judge.compareDocument(number, ...doubt.prints);
    else if (doubt.prints) judge.comparePage(number, ...doubt.prints, doubt.hasMain ?? false);
  }
  return judge;
}

/** Whether a page has a `main` matters only if its change would pass for the template's, so no other page is read. */
async function judged(reports: Reports, doubts: Doubt[], samePages: number): Promise<EditJudge> {
  await reports.older.locate(doubts.map(({ was }) => was));
  await reports.newer.locate(doubts.map(({ is }) => is));
  for (const doubt of doubts) Object.assign(doubt, await fingerprintsOf(reports, doubt));
  const judge = judgeOf(doubts, samePages);
  const excused = doubts.filter((doubt, number) => {
    const { prints: [[before], [now]] = SAME, hasMain } = doubt;
    return !isDocument(doubt) && hasMain === undefined && before !== now && !judge.isEdited(number);
  });
  const withMain = await reports.newer.withMain(excused.map(({ is }) => is));
  for (const doubt of excused) doubt.hasMain = withMain.has(doubt.is.url);
  return withMain.size > 0 ? judgeOf(doubts, samePages) : judge;
}

/** For a file that at most one report read. What a crawl did not reach is neither added nor removed. */
function oneSidedJudge({ older, newer }: Reports): (was?: Version, is?: Version) => ChangedFile[] {
  const sawAll = { older: sawAllOf(older.report, newer.report), newer: sawAllOf(newer.report, older.report) };
  const [before, now] = [reachOf(older.report), reachOf(newer.report)];
  const isGuest = { older: lacksLogIn(before, now), newer: lacksLogIn(now, before) };
  return (was, is) => {
    const [read, other, lacker] = isRead(is) ? ([is, was, 'older'] as const) : ([was, is, 'newer'] as const);
    if (!isRead(read)) return [];
    const file = { url: read.url, was, is };
    if (other ? other.state === 'gone' && !isGuest[lacker] : sawAll[lacker])
      return [{ ...file, change: read === is ? 'added' : 'removed' }];
    return [{ ...file, change: 'unknown', note: `The ${lacker} crawl did not read it.` }];
  };
}

/** Among these names, or else all: in the newer report's order, and then those that only the older has. */
export async function changedFiles(reports: Reports, only?: string[]): Promise<ChangedFile[]> {
  const { older, newer } = reports;
  const [found, doubts, oneSided] = [[] as (ChangedFile | number)[], [] as Doubt[], oneSidedJudge(reports)];
  let samePages = 0;
  function take(was?: Version, is?: Version): void {
    if (!isRead(was) || !isRead(is)) found.push(...oneSided(was, is));
    else if (was.state === 'page' && is.state === 'page' && was.fingerprint && was.fingerprint === is.fingerprint)
      samePages++;
    else found.push(doubts.push({ was, is }) - 1);
  }
  for (const name of only ?? newer.byName.keys()) take(older.byName.get(name), newer.byName.get(name));
  for (const [name, was] of only ? [] : older.byName) if (!newer.byName.has(name)) take(was);

  const judge = await judged(reports, doubts, samePages);
  const areViewsApart = isMemberAndGuest(older.report, newer.report);
  return found.flatMap((one): ChangedFile[] => {
    if (typeof one !== 'number') return [one];
    const doubt = doubts[one] as Doubt;
    const { was, is, prints } = doubt;
    if (judge.isEdited(one) && areViewsApart && !isDocument(doubt))
      return [{ url: is.url, change: 'unknown', note: BY_LOG_IN, differs: true, was, is }];
    if (judge.isEdited(one)) return [{ url: is.url, change: 'edited', was, is }];
    const isKnown = prints && !(isDocument(doubt) && prints.some(([hash]) => hash === 0));
    return isKnown ? [] : [{ url: is.url, change: 'unknown', note: 'It is not stored in both reports.' }];
  });
}
