import { isMissing } from '../model/answer.ts';
import { isSoft404, mayHideItsPage } from '../plan/finished/soft-404.ts';
import type { Entry } from '../plan/step.ts';
import { FLAG, NO_URL } from '../plan/url-table.ts';
import { namesSvgElement } from '../url/fragment.ts';
import { Scope } from '../url/scope.ts';
import { settleTwins, writeCertificateAdvice } from './advice-passes.ts';
import { CHANGE_PASSES } from './comparing/change-passes.ts';
import { writeUrlRows } from './counting/rows.ts';
import { isAcceptedUrl, readAcceptedLinks } from './findings/accepted-urls.ts';
import { checkUrls, judgeUnlinked, writeFindings } from './findings/findings.ts';
import { matchPatterns } from './joining/unmatched-patterns.ts';
import { findUnseenRows, writeRowEnds } from './list-passes.ts';
import { allEnded, only, overUrls, URLS_AT_ONCE } from './pass.ts';
import type { Pass, ReportJob } from './report-job.ts';
import { WRITERS } from './writers/writers.ts';

/** The files that are whole before the figures are. */
const STREAMED_FILES = WRITERS.filter(({ end }) => !end).map(({ file }) => file);

function overSteps(read: (job: ReportJob, entries: Entry[], step: number) => void | Promise<void>): Pass {
  return async (job) => {
    const step = job.state.cursor++;
    await read(job, await job.log.inOrder(step), step);
    return job.state.cursor >= job.crawl.steps;
  };
}

const readLinks = overSteps(({ crawl, spec, verdicts, state }, entries, step) => {
  const { urls } = crawl;
  const scope = new Scope(spec, crawl.site?.hosts ?? []);
  for (const entry of entries) {
    const { taskId, links, page, stored } = entry;
    state.graph.read(urls, entry, step);
    state.advice.read(urls, entry);
    state.fragments.landings.read(urls, scope, entry);
    state.comparison.fates.readEntry(crawl, entry);
    if (page) state.highlights.countDigest(page.digest);
    if (page && verdicts.outcome(taskId) === 'ok') {
      const named = page.canonical === undefined ? NO_URL : urls.find(scope.dropParams(page.canonical));
      state.distinct.read(taskId, page, named === NO_URL ? NO_URL : verdicts.end(named));
    }
    if (taskId >= 0 && isSoft404(crawl, verdicts, entry)) state.suspected.set(taskId, 1);
    if (taskId >= 0 && mayHideItsPage(crawl, verdicts, taskId, state.suspected.get(taskId) === 1))
      state.coverage.addRepeat(urls.url(taskId));
    if (stored) {
      const length = Math.max(stored.offset + stored.length, state.archiveLengths.get(stored.file) ?? 0);
      state.archiveLengths.set(stored.file, length);
    }
    links?.fragments?.split('\n').forEach((fragment, position) => {
      const target = links.targets[position] ?? NO_URL;
      const end = fragment === '' || target === NO_URL ? NO_URL : verdicts.end(target);
      const kind = end !== NO_URL && urls.has(end, FLAG.site) ? urls.kind(end) : null;
      if (kind === 'html' || ((kind === 'image' || kind === 'data') && namesSvgElement(fragment)))
        state.fragments.want(target, fragment);
    });
  }
});

const settleDepths: Pass = async ({ crawl, log, state: { graph } }) => {
  const [step] = graph.staleSteps;
  if (step === undefined) return true;
  graph.staleSteps.delete(step);
  for (const entry of await log.at(step)) graph.relax(crawl.urls, entry);
  return false;
};

const followCanonicals = overUrls(({ crawl: { urls }, verdicts, state }, numbers) => {
  const isLive = (page: number): boolean =>
    urls.kind(page) === 'html' &&
    urls.has(page, FLAG.site) &&
    verdicts.outcome(page) === 'ok' &&
    !state.suspected.get(page);
  for (const number of numbers) state.distinct.followCanonical(number, isLive);
});

const findOriginals = overUrls(({ state }, numbers) => {
  for (const number of numbers) state.distinct.offer(number);
});

const measureFolders = overUrls(({ crawl: { urls }, verdicts, state }, numbers) => {
  for (const number of numbers)
    if (urls.has(number, FLAG.site) && verdicts.outcome(number) !== 'skipped') state.sections.measure(urls.url(number));
});

