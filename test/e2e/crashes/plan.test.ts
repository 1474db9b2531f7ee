import { test } from 'vitest';
import { deployed } from '../stack.ts';
import { expectCrashToCostOneUrl } from './crash.ts';

test.skipIf(!deployed)('a URL that always crashes Plan, in a tiny round, costs that URL alone', () =>
  expectCrashToCostOneUrl({ others: 2 }),
);
