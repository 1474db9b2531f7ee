import type { DeadRecord, ProblemRecord, UrlRow } from '../../format/row-format.ts';
import { keptUrl } from '../../model/link-list.ts';
import { NO_URL } from '../../model/url-number.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { TextColumn } from '../../tables/text-column.ts';
import type { Fate, PageFates } from './page-fates.ts';
import type { RunPair } from './run-pair.ts';

const MARK = {
  /** The baseline did not see it either, and had carried it on. */
  old: 1,
  /** The baseline, and then this run, cannot name every page that may hold it. */
  unnamedBefore: 2,
  unnamed: 4,
  /** A page that held it was read. */
  read: 8,
  /** A page that held it was not. */
  carried: 16,
};

/** Records in the first rows of `urls.jsonl`; more where there are too few rows. */
const RECORDS_A_ROW = 100;
/** Beside the dead URLs, whose number the crawl's own limit bounds. */
const MOST_PROBLEMS = 1_000_000;

/**
 * A known finding is carried on unless each page that held it was read or is gone. A dead URL is one finding, whatever
 * holds it, and has its index by its URL. Any other problem is one for each page.
 */
export class CarriedFindings {
  private readonly keys = new FingerprintSet();
  private readonly marks = new Column(Uint8Array);
  /** Indexes into `texts`. The page is an unread one if there is any, and else what led to it first. */
  private readonly urlAt = new Column(Int32Array);
  private readonly pageAt = new Column(Int32Array);
  private readonly texts = new TextColumn();
  /** An index into `labels`, which are few: the types, and for dead URLs the dates since which they are. */
  private readonly labelOf = new Column(Int32Array);
  private labels: { type: string; deadSince?: string }[] = [];
  /** How many pages held a dead URL, plus 1; 0 if the baseline does not say. And how many its `problems.jsonl` names. */
  private readonly holders = new Column(Int32Array);
  private readonly named = new Column(Int32Array);
  /** Where dead redirects led that this run could not follow. */
  readonly unfollowed = new FingerprintSet();
  private problemCount = 0;
  /** Those that have no row in this run to stand in. */
  private readonly rowless = new Column(Int32Array);
  private handedOn = 0;

  get size(): number {
    return this.keys.size;
  }

  /** A dead URL's index, or -1. */
  find(url: string): number {
    return this.keys.find(url);
  }

  url(index: number): string {
    return this.text(this.urlAt.get(index));
  }

  /** Only a dead URL has one. */
  deadSince(index: number): string | undefined {
    return this.labels[this.labelOf.get(index)]?.deadSince;
  }

  /** How many pages held it, where the baseline says. */
  holderCount(index: number): number | undefined {
    if (this.holders.get(index) > 0) return this.holders.get(index) - 1;
    return this.marks.has(index, MARK.unnamedBefore) ? undefined : this.named.get(index) || undefined;
  }

  /** Only a dead redirect led to it. */
  isInChain(index: number): boolean {
    return !this.holderCount(index) && this.find(this.text(this.pageAt.get(index))) >= 0;
  }

  isCarried(index: number): boolean {
    return this.marks.has(index, MARK.carried);
  }

  addDead({ url, deadSince, foundOn, holders, unreadHolders }: DeadRecord, isOld: boolean): void {
    if (this.keys.repeats(url)) return;
    this.append({ type: 'dead', url, page: foundOn ?? '' }, isOld, deadSince);
    this.holders.set(this.size - 1, (holders ?? -1) + 1);
    if (unreadHolders) this.marks.mark(this.size - 1, MARK.unnamedBefore);
  }

  addProblem(found: ProblemRecord, isOld: boolean): void {
    if (this.problemCount >= MOST_PROBLEMS || this.keys.repeats(`${found.type} ${found.url}\n${found.page}`)) return;
    this.problemCount++;
    this.append(found, isOld);
  }

  /** Takes a page of the baseline's `problems.jsonl` that held a dead URL, each once. */
  addHolder(url: string, page: string, fate: Fate): void {
    const index = this.find(url);
    if (index < 0) return;
    this.named.add(index, 1);
    if (fate === 'unread' && this.isCarried(index)) this.marks.mark(index, MARK.unnamed);
    else if (fate === 'unread') this.pageAt.set(index, this.keep(page));
    this.markFate(index, fate);
  }

