import type { Entry } from '../../model/entry.ts';
import type { Fault, Finding, Place } from '../../model/finding.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { faultOfUrl, type JoinedCrawl, type Rule } from '../../rules/rule.ts';
import { ADVICE, RULES, ruleOf } from '../../rules/rules.ts';
import { LineReader } from '../../tables/line-reader.ts';
import { joinedCrawl } from '../joining/joined-crawl.ts';
import { endOfRow } from '../joining/list-rows.ts';
import type { ReportJob } from '../report-job.ts';
import type { FindingGroup } from '../writers/report-view.ts';
import { isAcceptedUrl } from './accepted-urls.ts';
import { hasSpread, judge, mayBeAccepted } from './judgement.ts';
import { adviceOn, isLive, visitAdvice } from './visit-advice.ts';
import { isForEditors, quotedPages } from './written-places.ts';

const FINDINGS_AT_ONCE = 2000;
const URL_RULES = RULES.filter(({ checkUrl, checkLinks }) => checkUrl || checkLinks);

/** The redirects that lead from a faulty URL, and to it. */
function redirectsOf(
  job: ReportJob,
  crawl: JoinedCrawl,
  { checkUrl }: Rule,
  number: number,
): Pick<FindingGroup, 'hops' | 'via' | 'isInChain'> {
  const { urls } = job;
  const [, ...later] = job.urls.hops(number);
  const hops = later.length > 0 ? later.map((hop) => checkUrl?.(crawl, hop) ?? faultOfUrl(crawl, hop)) : undefined;
  const parent = urls.parent(number);
  if (job.state.graph.pages.get(number) > 0 || urls.redirectsTo(parent) !== number) return { hops };
  return { hops, via: urls.url(parent), isInChain: Boolean(checkUrl?.(crawl, parent)) };
}

/** Runs the rules over URLs, and flags those to which a link may be at fault. */
export function checkUrls(job: ReportJob, numbers: number[]): void {
  const { state, baseline } = job;
  const crawl = joinedCrawl(job);
  for (const number of numbers) {
    const original = state.distinct.sameAs(number);
    state.advice.twins.settle(number, isLive(job, number) && original === NO_URL);
    if (job.urls.kind(number) === 'html' && isLive(job, number))
      state.places.addPage(original, state.distinct.isNoindex(number));
    for (const rule of URL_RULES) {
      const fault = rule.checkUrl?.(crawl, number);
      if (!fault && !rule.checkLinks?.to(crawl, number)) continue;
      state.flagged.set(number, 1);
      state.places.hasProblems ||= isForEditors(rule);
      if (!fault) continue;
      state.groups.addFaultyUrl(rule, fault, {
        ...redirectsOf(job, crawl, rule, number),
        internal: job.urls.isSite(number),
        pages: state.graph.pages.get(number),
        isAccepted: mayBeAccepted(job, rule) && isAcceptedUrl(job, number),
        isNew:
          baseline !== null &&
          !rule.isAdvice &&
          (state.comparison.isUnknownDead(job.urls, number) || hasSpread(job, number)),
      });
    }
  }
}

/** The keys are in the order of `problems.jsonl`. */
function findingAt(place: Place, type: string, fault: Fault): Finding {
  const { url, status, reason, fix, deadSince, archived, detail } = fault;
  return { type, url, ...place, status, reason, fix, deadSince, archived, detail };
}

interface LinkCheck {
  id: string;
  check(fragment: string): Fault | null;
}

/** What the rules have to say about links to a URL. A faulty one is often in a menu, and so on every page. */
function checksOf(crawl: JoinedCrawl, target: number): LinkCheck[] {
  return URL_RULES.flatMap(({ id, checkUrl, checkLinks }): LinkCheck[] => {
    if (checkLinks?.to(crawl, target)) return [{ id, check: (fragment) => checkLinks.check(crawl, target, fragment) }];
    const fault = checkUrl?.(crawl, target);
    return fault ? [{ id, check: () => fault }] : [];
  });
}

