import { describe, expect, test } from 'vitest';
import { census } from '../../support/census.ts';
import { anchors, answer, movedTo, serve } from '../../support/site.ts';

const changesOf = (run) => run.rows('changes.jsonl').map(({ change, url }) => `${change} ${url}`);
const moved = ({ report: { changes } }) =>
  Object.entries({ ...changes.counts, ...changes.kinds, ...changes.words }).filter(([, change]) => change !== 0);
const pagesInTrend = ({ report }) => report.trend.map(({ pages }) => pages);

describe('a baseline of another reach', () => {
  const university = () =>
    serve({
      '/': anchors('/law/', '/arts/'),
      '/law/': anchors('/law/a'),
      '/law/a': 'net',
      '/arts/': anchors('/arts/a', '/arts/gone'),
      '/arts/a': 'net casino',
    });
  const words = ['net', 'casino'];
  const spotCheck = (site, options) => census(site, { words, include: ['/law/*'] }, { path: '/law/', ...options });

  test('that saw more is compared where this run looked', async () => {
    const site = await university();
    const { folder: baseline } = await census(site, { words });
    const same = await spotCheck(site, { baseline });
    expect([changesOf(same), moved(same), pagesInTrend(same)]).toEqual([[], [], [2, 2]]);
    expect(changesOf(await census(site, { words }, { baseline: same.folder }))).toEqual([]);

    site.pages['/law/a'] = answer(404);
    const broken = await spotCheck(site, { baseline });
    expect([changesOf(broken), pagesInTrend(broken)]).toEqual([['newlyDead /law/a'], [2, 1]]);
  });

  test('that saw less makes no change of the rest, and vouches for none of its problems', async () => {
    const site = await university();
    const whole = await census(site, { words, failOn: 'new' }, { baseline: (await spotCheck(site, {})).folder });
    expect([changesOf(whole), moved(whole), pagesInTrend(whole)]).toEqual([[], [], [2, 2]]);
    expect([whole.report.changes.newWords, whole.report.gate.failed]).toEqual([undefined, 1]);
    expect(pagesInTrend(await census(site, { words }, { baseline: whole.folder }))).toEqual([5, 5]);
  });
});

describe('a baseline of another address', () => {
  const pages = (more = '') => ({ '/': anchors('/a#nowhere', '/gone') + more, '/a': 'a page' });
  const failOn = 'new,dead,fragment';

  test('is compared by path', async () => {
    const { folder: baseline } = await census(await serve(pages()));
    const staging = await census(await serve(pages(anchors('/typo'))), { failOn }, { baseline });
    expect([changesOf(staging), staging.report.gate.failed]).toEqual([
      ['newlyDead /typo', 'edited /', 'added /typo'],
      1,
    ]);
  });

  test('is taken where its start URL ended', async () => {
    const live = await serve(pages());
    const { folder: baseline } = await census(await serve({ '/': movedTo(`${live.origin}/`) }));
    expect((await census(await serve(pages()), { failOn }, { baseline })).report.gate.failed).toBe(0);
  });

  test('knows the absolute links that a copy keeps to the original', async () => {
    const live = await serve();
    Object.assign(live.pages, pages(anchors(`${live.origin}/gone`, `${live.origin}/old`)));
    const { folder: baseline } = await census(live);
    const { changes, gate } = (await census(await serve(live.pages), { failOn }, { baseline })).report;
    expect([changes.newlyDead, changes.fixed, gate.failed]).toEqual([0, 0, 0]);
  });

  test('lends none of its stored pages', async () => {
    const tagged = (text) => ({
      '/': anchors('/a'),
      '/a': ({ headers }) =>
        answer(headers['if-none-match'] ? 304 : 200, { etag: '"1"', 'content-type': 'text/html' }, text),
    });
    const { folder: baseline } = await census(await serve(tagged('a page')));
    expect((await census(await serve(tagged(anchors('/gone'))), {}, { baseline })).dead).toEqual(['/gone']);
  });
});
