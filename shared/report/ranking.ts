/** The head of a list that may be too long to show. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

export const emptyExcerpt = <Item>(): Excerpt<Item> => ({ items: [], total: 0 });

/** `make` is called only for an item that gets in. */
export function append<Item>(excerpt: Excerpt<Item>, size: number, make: () => Item): void {
  if (excerpt.total++ < size) excerpt.items.push(make());
}

/** The items with the highest scores, the earlier of equals first. Plain data, so that a checkpoint can hold it. */
export interface Ranking<Item> {
  size: number;
  /** How many items were offered. */
  total: number;
  /** An item must beat this to get in. */
  floor: number;
  entries: { score: number; item: Item }[];
}

export function newRanking<Item>(size: number): Ranking<Item> {
  return { size, total: 0, floor: Number.NEGATIVE_INFINITY, entries: [] };
}

/** `make` is called only for an item that gets in. */
export function offer<Item>(ranking: Ranking<Item>, score: number, make: () => Item): void {
  ranking.total++;
  if (score <= ranking.floor) return;
  ranking.entries.push({ score, item: make() });
  if (ranking.entries.length < 2 * ranking.size) return;
  ranked(ranking);
  ranking.floor = ranking.entries.at(-1)?.score ?? ranking.floor;
}

export function ranked<Item>(ranking: Ranking<Item>): Excerpt<Item> {
  ranking.entries = ranking.entries.sort((a, b) => b.score - a.score).slice(0, ranking.size);
  return { items: ranking.entries.map(({ item }) => item), total: ranking.total };
}
