import { hasFile, readProblemRows, readUrlRows } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { isMissing } from '../../model/answer.ts';
import type { Entry } from '../../model/entry.ts';
import type { Folder } from '../../model/ports.ts';
import { isUrl, NO_URL } from '../../model/url-number.ts';
import { Pairing } from '../../pairing/pairing.ts';
import { learnTemplate, type Profile, profileOf, sampleOf, type Template } from '../../pairing/profile.ts';
import { type Content, ContentReader, isPairedKind, type StoredUrl } from '../../pairing/stored-content.ts';
import { indexName, indexPlace, usableRecords } from '../../storage/cdxj.ts';
import { Column } from '../../tables/column.ts';
import { runPairOf } from '../comparing/run-pair.ts';
import { only, overEntries, overNumbers } from '../pass.ts';
import type { Baseline, Pass, ReportJob } from '../report-job.ts';

/** Report has little memory on a stack. A larger move is one for `compare`. */
const MOST_PAGES = 50_000;
/** Pages that stayed show what the site's template is. */
const STAYING_PAGES = 40;

/** `number` is this run's for the URL. */
type Page = StoredUrl & { number: number; hasStayed: boolean };

class Side {
  pages: Page[] = [];
  template: Template | null = null;
  profiles: Profile[] = [];
  private staying = 0;

  /** Of the pages that stayed, it takes the first few and then ever fewer. */
  add(page: Page): void {
    if (page.hasStayed && (page.isDocument || ++this.staying % Math.ceil(this.staying / STAYING_PAGES) ** 2 > 0))
      return;
    if (this.pages.length <= MOST_PAGES) this.pages.push(page);
  }
}

/** The pages that the baseline had and this run lacks, beside those that are new. */
export class MovedPages {
  readonly before = new Side();
  readonly after = new Side();
  /** 1 for a URL that was a page or document in the baseline too. */
  readonly stayed = new Column(Uint8Array);
  hasDeadPage = false;
}

const isLive = ({ urls, state }: ReportJob, number: number): boolean =>
  number !== NO_URL && urls.isSite(number) && urls.outcome(number) === 'ok' && state.suspected.get(number) === 0;

const isGone = ({ urls }: ReportJob, number: number): boolean =>
  number !== NO_URL && urls.isSite(number) && urls.outcome(number) === 'dead' && isMissing(urls.status(number));

const baselineOf = (job: ReportJob): Baseline => job.baseline as Baseline;

function archivesOf({ backend, spec }: ReportJob): Record<'before' | 'after', Folder | undefined> {
  return {
    before: spec.earlierPages === undefined ? undefined : backend.reportAt?.(spec.earlierPages),
    after: { store: backend.store, prefix: backend.reportPrefix },
  };
}

/** Only the run that first finds a page dead has its content, so the runs after it take its word. */
const readEarlierFixes: Pass = async (job) => {
  const { folder, report } = baselineOf(job);
  if (job.state.cursor === 0 && !(await hasFile(folder, 'problems.jsonl'))) return true;
  const { rows, offset } = await readProblemRows(folder, job.state.cursor);
  const { translate } = runPairOf(job, report);
  for (const { type, url, fix } of rows) {
    if (type !== 'dead' || typeof fix !== 'string') continue;
    const [dead, live] = [job.urls.find(translate(url)), job.urls.find(translate(fix))];
    if (isGone(job, dead) && isLive(job, live)) job.state.fixes.known.set(dead, live);
  }
  job.state.cursor = offset ?? 0;
  return offset === null;
};

