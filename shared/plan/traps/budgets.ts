import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { NameColumn } from '../../tables/name-column.ts';

/**
 * How many of a template's pages in a row may bring nothing new, by what varies in its URLs. One number can't serve all:
 * an honest list may have thousands of pages that look alike, while a session id doubles the site with each reading.
 */
const BUDGET = { token: 1, repetition: 3, tree: 40, combination: 50, position: 150, number: 10_000 };
export type Variable = keyof typeof BUDGET;

export interface Template {
  variable: Variable;
  /** What its URLs have in common. */
  key: string;
}

/** Each novel page adds this share of the first budget, so that an archive is read across its quiet stretches. */
const REWARD = 0.25;
const LARGEST = { times: 5, pages: 750 };
/** A shop has filters in every category. Once this many budgets of a kind are wasted, the others start with one reward. */
const MOST_WASTED = 10;
/** How many of a template's URLs may await judgement at first. */
const WINDOW = 16;
const SCOUTS = 2;

/** Lets each template's URLs through for as long as its pages are novel, and holds back the rest. */
export class Budgets {
  private readonly keys = new FingerprintSet();
  private readonly variables = new NameColumn<Variable>();
  private readonly novelPages = new Column(Int32Array);
  /** Stale pages since the last novel one or, below 0, novel pages since the last stale one. */
  private readonly staleRuns = new Column(Int32Array);
  /** URLs that were let through and are not judged yet. */
  private readonly open = new Column(Int32Array);
  private readonly held = new Map<number, { urls: number[]; next: number }>();
  private readonly wasted = new Map<Variable, number>();

  /** Templates count from 1. */
  numberOf({ variable, key }: Template): number {
    const template = this.keys.add(`${variable} ${key}`) + 1;
    this.variables.set(template, variable);
    return template;
  }

  variable(template: number): Variable | null {
    return this.variables.get(template);
  }

  /** Whether it has ever had more URLs than room. */
  hasHeld(template: number): boolean {
    return this.held.has(template);
  }

  /** Lets a URL through, or else holds it. */
  admits(template: number, url: number): boolean {
    const held = this.held.get(template);
    if (held?.urls.length) held.urls.push(url);
    else if (!this.hasRoom(template)) this.held.set(template, { urls: [url], next: 0 });
    else return this.open.add(template, 1) > 0;
    return false;
  }

  /** A URL that was let through is no longer awaited. */
  close(template: number, isStale: boolean): void {
    this.open.add(template, -1);
    if (!isStale) return;
    this.staleRuns.set(template, Math.max(0, this.staleRuns.get(template)) + 1);
    const variable = this.variable(template) as Variable;
    this.wasted.set(variable, (this.wasted.get(variable) ?? 0) + 1);
  }

  reward(template: number): void {
    this.novelPages.add(template, 1);
    this.staleRuns.set(template, Math.min(0, this.staleRuns.get(template)) - 1);
  }

  /** Offers `take` the held URLs that now have room. It says whether a URL was still held. */
  release(template: number, take: (url: number) => boolean): void {
    const held = this.held.get(template);
    while (held && held.next < held.urls.length && this.hasRoom(template)) {
      const url = this.isScouting(template) ? held.urls.pop() : held.urls[held.next++];
      if (take(url as number)) this.open.add(template, 1);
    }
    if (held && held.next === held.urls.length) this.held.set(template, { urls: [], next: 0 });
  }

  /** Gives up the URLs that were held only to wait for their turn. */
  releaseUnjudged(take: (url: number) => boolean): void {
    for (const [template, { urls, next }] of this.held) {
      if (this.left(template) > 0) urls.slice(next).forEach(take);
    }
    this.held.clear();
  }

  private left(template: number): number {
    const variable = this.variable(template) as Variable;
    const first = BUDGET[variable];
    const start = (this.wasted.get(variable) ?? 0) > MOST_WASTED * first ? REWARD : 1;
    const times = Math.min(LARGEST.times, start + REWARD * this.novelPages.get(template));
    const run = this.staleRuns.get(template);
    const most = Math.max(first, LARGEST.pages);
    // A long run of novel pages is trusted further, or a site whose pages have random ids would be read a few at a time.
    return Math.min(most, Math.max(1, Math.floor(first * times))) - (run < 0 ? Math.ceil(run * REWARD) : run);
  }

  /** A tree may keep all its content in its leaves, so when the top is stale a few URLs go ahead, deepest first. */
  private isScouting(template: number): boolean {
    return this.variable(template) === 'tree' && this.staleRuns.get(template) >= SCOUTS;
  }

  private hasRoom(template: number): boolean {
    // A tree must have budget left for its scouts.
    const widest = WINDOW + (this.variable(template) === 'tree' ? 0 : this.novelPages.get(template));
    return this.open.get(template) < Math.min(this.isScouting(template) ? SCOUTS : widest, this.left(template));
  }
}
