import { unescape as percentDecode } from 'node:querystring';
import { loosePath } from '../url/page-name.ts';
import { queryOf } from '../url/url-parts.ts';
import { type Profile, wordsOf } from './profile.ts';
import { MOST_SHARERS, ShingleIndex } from './shingle-index.ts';

/** What shows that two URLs hold the same. */
export type Evidence = 'content' | 'bytes' | 'title' | 'name';

/** With fewer shingles of its own, a page's text neither proves nor disproves a pair. */
const TELLING_SHINGLES = 8;
/** A pair must lead each rival's score by this. */
const MARGIN = 0.1;
const CANDIDATES_NAMED = 3;

export interface Likeness {
  /** Present if the two may be paired, unless a rival is as good. */
  by?: Evidence;
  /** Too little for a pair, perhaps, but enough to believe a site that leads from one to the other. */
  isRelated: boolean;
  /** Much of one stands in the other. */
  sharesText: boolean;
  /** Neither text nor title is known of both. */
  isUnknown: boolean;
  /** It says the same under the same title, so several old URLs may lead to it. */
  isSame: boolean;
  score: number;
}

export interface Pair {
  partner?: Profile;
  by?: Evidence;
  /** Without a partner: the likeliest, best first. */
  candidates: Profile[];
}

interface Side {
  number: number;
  /** The last part of its path, with its query. */
  name: string;
  /** The words of its path, with spaces between. */
  path: string;
}

type Key = 'title' | 'name' | 'digest';
type Rated = Likeness & { page: Profile };

/** The share of the longer and of the shorter list of words that the other has too. */
function commonWords(one: string, other: string): [number, number] {
  if (one === '' || other === '') return [0, 0];
  const [a, b] = [new Set(one.split(' ')), new Set(other.split(' '))];
  const shared = [...a].filter((word) => b.has(word)).length;
  return [shared / Math.max(a.size, b.size), shared / Math.min(a.size, b.size)];
}

/** "Release 1.2" is not "Release 1.3", however alike they read. */
function differInFigures(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((title) => title.match(/\p{N}+/gu)?.join(' '));
  return a !== '' && b !== '' && commonWords(a, b)[1] < 1;
}

function sideOf({ url }: Profile, number: number): Side {
  const [path, query] = [loosePath(url), percentDecode(queryOf(url))];
  const name = wordsOf(path.slice(path.lastIndexOf('/') + 1) + query).join('');
  return { number, name, path: wordsOf(path + query).join(' ') };
}

/** Finds the pages of an old site on a new one: by content first, then by title and name. In doubt it pairs nothing. */
export class Pairing {
  private readonly pages: Profile[];
  private readonly index: ShingleIndex;
  private readonly sides: Map<Profile, Side>;
  /** How many old pages have a title, a name or a digest, and which new ones do. */
  private readonly oldCounts = new Map<string, number>();
  private readonly newHolders = new Map<string, number[]>();

  constructor(before: Profile[], after: Profile[]) {
    this.pages = [...before, ...after];
    this.index = new ShingleIndex(this.pages, before.length);
    this.sides = new Map(this.pages.map((page, number) => [page, sideOf(page, number)]));
    for (const [number, page] of this.pages.entries()) {
      for (const key of this.keysOf(page)) {
        if (number < before.length) this.oldCounts.set(key, (this.oldCounts.get(key) ?? 0) + 1);
        else if (!this.newHolders.get(key)?.push(number)) this.newHolders.set(key, [number]);
      }
    }
  }

