import { describe, expect, test } from 'vitest';
import { anchors, range } from '../support/site.ts';
import { crawlOnStack, deployed, serveSite } from './stack.ts';

describe.skipIf(!deployed)('a URL that always crashes its function', () => {
  test.each([
    ['a worker', 30],
    ['Plan, in a tiny round', 2],
  ])('in %s costs that URL alone', async (_, others) => {
    const paths = range(others, (n) => `/p${n}`);
    const site = await serveSite({
      '/': anchors(...paths.toSpliced(1, 0, '/crashes-its-worker')),
      ...Object.fromEntries(paths.map((path) => [path, '<p>net</p>'])),
    });
    const { report, row } = await crawlOnStack(site, ['--word', 'net']);
    expect(row('/crashes-its-worker')).toMatchObject({ outcome: 'unsure', reason: 'crawler-error' });
    expect([report.complete, report.counts.unsure, report.words.net]).toEqual([true, 1, others]);
  });
});