/**
 * The findings on one page, style sheet or sitemap: its links in the order in which they stand, then the rest.
 * One in a quote comes with the page that is quoted.
 */
function* findingsOn(
  job: ReportJob,
  crawl: JoinedCrawl,
  entry: Entry,
  known: Map<number, LinkCheck[]>,
): Generator<[finding: Finding, quoted?: number]> {
  const { taskId, links, source, findings = [] } = entry;
  const page = job.urls.url(taskId);
  // The file that starts an app holds none of the links of the app's other pages.
  const isInFile = !entry.page?.renderedAt || !(source?.isRewrite || page.includes('#'));
  const file = isInFile ? source?.file : undefined;
  const hasPages = /^(pdf|pptx|odp)$/.test(entry.document?.properties?.format ?? '');
  const at = (line: number, text: string): Place =>
    hasPages ? { page, file, line: 1, documentPage: line, text } : { page, file, line, text };
  const { targets = [], lines = [] } = links ?? {};
  const [fragments, texts] = [new LineReader(links?.fragments), new LineReader(links?.texts)];
  const quoted = quotedPages(entry, job.urls);
  for (let position = 0; position < targets.length; position++) {
    const target = targets[position] as number;
    if (job.state.flagged.get(target) === 0) continue;
    const checks = known.get(target) ?? checksOf(crawl, target);
    known.set(target, checks);
    for (const { id, check } of checks) {
      const fault = check(fragments.at(position));
      if (!fault) continue;
      // The copy keeps a finding from holding all of the page's texts in memory.
      const text = Buffer.from(texts.at(position)).toString();
      yield [findingAt(at(lines[position] ?? 1, text), id, fault), quoted?.get(position)];
    }
  }
  for (const found of findings) yield [findingAt(at(found.line, found.text), found.type, found)];
  for (const row of job.crawl.sourceOf(taskId) === 'list' ? (job.subject.list?.rows ?? []) : []) {
    const end = endOfRow(job, row);
    for (const { id, checkListRow } of RULES) {
      const found = checkListRow?.(end);
      if (found) yield [findingAt(at(found.line, found.text), id, found)];
    }
  }
}

function mayHaveFindings({ state: { flagged } }: ReportJob, { findings, links }: Entry): boolean {
  return findings !== undefined || (links?.targets.some((target) => flagged.get(target) === 1) ?? false);
}

/** Learns which findings the pages have, before any is written. */
export function readPlaces(job: ReportJob, entries: Entry[]): void {
  const { places, distinct } = job.state;
  const crawl = joinedCrawl(job);
  const checks = new Map<number, LinkCheck[]>();
  for (const entry of entries) {
    if (!entry.page || !isLive(job, entry.taskId) || !mayHaveFindings(job, entry)) continue;
    const isCopy = distinct.sameAs(entry.taskId) !== NO_URL;
    for (const [finding, quoted] of findingsOn(job, crawl, entry, checks))
      places.read(finding, entry, isCopy, quoted !== undefined);
  }
}

/** A copy or a feed only shows what was written on a page. */
function isWrittenElsewhere({ state, urls, subject }: ReportJob, { taskId, isFeed }: Entry, finding: Finding): boolean {
  if (isFeed) return state.places.isOnPage(finding);
  // Each of a repository's files is written by hand.
  if (subject.folderOf(finding.page)?.isMarkdown) return false;
  const original = state.distinct.sameAs(taskId);
  return original !== NO_URL && state.places.isOnOriginal(finding, original, urls.url(original));
}

/** A file that answers under several URLs, such as `/` and `/index.html`, has each of its faults once. */
function repeatsInFile({ state }: ReportJob, { type, url, page, file, line, documentPage, text }: Finding): boolean {
  if (file === undefined) return false;
  // `#a` leads to each of the file's URLs in turn, and `?b#a` to one that is the page's own only once.
  const targets = `${url}#`.startsWith(`${page}#`) ? [url, url.slice(page.length)] : [url];
  const place = `${file}\n${documentPage ?? line} ${text}`;
  return targets.map((target) => state.placesInFiles.repeats(`${type} ${target}\n${place}`)).includes(true);
}

