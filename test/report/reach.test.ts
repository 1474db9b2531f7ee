import { expect, test } from 'vitest';
import {
  differsInLogIn,
  hasSameBounds,
  leavesOut,
  reachOf,
  startsElsewhere,
  stopsSooner,
} from '../../shared/report/reach.ts';

const reach = ({ loggedIn = false, ...settings }) => reachOf({ settings, loggedIn });

test.each([
  [{ exclude: ['/a'] }, {}],
  [{ exclude: ['/a', '/b'] }, { exclude: '/b' }],
  [{ include: ['/a'] }, {}],
  [{ include: ['/a'] }, { include: ['/b', '/a'] }],
  [{ sitemap: false }, {}],
  [{ documents: false }, { fragments: false }],
  [{ external: false }, {}],
  [{}, { loggedIn: true }],
])('%j leaves out some of %j, and not the other way round', (narrow, wide) => {
  const [one, other] = [reach(narrow), reach(wide)];
  expect([leavesOut(one, other), leavesOut(other, one), leavesOut(one, one)]).toEqual([true, false, false]);
});

test.each([
  [{ maxDepth: 0 }, { maxDepth: 3 }, 'max-depth', true],
  [{ maxDepth: 3 }, {}, null, false],
  [{ maxUrls: 5 }, { maxUrls: 5000 }, 'max-urls', true],
  [{ maxUrls: 5 }, { maxUrls: 5 }, 'max-urls', false],
  [{ maxUrls: 5, maxDepth: 1 }, { maxUrls: 5 }, 'max-urls', true],
  [{ maxTime: 5 }, {}, 'max-time', true],
  [{ maxTime: 5, maxDepth: 1 }, { maxDepth: 1 }, 'max-depth', false],
])('%j beside %j, stopped by %s, stops sooner: %s', (one, other, stoppedBy, expected) => {
  expect(stopsSooner(reach(one), reach(other), stoppedBy)).toBe(expected);
});

test('starts are compared by path, and a folder has none', () => {
  const [live, staging, news] = ['https://a.test/', 'http://b.test:81', 'https://a.test/news/'].map((url) =>
    reach({ urls: [url] }),
  );
  const folder = reachOf({ settings: { urls: ['https://a.test/repo/'] }, folders: [{}] });
  expect([staging, news, folder].map((one) => startsElsewhere(one, live))).toEqual([false, true, false]);
});

test.each([
  [{ include: ['/a', '/b', '/a'], exclude: ['/c'] }, { include: ['/b', '/a'], exclude: ['/c'] }, true],
  [{ sitemap: false, documents: false, fragments: false, maxUrls: 5, maxTime: 5 }, { external: true }, true],
  [{ include: ['/a'] }, { include: ['/a', '/b'] }, false],
  [{ include: ['/a'] }, { exclude: ['/a'] }, false],
  [{ exclude: ['/a'] }, {}, false],
  [{ maxDepth: 0 }, {}, false],
  [{ external: false }, { sitemap: false }, false],
])('%j and %j have the same bounds: %s', (one, other, expected) => {
  expect([hasSameBounds(reach(one), reach(other)), hasSameBounds(reach(other), reach(one))]).toEqual([
    expected,
    expected,
  ]);
});

test("an earlier release's report was logged in if it skipped an action, and else may have been either", () => {
  const differs = (skipped) =>
    [false, true].map((loggedIn) => differsInLogIn(reachOf({ reasons: { skipped } }), reach({ loggedIn })));
  expect([differs({ 'unsafe-action': 1 }), differs({})]).toEqual([
    [true, false],
    [false, false],
  ]);
});