  likeness(old: Profile, page: Profile, countsName = true): Likeness {
    const [a, b] = [this.sideOf(old), this.sideOf(page)];
    const [pathShare, pathFit] = commonWords(a.path, b.path);
    const isSameName = countsName && a.name !== '' && a.name === b.name;
    const isIdentical = old.digest !== undefined && old.digest === page.digest;
    const placeScore = 0.2 * Number(isSameName) + 0.2 * Number(pathFit === 1) + 0.3 * pathShare;
    // What many pages share tells only together with the path.
    const tells = (key: Key): boolean => pathFit === 1 || this.isUnique(old, key);
    if (old.isDocument || page.isDocument) {
      const mayBeSame = old.isDocument === page.isDocument && !!old.bytes && old.bytes === page.bytes;
      const isUnknown = old.isDocument === page.isDocument && !(old.digest && page.digest);
      const by = isIdentical ? 'bytes' : isUnknown && mayBeSame && isSameName ? 'name' : undefined;
      const isRelated = isIdentical || isSameName || (isUnknown && mayBeSame);
      return {
        by,
        isRelated,
        sharesText: isIdentical,
        isUnknown,
        isSame: isIdentical,
        score: Number(isIdentical) + placeScore,
      };
    }

    const overlap = this.index.overlap(a.number, b.number);
    const [resemblance, containment] = isIdentical ? [1, 1] : [overlap.resemblance, overlap.containment];
    const [titleShare, titleFit] = commonWords(old.title, page.title);
    const haveTitles = old.title !== '' && page.title !== '';
    const titlesDiffer = haveTitles && titleFit < 1;
    const isSeries = differInFigures(old.title, page.title);
    const isScant = Math.min(old.sketch.length, page.sketch.length) < TELLING_SHINGLES;
    const hasTitle = titleShare === 1 && (tells('title') || (resemblance >= 0.5 && this.standsOut(a.number, b.number)));
    const hasName = isSameName && /\p{L}{3}|\P{ASCII}/u.test(a.name) && tells('name');
    const isDistinct = overlap.distinction >= 0.5 && overlap.distinctShingles >= TELLING_SHINGLES;
    const isOnlyCopy = this.isUnique(old, 'digest');

    let by: Evidence | undefined;
    if (isIdentical && (titlesDiffer ? isOnlyCopy && !isScant : isOnlyCopy || !isScant)) by = 'content';
    else if (isSeries) by = undefined;
    else if (resemblance >= 0.5 && (isDistinct || hasTitle || (hasName && !(isScant && titlesDiffer)))) by = 'content';
    else if (hasTitle && (isSameName || isScant || containment >= 0.25)) by = 'title';
    else if (hasName && containment >= 0.5) by = 'name';
    const isAkin = containment >= 0.25 || (titleFit === 1 && titleShare >= 0.5) || isSameName;
    return {
      by,
      isRelated: by !== undefined || isIdentical || (isAkin && !isSeries),
      sharesText: containment >= 0.5,
      isUnknown: !haveTitles && !(old.digest && page.digest),
      isSame: by === 'content' && resemblance >= 0.9 && old.title === page.title,
      score: (resemblance + containment) / 2 + 0.5 * titleShare + 0.15 * Number(isIdentical) + placeScore,
    };
  }

  /** Pairs these old pages with new ones, where each is the other's clear best. `taken` ones are another page's already. */
  pair(wanted: Profile[], taken: ReadonlySet<Profile>): Map<Profile, Pair> {
    // For each new page: the two best scores of the old pages that may be it.
    const claims = new Map<Profile, number[]>();
    const choices = wanted.map((old) => {
      const rated = this.rate(old, taken);
      const eligible = rated.filter(({ by, isSame, page }) => by && (isSame || !taken.has(page)));
      for (const { page, score } of eligible)
        claims.set(page, [...(claims.get(page) ?? []), score].sort((a, b) => b - a).slice(0, 2));
      const [best, second] = eligible;
      const isClear = best && (!second || best.score - second.score >= MARGIN);
      const candidates = rated.slice(0, CANDIDATES_NAMED).map(({ page }) => page);
      return { old, best: isClear ? best : undefined, candidates };
    });
    return new Map(
      choices.map(({ old, best, candidates }): [Profile, Pair] => {
        const [first = 0, second = Number.NEGATIVE_INFINITY] = (best && claims.get(best.page)) ?? [];
        const isMutual = best && (best.isSame || (best.score === first && first - second >= MARGIN));
        return [old, isMutual ? { partner: best.page, by: best.by, candidates: [] } : { candidates }];
      }),
    );
  }

  /** The new pages that are related to an old one, best first. */
  private rate(old: Profile, taken: ReadonlySet<Profile>): Rated[] {
    const alike = this.keysOf(old).flatMap((key) => {
      const holders = this.newHolders.get(key) ?? [];
      return holders.length <= MOST_SHARERS ? holders : [];
    });
    return [...new Set([...this.index.candidates(this.sideOf(old).number), ...alike])]
      .map((number): Rated => {
        const page = this.pages[number] as Profile;
        const likeness = this.likeness(old, page);
        return { ...likeness, page, score: likeness.score - (taken.has(page) ? 1.5 * MARGIN : 0) };
      })
      .filter(({ isRelated }) => isRelated)
      .sort((a, b) => b.score - a.score);
  }

  /** Whether no other new page under the same title says much the same. */
  private standsOut(old: number, page: number): boolean {
    const namesakes = this.newHolders.get(this.keyOf(this.pages[page] as Profile, 'title') ?? '') ?? [];
    const isRival = (other: number): boolean => other !== page && this.index.overlap(old, other).resemblance >= 0.25;
    return namesakes.length <= MOST_SHARERS && !namesakes.some(isRival);
  }

  private sideOf(page: Profile): Side {
    return this.sides.get(page) as Side;
  }

  private keyOf(page: Profile, key: Key): string | undefined {
    const value = key === 'name' ? this.sideOf(page).name : page[key];
    return value && `${key} ${value}`;
  }

  private keysOf(page: Profile): string[] {
    return (['title', 'name', 'digest'] as const).flatMap((key) => this.keyOf(page, key) || []);
  }

  private isUnique(old: Profile, key: Key): boolean {
    const value = this.keyOf(old, key) ?? '';
    return this.oldCounts.get(value) === 1 && this.newHolders.get(value)?.length === 1;
  }
}
