import { expect, test } from 'vitest';
import { leavesOut, reachOf } from '../../shared/report/reach.ts';

const reach = ({ loggedIn = false, ...settings }) => reachOf({ settings, loggedIn });

test.each([
  [{ exclude: ['/a'] }, {}],
  [{ exclude: ['/a', '/b'] }, { exclude: '/b' }],
  [{ include: ['/a'] }, {}],
  [{ include: ['/a'] }, { include: ['/b', '/a'] }],
  [{ maxDepth: 0 }, { maxDepth: 3 }],
  [{ maxDepth: 3 }, {}],
  [{ external: false }, {}],
  [{}, { loggedIn: true }],
])('%j leaves out some of %j, and not the other way round', (narrow, wide) => {
  const [one, other] = [reach(narrow), reach(wide)];
  expect([leavesOut(one, other), leavesOut(other, one), leavesOut(one, one)]).toEqual([true, false, false]);
});
