import type { Kind } from '../model/kind.ts';
import type { Reason } from '../model/reason.ts';
import { NO_URL } from '../model/url-number.ts';
import type { Outcome } from '../model/verdict.ts';
import { MOST_REDIRECTS, type PageSign } from '../model/visit.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { NameColumn } from '../tables/name-column.ts';
import { TextColumn } from '../tables/text-column.ts';

/** `changed`: it differs from the baseline's page. `replaced`: a page that others show too has taken its place. */
export const FLAG = {
  site: 1,
  start: 2,
  hadLogin: 4,
  picked: 8,
  rendered: 16,
  changed: 32,
  replaced: 64,
  loaded: 128,
} as const;

/** What the site says of a URL: a link marks it as missing, its page names itself as canonical, or it is a program's own. */
export const SAID = { missing: 1, present: 2, generated: 4 } as const;

/** Every URL of a crawl by number, in about 60 bytes each beside its text. */
export class UrlTable {
  /** The fewest clicks seen so far. */
  readonly depth = new Column(Int32Array);
  /** The URL or discovery request that led to it first. */
  readonly parent = new Column(Int32Array);
  /** How many redirects in a row led to it. */
  readonly hops = new Column(Uint8Array);
  /** How many visits were recorded for it. The last one stands. */
  readonly revision = new Column(Uint8Array);
  readonly status = new Column(Int32Array);
  /** For the site's pages: see `PageFacts`, and `printOf`. */
  readonly look = new Column(Int32Array);
  readonly sign = new NameColumn<PageSign>();
  readonly said = new Column(Uint8Array);
  print = new Column(Int32Array);
  /** Where the instant refreshes lead that lie near a start URL. */
  refreshes = new Map<number, number>();
  private readonly redirects = new Column(Int32Array);
  private readonly flags = new Column(Uint8Array);
  private readonly outcomes = new NameColumn<Outcome>();
  private readonly reasons = new NameColumn<Reason>();
  private readonly kinds = new NameColumn<Kind>();
  private readonly fingerprints = new FingerprintSet();
  private readonly texts = new TextColumn();

  get size(): number {
    return this.fingerprints.size;
  }

  get textBytes(): number {
    return this.texts.bytes;
  }

  /** The URL's number, or `NO_URL`. */
  find(url: string): number {
    return this.fingerprints.find(url);
  }

  /** `find` for URLs that stand one a line. */
  findAll(lines: string): number[] {
    return lines === '' ? [] : this.fingerprints.findLines(lines);
  }

  /** For a URL that is not in the table yet. */
  add(url: string, depth: number, parent: number): number {
    const number = this.fingerprints.add(url);
    this.texts.push(url);
    this.depth.set(number, depth);
    this.parent.set(number, parent);
    return number;
  }

  url(number: number): string {
    return this.texts.get(number);
  }

  has(number: number, flag: number): boolean {
    return this.flags.has(number, flag);
  }

  mark(number: number, flag: number): void {
    this.flags.mark(number, flag);
  }

  /** `null` until it is visited or refused. */
  outcome(number: number): Outcome | null {
    return this.outcomes.get(number);
  }

  reason(number: number): Reason | null {
    return this.reasons.get(number);
  }

  kind(number: number): Kind | null {
    return this.kinds.get(number);
  }

  redirectsTo(number: number): number {
    return this.redirects.get(number) - 1;
  }

  /** The URL where its redirects end, which may be itself; `NO_URL` if they never do. */
  end(number: number): number {
    let end = number;
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      if (this.redirectsTo(end) === NO_URL) return end;
      end = this.redirectsTo(end);
    }
    return NO_URL;
  }

  /** The URL, then each that it redirects to. */
  chain(number: number): number[] {
    const chain = [number];
    for (let next = this.redirectsTo(number); next !== NO_URL; next = this.redirectsTo(next)) {
      if (chain.includes(next) || chain.push(next) > MOST_REDIRECTS) break;
    }
    return chain;
  }

  /** The site's URLs that pass a test. */
  where(test: (number: number) => boolean): number[] {
    const numbers: number[] = [];
    for (let number = 0; number < this.size; number++)
      if (this.has(number, FLAG.site) && test(number)) numbers.push(number);
    return numbers;
  }

  isWaiting(number: number): boolean {
    return this.outcomes.get(number) === null && !this.has(number, FLAG.picked);
  }

  settle(number: number, outcome: Outcome | null, reason: Reason | null): void {
    this.outcomes.set(number, outcome);
    this.reasons.set(number, reason);
  }

  describe(number: number, kind: Kind | null, redirectsTo: number): void {
    this.kinds.set(number, kind);
    this.redirects.set(number, redirectsTo + 1);
  }
}
