import { isMissing } from '../../model/answer.ts';
import type { Fate } from '../../model/archive.ts';
import { LONGEST_CARRIED_URL } from '../../model/batch.ts';
import type { Entry } from '../../model/entry.ts';
import type { Reason } from '../../model/reason.ts';
import { fileId, fileIndex, isFile, isUrl, NO_URL } from '../../model/url-number.ts';
import type { Result } from '../../model/visit.ts';
import { isPlaceholder } from '../../url/mount.ts';
import { withoutHash } from '../../url/route.ts';
import { originOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import type { Frontier } from '../frontier.ts';
import type { Step } from '../step.ts';
import { FLAG } from '../url-table.ts';

// The archive's files are fetched once the census has ended, so nothing that they do to a host can change a verdict.

const DEEPEST = 16;
/** The URL answered well, and only reading it failed. */
const UNREAD: (Reason | null)[] = [
  'too-large',
  'timeout',
  'damaged-body',
  'needs-browser',
  'render-failed',
  'still-empty',
];

/** Takes a result. `entries` are those that the census made of it. */
export function hearForArchive({ state, spec }: Frontier, result: Result, entries: Entry[], step: Step): void {
  const { archive, urls, progress } = state;
  const { taskId, visits, captures = [] } = result;
  step.archive ??= { captures: [], pages: [] };
  if (isFile(taskId)) {
    progress.queued--;
    progress.done++;
    const file = fileIndex(taskId);
    for (const [hop, visit] of visits.entries())
      archive.hearFile(hop === 0 ? file : archive.add(visit.url, archive.depth.get(file)), visit);
  } else if (isUrl(taskId)) {
    const hasFocus = spec.settings.focus.length > 0;
    for (const visit of visits) {
      const entry = entries.findLast((one) => one.taskId === urls.find(visit.url) && urls.has(one.taskId, FLAG.site));
      if (entry) archive.hearVisit({ ...visit, stored: entry.stored }, captures, hasFocus, step.archive);
    }
  }
  for (const capture of captures) archive.hearCapture(capture, step.archive);
}

/** Why a file is not to be requested. `include`, `external` and the limits choose what is checked, not what a page needs. */
function fateWithoutAsking({ state, scope }: Frontier, file: number): Fate | null {
  const { archive, urls, unsafeLinks } = state;
  const url = archive.url(file);
  const known = urls.find(scope.dropParams(url));
  const [status, reason] = [urls.status.get(known), urls.reason(known)];
  if (isMissing(status) || (isPlaceholder(url) && !scope.isSite(url))) return 'absent';
  if (reason === 'unsafe-action' || scope.isUnsafe(url) || unsafeLinks.mayHold(url)) return 'unsafe-action';
  // No server was there, and the census has asked more than once.
  if (status === 0 && (urls.outcome(known) === 'dead' || urls.outcome(known) === 'unsure')) return reason;
  return scope.startRefusal(url) ?? (archive.depth.get(file) > DEEPEST ? 'max-depth' : state.stop);
}

function askForNewFiles(frontier: Frontier): void {
  const { archive, deferredTasks, progress } = frontier.state;
  for (; archive.picked < archive.size; archive.picked++) {
    const fate = archive.fates.get(archive.picked) ?? fateWithoutAsking(frontier, archive.picked);
    archive.fates.set(archive.picked, fate);
    if (fate !== null) continue;
    deferredTasks.taskIds.push(fileId(archive.picked));
    progress.queued++;
  }
}

/** The site's files and redirects. A route is neither: its page is its app's. */
function listSite({ archive, urls }: CrawlState): void {
  const hasAnswered = (number: number): boolean =>
    urls.outcome(number) === 'ok' ||
    urls.outcome(number) === 'redirect' ||
    (urls.status.get(number) === 200 && UNREAD.includes(urls.reason(number)));
  for (const number of urls.where(hasAnswered)) archive.add(withoutHash(urls.url(number)));
  // A visitor may well get what the census could not, so the copy lacks it.
  for (const number of urls.where((one) => urls.outcome(one) === 'unsure')) {
    const next = archive.size;
    if (archive.add(withoutHash(urls.url(number))) === next) archive.fates.set(next, urls.reason(number) ?? 'error');
  }
}

/** Asks for the next round of files, if there is one. What pages load goes first, so that a limit cuts the downloads. */
export function proceedWithArchive(frontier: Frontier): void {
  const { state } = frontier;
  const { archive } = state;
  if (!archive.hasBegun) Object.assign(archive, { hasBegun: true, isCensusWhole: state.stop === null });
  askForNewFiles(frontier);
  if (state.deferredTasks.open === 0 && !archive.hasListedSite) {
    archive.hasListedSite = true;
    listSite(state);
    askForNewFiles(frontier);
  }
  if (state.deferredTasks.open > 0) return;
  for (let file = 0; file < archive.size; file++)
    if (archive.fates.get(file) === null) archive.fates.set(file, state.stop ?? 'error');
  // The limit has cut the archive alone, which its gap says. A cancelled crawl stays one, and can be resumed.
  if (archive.isCensusWhole && state.stop === 'max-time') state.stop = null;
}

/** Some hosts refuse their files to others. As in a browser, another origin is told only where the page stands. */
export function fileReferer({ archive }: CrawlState, taskId: number): string {
  const url = archive.url(fileIndex(taskId));
  const from = archive.referer.get(fileIndex(taskId));
  const page = withoutHash(from === NO_URL ? url : archive.url(from));
  const isWhole = from !== NO_URL && originOf(page) === originOf(url) && page.length <= LONGEST_CARRIED_URL;
  return isWhole ? page : `${originOf(page)}/`;
}
