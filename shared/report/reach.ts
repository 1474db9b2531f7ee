import * as z from 'zod';
import type { StoredReport } from '../format/report-format.ts';
import { hash32 } from '../tables/fingerprint-set.ts';

const patterns = z.array(z.number()).describe('A hash of each pattern.');

/** How much of its site a run may look at. It is small, since each run's record has it. */
export const reachSchema = z.object({
  include: patterns,
  exclude: patterns,
  maxDepth: z.int().optional(),
  external: z.boolean(),
  loggedIn: z.boolean().optional(),
});

export type Reach = z.infer<typeof reachSchema>;

/** Of a run, a report of any release, or a site's settings as they were given. */
export function reachOf({ settings, loggedIn }: { settings: Record<string, unknown>; loggedIn?: boolean }): Reach {
  const hashes = (given: unknown): number[] => [given ?? []].flat().map((pattern) => hash32(String(pattern)));
  const { include, exclude, maxDepth, external } = settings;
  return {
    include: hashes(include),
    exclude: hashes(exclude),
    ...(typeof maxDepth === 'number' && { maxDepth }),
    external: external !== false,
    ...(loggedIn !== undefined && { loggedIn }),
  };
}

/** Whether the other may look at something that the one does not. */
export function leavesOut(one: Reach, other: Reach): boolean {
  const hasAll = (all: number[], some: number[]): boolean => some.every((pattern) => all.includes(pattern));
  return (
    !hasAll(other.exclude, one.exclude) ||
    (one.include.length > 0 && (other.include.length === 0 || !hasAll(one.include, other.include))) ||
    (one.maxDepth ?? Number.POSITIVE_INFINITY) < (other.maxDepth ?? Number.POSITIVE_INFINITY) ||
    (other.external && !one.external) ||
    (other.loggedIn === true && one.loggedIn === false)
  );
}

/** Whether a run would have met all that another did, had it still been there. */
export const sawAllOf = (one: StoredReport, other: StoredReport): boolean =>
  one.complete && (!one.list || other.list !== undefined) && !leavesOut(reachOf(one), reachOf(other));
