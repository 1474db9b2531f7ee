import type { Kind } from '../fetch/kind.ts';
import type { Reason } from '../reasons.ts';

export const OUTCOMES = ['ok', 'redirect', 'dead', 'unsure', 'skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];
