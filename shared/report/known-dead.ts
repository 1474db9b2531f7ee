import type { DeadRecord } from '../format/report-format.ts';
import { keptUrl } from '../model/link-list.ts';
import { NO_URL } from '../plan/url-table.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet, hash32 } from '../tables/fingerprint-set.ts';
import { TextColumn } from '../tables/text-column.ts';
import type { BlindSpots, Sight } from './blind-spots.ts';

const MARK = {
  /** The baseline had it from an earlier run, and did not reach it. */
  unreached: 1,
  /** The baseline could not name every page that may hold it. */
  unreadHolders: 2,
  /** The same of this run. */
  unreadHoldersNow: 4,
  holderRead: 8,
  /** Some page that this run did not read may hold it. */
  hidden: 16,
};

/** Records in the first rows of `urls.jsonl`; more where there are too few rows. */
const RECORDS_A_ROW = 100;

/** The URLs that were dead when they were last judged, and the pages that held them. */
export class KnownDead {
  private readonly urls = new FingerprintSet();
  /** For each URL: itself, then what led to it. */
  private readonly texts = new TextColumn();
  private readonly marks = new Column(Uint8Array);
  /** An index into `dates`. */
  private readonly dateOf = new Column(Int32Array);
  private dates: string[] = [];
  /** How many pages held it, plus 1; 0 if the baseline does not say. */
  private readonly holders = new Column(Int32Array);
  /** How many of them the baseline's `problems.jsonl` names, and a hash of the last. */
  private readonly listed = new Column(Int32Array);
  private readonly lastListed = new Column(Int32Array);
  /** How many of them are unread, and the first as an index into `unreadPages`. */
  private readonly unread = new Column(Int32Array);
  private readonly firstUnread = new Column(Int32Array);
  private readonly unreadPages = new TextColumn();
  private unreadPageCount = 0;
  /** Where redirects led that this run could not follow. */
  private readonly redirectedTo = new FingerprintSet();
  /** Those that this run did not reach, and hands on to the next. */
  private readonly unreached = new Column(Int32Array);
  private handedOn = 0;

  get size(): number {
    return this.urls.size;
  }

  /** Its index, or -1. */
  find(url: string): number {
    return this.urls.find(url);
  }

  url(index: number): string {
    return this.texts.get(2 * index);
  }

  since(index: number): string | undefined {
    return index < 0 ? undefined : this.dates[this.dateOf.get(index)];
  }

  /** How many pages held it, where the baseline says. */
  holderCount(index: number): number | undefined {
    if (this.holders.get(index) > 0) return this.holders.get(index) - 1;
    return this.has(index, MARK.unreadHolders) ? undefined : this.listed.get(index) || undefined;
  }

  isHidden(index: number): boolean {
    return this.has(index, MARK.hidden);
  }

  add({ url, deadSince, foundOn, holders, unreadHolders }: DeadRecord, isUnreached: boolean): void {
    if (this.urls.repeats(url)) return;
    this.texts.push(keptUrl(url));
    this.texts.push(keptUrl(foundOn ?? ''));
    this.dateOf.push((this.dates.indexOf(deadSince) + 1 || this.dates.push(deadSince)) - 1);
    this.holders.push((holders ?? -1) + 1);
    this.marks.push((isUnreached ? MARK.unreached : 0) | (unreadHolders ? MARK.unreadHolders : 0));
  }

  addUnfollowedRedirect(target: string): void {
    this.redirectedTo.add(target);
  }

  /** Takes the baseline's dead links in their order, which keeps those of a page together. */
  addHolder(sight: Sight, blindSpots: BlindSpots, url: string, page: string): void {
    const index = this.find(url);
    const hash = hash32(page) | 0;
    if (index < 0 || (this.listed.get(index) > 0 && this.lastListed.get(index) === hash)) return;
    this.lastListed.set(index, hash);
    this.listed.add(index, 1);
    this.noteHolder(index, page, blindSpots.fateOf(sight, page, false));
  }

