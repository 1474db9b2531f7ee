import type { LinkCounts, StoredReport } from '../format/report-format.ts';
import { RULE_COUNTS } from '../rules/rules.ts';
import { counted } from './wording.ts';

// The figures that every output shows. An earlier release's report has only those by URL.

/** The links that a rule found. A chain of redirects is one, and what is accepted is counted apart. */
export function linksOf(
  { links, counts, problems }: Pick<StoredReport, 'links' | 'counts' | 'problems'>,
  id: string,
): LinkCounts {
  const [byUrl, key] = [problems?.[id], RULE_COUNTS.find((rule) => rule.id === id)?.key];
  const [internal, external] =
    id === 'dead' ? [counts.dead, counts.externalDead] : [byUrl?.urls ?? (key ? counts[key] : counts.unsure) ?? 0, 0];
  return links?.[id] ?? { internal, external, accepted: 0, places: byUrl?.places ?? 0 };
}

export function openLinksOf(report: Parameters<typeof linksOf>[0], id: string): number {
  const { internal, external } = linksOf(report, id);
  return internal + external;
}

/** `changes`, with the newly dead and the fixed counted in the same way. */
export const changedLinks = <Changes extends NonNullable<StoredReport['changes']>>(changes: Changes): Changes => ({
  ...changes,
  ...changes.links,
});

/** Such as "2 newly broken fragments", for each type of problem but dead links. */
export function newlyBrokenPhrases({ newlyBroken = {} }: NonNullable<StoredReport['changes']>): string[] {
  return RULE_COUNTS.flatMap(({ id, wording: { noun } }) =>
    newlyBroken[id] ? counted(newlyBroken[id], `${noun.startsWith('broken') ? 'newly' : 'new'} ${noun}`) : [],
  );
}
