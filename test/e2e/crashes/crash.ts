import { expect } from 'vitest';
import { anchors, range } from '../../support/site.ts';
import { crawlOnStack, serveSite } from '../stack.ts';

/** It mostly waits for retries, so each use has a file of its own, and they run side by side. */
export async function expectCrashToCostOneUrl({ others }) {
  const paths = range(others, (n) => `/p${n}`);
  const site = await serveSite({
    '/': anchors(...paths.toSpliced(1, 0, '/crashes-its-worker')),
    ...Object.fromEntries(paths.map((path) => [path, '<p>net</p>'])),
  });
  const { report, row } = await crawlOnStack(site, ['--word', 'net']);
  expect(row('/crashes-its-worker')).toMatchObject({ outcome: 'unsure', reason: 'crawler-error' });
  expect([report.complete, report.counts.unsure, report.words.net]).toEqual([true, 1, others]);
}