  /** For a list of holders that broke off. */
  distrustHolders(): void {
    for (let index = 0; index < this.size; index++) this.listed.set(index, 0);
    this.listed.length = 0;
  }

  /** Call for each in order, once the holders are in. Gives the change of one that this crawl found no link to. */
  settle(sight: Sight, blindSpots: BlindSpots, index: number): 'fixed' | 'removed' | null {
    const isOld = this.has(index, MARK.unreached | MARK.unreadHolders);
    const foundOn = this.texts.get(2 * index + 1);
    if (foundOn !== '') {
      // The end of a dead redirect is fixed along with the link to the redirect.
      const isFixedRedirect = sight.urls.find(foundOn) === NO_URL && this.isFixed(this.find(foundOn), index);
      const fate = isFixedRedirect ? 'read' : blindSpots.fateOf(sight, foundOn, isOld);
      if (fate === 'read' || this.unread.get(index) === 0) this.noteHolder(index, foundOn, fate);
    }
    const mayHaveOthers = this.has(index, MARK.unreadHolders) || !this.areHoldersNamed(index, foundOn);
    const isUnknown =
      sight.hasUnlisted ||
      this.redirectedTo.find(this.url(index)) >= 0 ||
      (mayHaveOthers && blindSpots.exist(sight, isOld));
    if (isUnknown || this.unread.get(index) > 1) this.mark(index, MARK.unreadHoldersNow);
    if (isUnknown || this.unread.get(index) > 0) this.mark(index, MARK.hidden);

    if (sight.urls.find(this.url(index)) !== NO_URL) return null;
    if (!this.isHidden(index) && this.has(index, MARK.holderRead)) return 'fixed';
    if (!this.isHidden(index) && sight.isComplete) return 'removed';
    this.mark(index, MARK.hidden);
    this.unreached.push(index);
    return null;
  }

  /** The next row's share of what is handed on. `rows` is how many the file has. */
  takeUnreached(rows: number): DeadRecord[] | undefined {
    const { length } = this.unreached;
    if (this.handedOn === length) return undefined;
    const share = Math.min(length - this.handedOn, Math.max(RECORDS_A_ROW, Math.ceil(length / rows)));
    return Array.from({ length: share }, () => this.record(this.unreached.get(this.handedOn++)));
  }

  private record(index: number): DeadRecord {
    const isNamed = this.unread.get(index) > 0;
    return {
      url: this.url(index),
      deadSince: this.since(index) as string,
      foundOn: isNamed ? this.unreadPages.get(this.firstUnread.get(index)) : this.texts.get(2 * index + 1) || null,
      holders: this.holderCount(index),
      unreadHolders: this.has(index, MARK.unreadHoldersNow) || undefined,
    };
  }

  private areHoldersNamed(index: number, foundOn: string): boolean {
    if (this.has(index, MARK.unreached) || this.listed.get(index) > 0) return true;
    // What led to it is dead too, so that is a redirect, which is not among the pages.
    const isRedirectEnd = this.find(foundOn) >= 0;
    const count = this.holderCount(index);
    return isRedirectEnd ? count === 0 || (count === undefined && this.listed.length > 0) : count === 1;
  }

  private isFixed(index: number, settled: number): boolean {
    return index < settled && this.has(index, MARK.holderRead) && !this.isHidden(index);
  }

  private noteHolder(index: number, page: string, fate: ReturnType<BlindSpots['fateOf']>): void {
    if (fate === 'read') this.mark(index, MARK.holderRead);
    if (fate !== 'unread' || this.unread.add(index, 1) > 1) return;
    this.unreadPages.push(keptUrl(page));
    this.firstUnread.set(index, this.unreadPageCount++);
  }

  private has(index: number, marks: number): boolean {
    return (this.marks.get(index) & marks) !== 0;
  }

  private mark(index: number, marks: number): void {
    this.marks.set(index, this.marks.get(index) | marks);
  }
}
