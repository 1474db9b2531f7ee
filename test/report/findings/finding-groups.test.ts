import { expect, test } from 'vitest';
import { FindingGroups } from '../../../shared/report/findings/finding-groups.ts';

function placesKept(text, counts) {
  const groups = new FindingGroups();
  for (const [url, count] of Object.entries(counts)) {
    for (let line = 1; line <= count; line++)
      groups.addFinding({ type: 'malformed', url, page: '/', line, text, fails: false }, line === 1);
  }
  return groups.view().malformed.items.map(({ places }) => [places.items.length, places.total]);
}

test('past 100,000 places, each further link keeps its first five', () => {
  expect(placesKept('go', { a: 100_010, b: 30 })).toEqual([
    [100_000, 100_010],
    [5, 30],
  ]);
});

test('long places fill the room sooner', () => {
  expect(placesKept('x'.repeat(2400), { a: 20_000 })).toEqual([[10_000, 20_000]]);
});

test('new and accepted links are counted once each, also past the 10,000 that are shown', () => {
  const groups = new FindingGroups();
  const add = (url, standing) =>
    groups.addFinding({ type: 'fragment', url, page: '/', line: 1, text: '', fails: false, ...standing }, true);
  for (let number = 0; number < 10_005; number++) add(`/#${number}`, { new: true });
  add('/#10004', { new: true });
  add('/#known', {});
  add('/#accepted', { new: true, accepted: true });
  add('/#partly', { new: true, accepted: true });
  add('/#partly', { new: true });
  expect([groups.of('fragment').newUrls, groups.linkCounts().fragment]).toEqual([
    10_006,
    { internal: 10_007, external: 0, accepted: 1, places: 10_008 },
  ]);
});
