import { test } from 'vitest';
import { deployed } from '../stack.ts';
import { expectCrashToCostOneUrl } from './crash.ts';

test.skipIf(!deployed)('a URL that always crashes a worker costs that URL alone', () =>
  expectCrashToCostOneUrl({ others: 30 }),
);