const readEarlierPages: Pass = async (job) => {
  const { folder, report } = baselineOf(job);
  const { moved } = job.state.fixes;
  const { rows, offset } = await readUrlRows(folder, job.state.cursor);
  const { translate } = runPairOf(job, report);
  const wasPage = (row: UrlRow): boolean => row.internal && row.outcome === 'ok' && isPairedKind(row.kind);
  for (const { url, title, bytes, kind, suspected, sameAs } of rows.filter(wasPage)) {
    const number = job.urls.find(translate(url));
    const [hasStayed, isDead] = [isLive(job, number), isGone(job, number)];
    if (hasStayed) moved.stayed.set(number, 1);
    if (suspected || (sameAs !== undefined && !isDead)) continue;
    moved.hasDeadPage ||= isDead;
    moved.before.add({ url, title, bytes, isDocument: kind !== 'html', number, hasStayed });
  }
  job.state.cursor = offset ?? 0;
  return offset === null;
};

function readPages(job: ReportJob, entries: Entry[]): void {
  const { urls, state } = job;
  for (const { taskId: number, bytes, page, stored } of entries) {
    if (!isUrl(number) || !isLive(job, number) || !isPairedKind(urls.kind(number))) continue;
    if (page?.refresh || state.distinct.sameAs(number) !== NO_URL) continue;
    const place = stored && indexPlace(stored);
    const [isDocument, hasStayed] = [urls.kind(number) !== 'html', state.fixes.moved.stayed.get(number) === 1];
    const url = urls.url(number);
    state.fixes.moved.after.add({ url, title: page?.title, bytes, isDocument, place, number, hasStayed });
  }
}

/** One index file at a time. */
const findEarlierRecords: Pass = async (job) => {
  const folder = archivesOf(job).before;
  const index = await folder?.store.read(folder.prefix + indexName(job.state.cursor++)).catch(() => null);
  if (!index) return true;
  const pages = new Map(job.state.fixes.moved.before.pages.map((page) => [page.url, page]));
  for (const record of usableRecords(index)) Object.assign(pages.get(record.url) ?? {}, { place: record });
  return false;
};

const profilePages = (name: 'before' | 'after'): Pass =>
  overNumbers(
    ({ state }) => state.fixes.moved[name].pages.length,
    async (job, indexes) => {
      const [side, folder] = [job.state.fixes.moved[name], archivesOf(job)[name]];
      const reader = folder && new ContentReader(folder);
      const read = async (page: Page): Promise<Content> => (await reader?.read(page)) ?? {};
      side.template ??= await learnTemplate(sampleOf(side.pages), read);
      for (const page of indexes.map((index) => side.pages[index] as Page))
        side.profiles.push(profileOf(page, await read(page), side.template));
    },
  );

const pairPages: Pass = async (job) => {
  const { known, moved } = job.state.fixes;
  const { before, after } = moved;
  const wanted = before.profiles.filter((_, index) => !before.pages[index]?.hasStayed);
  const taken = new Set(after.profiles.filter((_, index) => after.pages[index]?.hasStayed));
  const pairs = new Pairing(before.profiles, after.profiles).pair(wanted, taken);
  for (const [index, { number }] of before.pages.entries()) {
    const { partner } = pairs.get(before.profiles[index] as Profile) ?? {};
    if (partner && isGone(job, number)) known.set(number, job.urls.find(partner.url));
  }
  for (const side of [before, after]) Object.assign(side, { pages: [], profiles: [], template: null });
  return true;
};

/** Without all new pages, the best of those that were kept may be the wrong one. */
function isWorthReading({ state }: ReportJob): boolean {
  const { before, after, hasDeadPage } = state.fixes.moved;
  const isWhole = Math.max(before.pages.length, after.pages.length) <= MOST_PAGES;
  return hasDeadPage && isWhole && after.pages.some(({ hasStayed }) => !hasStayed);
}

/** Finds where the content of newly dead URLs stands now. A run in which no page died reads no stored one. */
export const MOVED_PAGE_PASSES: Pass[] = [
  readEarlierFixes,
  readEarlierPages,
  only(({ state }) => state.fixes.moved.hasDeadPage, overEntries(readPages)),
  ...[findEarlierRecords, profilePages('before'), profilePages('after'), pairPages].map((pass) =>
    only(isWorthReading, pass),
  ),
].map((pass) => only(({ baseline, state }) => baseline !== null && !state.fixes.isEmpty, pass));