/** Judges and counts a finding. Gives its row, unless it is advice that its owner has from an earlier place. */
function countFinding(job: ReportJob, finding: Finding, isFirstOnPage: boolean): Finding[] {
  const { gate, groups, owners, advice } = job.state;
  const judged = judge(job, finding);
  gate.add(judged);
  groups.addFinding(judged, isFirstOnPage);
  owners.add(job, judged, isFirstOnPage);
  const { fails, ...row } = judged;
  const { type, url, page, accepted, owner = '' } = row;
  const isListed = (): boolean => advice.listed.repeats(`${type} ${accepted} ${url}\n${owner}`);
  return ruleOf(type).isAdvice && url !== page && isListed() ? [] : [row];
}

export function writeCertificateAdvice(job: ReportJob): void {
  const crawl = joinedCrawl(job);
  const rows = [...job.state.advice.certificates].flatMap(([origin, expires]) =>
    ADVICE.flatMap(({ id, checkCertificate }) => {
      const detail = checkCertificate?.(crawl, expires);
      return detail ? countFinding(job, adviceOn(`${origin}/`, id, detail), true) : [];
    }),
  );
  job.state.outputs.add((writer) => writer.findings?.(rows));
}

/** Hands the findings on these entries to the writers, each once. */
export async function writeFindings(job: ReportJob, entries: Entry[]): Promise<void> {
  const { outputs, places, sections } = job.state;
  const crawl = joinedCrawl(job);
  const checks = new Map<number, LinkCheck[]>();
  const held: Finding[] = [];
  const flush = (): Promise<void> => {
    const rows = held.splice(0);
    outputs.add((writer) => writer.findings?.(rows));
    return outputs.spill(job.backend);
  };
  for (const entry of entries) {
    for (const finding of visitAdvice(job, crawl, entry)) {
      if (repeatsInFile(job, finding)) continue;
      if (held.push(...countFinding(job, finding, true)) >= FINDINGS_AT_ONCE) await flush();
    }
    if (!mayHaveFindings(job, entry)) continue;
    const seen = new Set<string>();
    const isFirst = (key: string): boolean => seen.size < seen.add(key).size;
    for (const [finding, quoted] of findingsOn(job, crawl, entry, checks)) {
      const { type, url, line, documentPage, text } = finding;
      if (quoted !== undefined && places.isWrittenOn(quoted, finding)) continue;
      if (!isFirst(`${type} ${url}\n${documentPage ?? line} ${text}`)) continue;
      if (isWrittenElsewhere(job, entry, finding) || repeatsInFile(job, finding)) continue;
      if (entry.page && places.isInTemplate(finding)) finding.template = true;
      else if (type === 'dead' && isUrl(entry.taskId)) sections.addDeadLink(finding.page);
      if (held.push(...countFinding(job, finding, isFirst(`${type} ${url}`))) >= FINDINGS_AT_ONCE) await flush();
    }
  }
  await flush();
}

/** A faulty URL that no page holds, such as the end of a redirect, has no row among the problems, but may fail the run. */
export function judgeUnlinked(job: ReportJob, numbers: number[]): void {
  const { flagged, graph, gate, groups } = job.state;
  const { urls } = job;
  const crawl = joinedCrawl(job);
  for (const number of numbers) {
    if (flagged.get(number) === 0 || graph.pages.get(number) > 0) continue;
    const parent = urls.parent(number);
    for (const rule of RULES) {
      const fault = rule.checkUrl?.(crawl, number);
      // A redirect that has the same fault stands for it.
      if (!fault || redirectsOf(job, crawl, rule, number).isInChain) continue;
      const page = parent === NO_URL ? fault.url : job.urls.url(parent);
      const judged = judge(job, findingAt({ page, line: 1, text: '' }, rule.id, fault), false);
      gate.add(judged);
      groups.addJudgement(judged);
    }
  }
}
