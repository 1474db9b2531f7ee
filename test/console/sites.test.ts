import { expect, test } from 'vitest';
import { currentRun, Sites } from '../../shared/console/sites.ts';
import { reachOf } from '../../shared/report/reach.ts';

const [WHOLE, NO_DRAFTS, NO_NEWS] = [{}, { exclude: ['/drafts/*'] }, { exclude: ['/news/*'] }];
const NEITHER = { exclude: ['/drafts/*', '/news/*'] };

/** The place of the current run among these, which are the oldest first. */
async function currentAmong(runs, folders) {
  const url = 'https://docs.test/';
  const crawls = runs.map(({ state = 'done', ...settings }, id) => ({
    id,
    url,
    state,
    counts: { urls: 9, external: 0, skipped: 0, dead: 0, externalDead: 0 },
    reach: reachOf({ settings: { urls: [url], ...settings }, loggedIn: false, folders }),
  }));
  const sites = new Sites({
    send: async () => ({ status: 200, value: { sites: [] } }),
    crawls: async () => crawls.toReversed(),
    schedules: async () => [],
  });
  return currentRun((await sites.all())[0]).id;
}

test.each([
  ['one narrower run', [WHOLE, NO_DRAFTS], 0],
  ['the same twice', [WHOLE, NO_DRAFTS, NO_DRAFTS], 2],
  ['two that leave out different things', [WHOLE, NO_DRAFTS, NO_NEWS], 0],
  ['the same twice, around a whole run', [WHOLE, NO_DRAFTS, WHOLE, NO_DRAFTS], 2],
  ['the same after a cancelled one', [WHOLE, { ...NO_DRAFTS, state: 'cancelled' }, NO_DRAFTS], 0],
  ['a still narrower one after a lasting change', [WHOLE, NO_DRAFTS, NO_DRAFTS, NEITHER], 2],
  ['the lasting change again after that', [WHOLE, NO_DRAFTS, NO_DRAFTS, NEITHER, NO_DRAFTS], 4],
  ['a whole run after a lasting change', [WHOLE, NO_DRAFTS, NO_DRAFTS, WHOLE], 3],
])("a folder's current run after %s", async (_, runs, expected) => {
  expect(await currentAmong(runs, [{}])).toBe(expected);
});

test('a served site is narrowed by its settings, and not by repeating a run', async () => {
  expect(await currentAmong([WHOLE, NO_DRAFTS, NO_DRAFTS])).toBe(0);
});