  /** Call for each in order. Gives the change of a dead URL that this crawl found no link to. */
  settle(runs: RunPair, fates: PageFates, index: number): 'fixed' | 'removed' | null {
    const [url, page] = [this.url(index), this.text(this.pageAt.get(index))];
    const isOld = this.marks.has(index, MARK.old | MARK.unnamedBefore);
    if (this.deadSince(index) === undefined) {
      if (isUnseen(runs, fates, { url, page }, isOld)) this.rowless.push(index);
      return null;
    }
    // The end of a dead redirect is fixed along with the link to the redirect.
    const redirect = this.find(page);
    const isFixedRedirect = runs.urls.find(page) === NO_URL && redirect < index && this.isFixed(redirect);
    if (page !== '') this.markFate(index, isFixedRedirect ? 'read' : fates.of(runs, page, isOld));
    const mayBeElsewhere = this.hasUnnamedHolders(index, redirect >= 0) && fates.hasBlindSpots(runs, isOld);
    if (mayBeElsewhere || runs.hasUnlisted || this.unfollowed.find(url) >= 0)
      this.marks.mark(index, MARK.carried | MARK.unnamed);

    if (runs.urls.find(url) !== NO_URL) return null;
    if (this.isFixed(index)) return 'fixed';
    if (!this.isCarried(index) && runs.isComplete) return 'removed';
    this.marks.mark(index, MARK.carried);
    this.rowless.push(index);
    return null;
  }

  /** The next row's share of what is handed on. `rows` is how many the file has. */
  take(rows: number): Pick<UrlRow, 'unreachedDead' | 'unseenProblems'> {
    const { length } = this.rowless;
    const end = Math.min(length, this.handedOn + Math.max(RECORDS_A_ROW, Math.ceil(length / rows)));
    const share: ReturnType<CarriedFindings['take']> = {};
    for (; this.handedOn < end; this.handedOn++) {
      const index = this.rowless.get(this.handedOn);
      const [url, page] = [this.url(index), this.text(this.pageAt.get(index))];
      const { type = '', deadSince } = this.labels[this.labelOf.get(index)] ?? {};
      if (deadSince === undefined) {
        share.unseenProblems ??= [];
        share.unseenProblems.push({ type, url, page });
      } else {
        const unreadHolders = this.marks.has(index, MARK.unnamed) || undefined;
        const holders = this.holderCount(index);
        share.unreachedDead ??= [];
        share.unreachedDead.push({ url, deadSince, foundOn: page || null, holders, unreadHolders });
      }
    }
    return share;
  }

  /** What led to a redirect's end is no page, and so none of its holders. */
  private hasUnnamedHolders(index: number, isRedirectEnd: boolean): boolean {
    if (this.marks.has(index, MARK.unnamedBefore)) return true;
    if (this.marks.has(index, MARK.old) || this.named.get(index) > 0) return false;
    const count = this.holderCount(index);
    // The first release counted no holders. Where it names those of other URLs, this one had none.
    return isRedirectEnd ? count !== 0 && (count !== undefined || this.named.length === 0) : count !== 1;
  }

  private isFixed(index: number): boolean {
    return this.marks.has(index, MARK.read) && !this.isCarried(index);
  }

  private append({ type, url, page }: ProblemRecord, isOld: boolean, deadSince?: string): void {
    const label = this.labels.findIndex((one) => one.type === type && one.deadSince === deadSince);
    this.labelOf.push(label < 0 ? this.labels.push({ type, deadSince }) - 1 : label);
    this.urlAt.push(this.keep(url));
    this.pageAt.push(this.keep(page));
    this.marks.push(isOld ? MARK.old : 0);
  }

  /** A malformed link or a list's name may hold any character, and the column takes bytes. */
  private keep(text: string): number {
    return this.texts.push(Buffer.from(keptUrl(text)).toString('latin1'));
  }

  private text(at: number): string {
    return Buffer.from(this.texts.get(at), 'latin1').toString();
  }

  private markFate(index: number, fate: Fate): void {
    if (fate !== 'gone') this.marks.mark(index, fate === 'read' ? MARK.read : MARK.carried);
  }
}

/** A broken fragment stands on two pages: the one that holds the link, and the one that lacks the anchor. */
export function isUnseen(
  runs: RunPair,
  fates: PageFates,
  { url, page }: Omit<ProblemRecord, 'type'>,
  isOld: boolean,
): boolean {
  const target = url.replace(/#.*/s, '');
  const pages = runs.urls.find(target) === NO_URL ? [page] : [page, target];
  return pages.some((one) => fates.of(runs, one, isOld) === 'unread');
}
