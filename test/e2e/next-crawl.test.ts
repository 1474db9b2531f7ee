import { describe, expect, test } from 'vitest';
import { pagesPrefix, reportPrefix } from '../../shared/service/store-layout.ts';
import { findStoredPage } from '../../shared/stored/pages.ts';
import { anchors, range } from '../support/site.ts';
import { tagged } from '../support/validating.ts';
import { cloudOfStack } from './inside-stack.ts';
import { ownSchedule } from './scheduling.ts';
import { deployed, ended, serveSite, start } from './stack.ts';

describe.skipIf(!deployed)('the next crawl on a stack', () => {
  test("downloads only what changed, and is whole once its baseline's pages have expired", async () => {
    // Plan fetches `/list` itself, and workers fetch the rest.
    const paths = range(50, (n) => `/${n}`);
    const pages = Object.fromEntries(paths.map((path) => [path, tagged(`net ${path}`)]));
    const site = await serveSite({ '/': anchors('/list'), '/list': tagged(anchors(...paths)), ...pages });
    const settings = { words: ['net'] };
    const schedule = ownSchedule();
    await schedule.put({ urls: [site.origin], ...settings });
    const runAt = (minute) => {
      site.log.length = 0;
      return schedule.run(minute);
    };
    // The pages that are tested, and the start page, are downloaded although they are unchanged.
    const figures = ({ summary }) => [summary.unchanged, summary.words.net, summary.kinds.html];
    const askedInFull = () => site.log.filter(({ path, headers }) => path in pages && !headers['if-none-match']).length;
    const { store } = await cloudOfStack();
    const expire = async ({ id }, ending = '') =>
      store.remove((await store.list(pagesPrefix(id))).filter((key) => key.endsWith(ending)));

    const first = await runAt(0);
    site.pages['/7'] = tagged('net net');
    const second = await runAt(1);
    expect([figures(first), figures(second)]).toEqual([
      [undefined, 50, 52],
      [expect.closeTo(48, -1), 51, 52],
    ]);
    expect(askedInFull()).toBeLessThanOrEqual(3);

    await expire(first);
    const page = await findStoredPage({ store, prefix: reportPrefix(second.id) }, `${site.origin}/3`);
    expect(String(page.body)).toBe('net /3');
    const named = await ended(await start(site, { ...settings, baseline: second.id }));
    const fresh = await ended(await start(site, { ...settings, baseline: second.id, fresh: true }));
    expect([figures(named), figures(fresh)]).toEqual([
      [expect.closeTo(48, -1), 51, 52],
      [undefined, 51, 52],
    ]);

    // The index is written last, so it expires last.
    await expire(second, '.warc.gz');
    const third = await runAt(2);
    expect([third.baseline, figures(third), askedInFull()]).toEqual([second.id, [0, 51, 52], 50]);
  });
});
