import { isMissing } from '../model/answer.ts';
import type { Entry } from '../model/entry.ts';
import { isUrl } from '../model/url-number.ts';
import { ARCHIVE_PASSES } from './archive/archive-passes.ts';
import { CHANGE_PASSES } from './comparing/change-passes.ts';
import { countDocumentInlinks, findRedirectedDocuments } from './counting/inventory.ts';
import { countHosts, findHosts, readSheets, writeHosts } from './counting/other-hosts.ts';
import { writeUrlRows } from './counting/rows.ts';
import { isAcceptedUrl, readAcceptedLinks } from './findings/accepted-urls.ts';
import { checkUrls, judgeUnlinked, readPlaces, writeCertificateAdvice, writeFindings } from './findings/findings.ts';
import { isLive } from './findings/visit-advice.ts';
import { readListRows } from './joining/list-rows.ts';
import { MOVED_PAGE_PASSES } from './joining/moved-pages.ts';
import { readEntries, settleDepths } from './joining/read-entries.ts';
import { matchPatterns } from './joining/unmatched-patterns.ts';
import { allEnded, only, overEntries, overNumbers, overUrls } from './pass.ts';
import type { Pass, ReportJob } from './report-job.ts';
import { WRITERS } from './writers/writers.ts';

/** The files that are whole before the figures are. */
const STREAMED_FILES = WRITERS.filter(({ end }) => !end).map(({ file }) => file);

/** Follows canonical links and fragments to their ends, and finds the site's folders and dead URLs. */
function followLinks(job: ReportJob, numbers: number[]): void {
  const { urls, state } = job;
  const isLivePage = (page: number): boolean => urls.kind(page) === 'html' && isLive(job, page);
  for (const number of numbers) {
    state.distinct.followCanonical(number, isLivePage);
    if (job.spec.settings.fragments) state.fragments.passOn(urls, number);
    if (!urls.isSite(number) || urls.outcome(number) === 'skipped') continue;
    state.sections.measure(urls.url(number));
    if (urls.outcome(number) !== 'dead') continue;
    state.deadNumbers.push(number);
    if (isMissing(urls.status(number))) state.fixes.addDead(urls.url(number));
  }
}

function checkAnchors({ state }: ReportJob, entries: Entry[]): void {
  for (const { taskId, page, svgIds } of entries) {
    const anchors = page?.anchors ?? svgIds;
    if (anchors !== undefined) state.fragments.check(taskId, anchors);
  }
}

function findOriginals({ state }: ReportJob, numbers: number[]): void {
  for (const number of numbers) state.distinct.offer(number);
}

/** Finds the live URL that each dead one may mean, and what was not seen. */
function weighUrls(job: ReportJob, numbers: number[]): void {
  const { urls, state } = job;
  const isAccepted = (number: number): boolean => isAcceptedUrl(job, number);
  for (const number of numbers) {
    state.coverage.see(urls, number, isAccepted);
    const answers = urls.ownOutcome(number) === 'ok' && urls.isSite(number) && state.suspected.get(number) === 0;
    if (answers && !state.fixes.isEmpty) state.fixes.addLive(number, urls.url(number));
  }
}

const chooseWhatToShow: Pass = async (job) => {
  const { state, spec, urls } = job;
  state.highlights.choose();
  state.groups.choose();
  state.sections.choose();
  state.deadNumbers.sort((a, b) => (urls.url(a) < urls.url(b) ? -1 : 1));
  state.outputs.add((writer) => writer.start?.(spec.settings));
  writeCertificateAdvice(job);
  return true;
};

function writeVisited(job: ReportJob, entries: Entry[]): void {
  const visited = entries.flatMap((entry) => (isUrl(entry.taskId) ? { number: entry.taskId, entry } : []));
  writeUrlRows(job, visited);
}

function writeUnvisited(job: ReportJob, numbers: number[]): void {
  const unvisited = numbers.flatMap((number) => (job.urls.hasEntry(number) ? [] : { number }));
  writeUrlRows(job, unvisited);
}

function writeDeadList({ urls, state }: ReportJob, indexes: number[]): void {
  state.outputs.add((writer) =>
    writer.deadUrls?.(indexes.map((index) => urls.url(state.deadNumbers[index] as number))),
  );
}

/** The long ones one at a time, and then all else side by side. */
const finishFiles: Pass = async ({ backend, state }) => {
  const { outputs, archiveLengths } = state;
  const long = STREAMED_FILES.filter((name) => !outputs.isShort(name))[state.cursor++];
  if (long) return outputs.finish(backend, long).then(() => false);
  const short = STREAMED_FILES.filter((name) => outputs.isShort(name)).map((name) => outputs.finish(backend, name));
  await allEnded([...short, outputs.finishIndex(backend), backend.archive.trim(archiveLengths)]);
  return true;
};

/** Everything between the last result and `report.json`, in order. Each pass needs an earlier one to have ended. */
export const PASSES: Pass[] = [
  overEntries(readSheets, readEntries),
  settleDepths,
  overUrls(followLinks, findHosts, findRedirectedDocuments, matchPatterns),
  overUrls(findOriginals),
  only(
    ({ state, accept }) => !state.fragments.isEmpty || !accept.isEmpty,
    overEntries(checkAnchors, readAcceptedLinks),
  ),
  only(({ state }) => state.inventory.inlinks.size > 0, overEntries(countDocumentInlinks)),
  overUrls(weighUrls),
  overNumbers(({ subject }) => subject.list?.rows.length ?? 0, readListRows),
  ...CHANGE_PASSES,
  ...MOVED_PAGE_PASSES,
  overUrls(checkUrls),
  only(({ state }) => state.places.isNeeded, overEntries(readPlaces)),
  chooseWhatToShow,
  overEntries(writeVisited, countHosts, writeFindings),
  overUrls(writeUnvisited, judgeUnlinked),
  overNumbers(({ state }) => state.deadNumbers.length, writeDeadList),
  writeHosts,
  ...ARCHIVE_PASSES,
  finishFiles,
];
