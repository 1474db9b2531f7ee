import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { NameColumn } from '../../tables/name-column.ts';

/** How many of a family's pages in a row may bring nothing new. */
const PATIENCE = { session: 0, loop: 1, token: 1, future: 24, tree: 36, filter: 60, cursor: 150, dated: 150 };
export type FamilyKind = keyof typeof PATIENCE;

/** Each piece of news adds a quarter to the patience, so that an archive is read across its quiet stretches. */
const GROWTH = { perNews: 0.25, most: 5 };
/** A shop has filters in every category. After this many barren pages in all, each family gets less patience. */
const FILTER_WASTE = { pages: 600, share: 0.25 };
const FIRST_WINDOW = 16;
const SCOUTS = 2;

/** Lets the URLs of each family through for as long as its pages bring news, and holds back the rest. */
export class Families {
  private readonly keys = new FingerprintSet();
  private readonly kinds = new NameColumn<FamilyKind>();
  private readonly news = new Column(Int32Array);
  /** Barren pages since the last news or, below 0, news since the last barren page. */
  private readonly barren = new Column(Int32Array);
  /** URLs that were let through and are not judged yet. */
  private readonly open = new Column(Int32Array);
  private readonly held = new Map<number, { urls: number[]; next: number }>();
  private barrenFilters = 0;

  /** Families count from 1. */
  numberOf(kind: FamilyKind, key: string): number {
    const family = this.keys.add(`${kind} ${key}`) + 1;
    this.kinds.set(family, kind);
    return family;
  }

  has(kind: FamilyKind, key: string): boolean {
    return this.keys.find(`${kind} ${key}`) >= 0;
  }

  kind(family: number): FamilyKind | null {
    return this.kinds.get(family);
  }

  /** Whether it has shown more pages than a single chain of links gives before it repeats itself. */
  branches(family: number): boolean {
    return this.kind(family) === 'tree' && this.news.get(family) + Math.abs(this.barren.get(family)) > 8;
  }

  /** Lets a URL through, or else holds it. */
  admits(family: number, url: number): boolean {
    const held = this.held.get(family);
    if (held) held.urls.push(url);
    else if (!this.hasRoom(family)) this.held.set(family, { urls: [url], next: 0 });
    else return this.open.add(family, 1) > 0;
    return false;
  }

  /** A URL that was let through is no longer awaited. */
  close(family: number, wasBarren: boolean): void {
    this.open.add(family, -1);
    if (!wasBarren) return;
    this.barren.set(family, Math.max(0, this.barren.get(family)) + 1);
    if (this.kind(family) === 'filter') this.barrenFilters++;
  }

  credit(family: number): void {
    this.news.add(family, 1);
    this.barren.set(family, Math.min(0, this.barren.get(family)) - 1);
  }

  /** Offers `take` the held URLs that now have room. It says whether a URL was still held. */
  release(family: number, take: (url: number) => boolean): void {
    const held = this.held.get(family);
    while (held && held.next < held.urls.length && this.hasRoom(family)) {
      const url = this.isScouting(family) ? held.urls.pop() : held.urls[held.next++];
      if (take(url as number)) this.open.add(family, 1);
    }
    if (held && held.next === held.urls.length) this.held.delete(family);
  }

  /** Gives up the URLs that were held only to wait for their turn. */
  releaseUnjudged(take: (url: number) => boolean): void {
    for (const [family, { urls, next }] of this.held) {
      if (this.barren.get(family) < this.patience(family)) urls.slice(next).forEach(take);
    }
    this.held.clear();
  }

  private patience(family: number): number {
    const kind = this.kind(family) as FamilyKind;
    const share = kind === 'filter' && this.barrenFilters > FILTER_WASTE.pages ? FILTER_WASTE.share : 1;
    return Math.floor(PATIENCE[kind] * share * Math.min(GROWTH.most, 1 + GROWTH.perNews * this.news.get(family)));
  }

  /** A tree may keep all its news in its leaves, so when the top is barren a few URLs go ahead, deepest first. */
  private isScouting(family: number): boolean {
    return this.kind(family) === 'tree' && this.barren.get(family) >= SCOUTS;
  }

  private hasRoom(family: number): boolean {
    const window = this.isScouting(family) ? SCOUTS : FIRST_WINDOW + this.news.get(family);
    const barren = this.barren.get(family);
    const room = this.patience(family) - (barren < 0 ? Math.ceil(barren / 4) : barren);
    return this.open.get(family) < Math.min(window, room);
  }
}