const passFragmentsOn = overUrls(({ crawl, state }, numbers) => {
  for (const number of numbers) state.fragments.passOn(crawl.urls, number);
});

const checkFragments = overSteps(({ state }, entries) => {
  for (const { taskId, page, svgIds } of entries) {
    const anchors = page?.anchors ?? svgIds;
    if (anchors !== undefined) state.fragments.check(taskId, anchors);
  }
});

const findAccepted = overSteps((job, entries) => {
  for (const entry of entries) readAcceptedLinks(job, entry);
});

const findDeadAndUnseen = overUrls((job, numbers) => {
  const { crawl, verdicts, state } = job;
  const isAccepted = (number: number): boolean => isAcceptedUrl(job, number);
  const { urls } = crawl;
  for (const number of numbers) {
    state.coverage.see(crawl, verdicts, number, isAccepted);
    if (verdicts.outcome(number) !== 'dead' || !urls.has(number, FLAG.site)) continue;
    state.deadNumbers.push(number);
    if (isMissing(urls.status.get(number))) state.fixes.addDead(urls.url(number));
  }
});

const findFixes = overUrls(({ crawl: { urls }, state }, numbers) => {
  for (const number of numbers) {
    const isLive = urls.outcome(number) === 'ok' && urls.has(number, FLAG.site) && state.suspected.get(number) === 0;
    if (isLive) state.fixes.addLive(number, urls.url(number));
  }
});

const beginFiles: Pass = async ({ state, spec, crawl: { urls } }) => {
  state.highlights.choose();
  state.groups.choose();
  state.sections.choose();
  state.outputs.add((writer) => writer.start?.(spec.settings));
  state.deadNumbers.sort((a, b) => urls.compare(a, b));
  return true;
};

const writeVisited = overSteps(async (job, entries) => {
  writeUrlRows(
    job,
    entries.flatMap((entry) => (entry.taskId < 0 ? [] : { number: entry.taskId, entry })),
  );
  await writeFindings(job, entries);
});

const writeUnvisited = overUrls((job, numbers) => {
  writeUrlRows(
    job,
    numbers.flatMap((number) => (job.crawl.urls.revision.get(number) === 0 ? { number } : [])),
  );
});

const writeDeadList: Pass = async ({ crawl, backend, state }) => {
  const numbers = state.deadNumbers.slice(state.cursor, state.cursor + URLS_AT_ONCE);
  state.outputs.add((writer) => writer.deadUrls?.(numbers.map((number) => crawl.urls.url(number))));
  await state.outputs.spill(backend);
  state.cursor += URLS_AT_ONCE;
  return state.cursor >= state.deadNumbers.length;
};

const joinLongFiles: Pass = async ({ backend, state }) => {
  const name = STREAMED_FILES[state.cursor++];
  if (name && !state.outputs.isShort(name)) await state.outputs.finish(backend, name);
  return name === undefined;
};

const finishTheRest: Pass = async ({ backend, state: { outputs, archiveLengths } }) => {
  const shortFiles = STREAMED_FILES.filter((name) => outputs.isShort(name)).map((name) =>
    outputs.finish(backend, name),
  );
  await allEnded([...shortFiles, outputs.finishIndex(backend), backend.archive.trim(archiveLengths)]);
  return true;
};

/** Everything between the last result and `report.json`, in order. */
export const PASSES: Pass[] = [
  readLinks,
  settleDepths,
  followCanonicals,
  findOriginals,
  measureFolders,
  only(({ state }) => !state.fragments.isEmpty, passFragmentsOn),
  only(({ state }) => !state.fragments.isEmpty, checkFragments),
  only(({ accept }) => !accept.isEmpty, findAccepted),
  matchPatterns,
  findDeadAndUnseen,
  findUnseenRows,
  only(({ state }) => !state.fixes.isEmpty, findFixes),
  ...CHANGE_PASSES,
  settleTwins,
  overUrls(checkUrls),
  beginFiles,
  writeCertificateAdvice,
  writeVisited,
  writeUnvisited,
  overUrls(judgeUnlinked),
  writeRowEnds,
  writeDeadList,
  joinLongFiles,
  finishTheRest,
];
