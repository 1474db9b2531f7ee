import { expect, test } from 'vitest';
import { formatSummary } from '../../../cli/summary.ts';
import { DistinctPages } from '../../../shared/report/joining/distinct-pages.ts';
import { census } from '../../support/census.ts';
import { anchors, movedTo, range, serve, typed } from '../../support/site.ts';

const NOINDEX = '<meta name=robots content=noindex>';
const canonical = (href) => `<link rel=canonical href="${href}">`;
const sameAs = ({ urls }) => Object.fromEntries(urls.flatMap((row) => (row.sameAs ? [[row.url, row.sameAs]] : [])));
const linkedFromHome = (pages) => serve({ '/': anchors(...Object.keys(pages)), ...pages });

test('views, copies and noindex pages count in the totals, and not among the distinct pages', async () => {
  const site = await linkedFromHome({
    '/a': '<p>a net',
    '/a?print': `${canonical('/a?utm=1')}<p>a net, printed`,
    '/a?token': '<p data-token=123>a net<!-- 0.2 s -->',
    '/a?history': `${NOINDEX}old net`,
    '/a?raw': typed('text/html', 'raw net', { 'x-robots-tag': 'noindex' }),
    '/a?amp': typed('text/html', 'fast net', { link: '</moved>; rel=canonical' }),
    '/moved': movedTo('/a'),
    '/photo1': '<img src=1.png>Photo',
    '/photo2': '<img src=2.png>Photo',
  });
  const run = await census(site, { words: ['net'], dropParams: ['utm'] });
  const { kinds, words, distinct } = run.report;
  expect([kinds.html, words, distinct]).toEqual([9, { net: 6 }, { pages: 4, words: { net: 1 } }]);
  expect(sameAs(run)).toEqual({ '/a?print': '/a', '/a?token': '/a', '/a?amp': '/a' });
  expect(run.urls.flatMap((row) => (row.noindex ? row.url : []))).toEqual(['/a?history', '/a?raw']);
  expect(formatSummary(run.report, '.')).toMatch(
    /9 {2}HTML pages \(.+\), 4 of them distinct\n.*"net", 1 on distinct pages\n/s,
  );
});

test('a canonical link to anything but a live page of the site changes nothing', async () => {
  const other = await serve({ '/': 'elsewhere' });
  const site = await linkedFromHome({
    '/own': `${canonical('/own')}own`,
    '/back': `${canonical('/to-back')}back`,
    '/to-back': movedTo('/back'),
    '/dead': `${canonical('/gone')}dead`,
    '/loop': `${canonical('/round')}loop`,
    '/round': movedTo('/round'),
    '/file': `${canonical('/file.zip')}file`,
    '/file.zip': typed('application/zip'),
    '/staging': `${canonical(`${other.origin}/`)}staging`,
  });
  const run = await census(site, { words: ['own'] });
  expect([run.report.distinct.pages, run.report.kinds.html, sameAs(run)]).toEqual([7, 7, {}]);
  expect(formatSummary(run.report, '.')).not.toContain('distinct');
});

test.each([false, true])('chains, cycles and copies end alike whichever page answers first: %s', async (isReversed) => {
  const pages = {
    '/copy': `${canonical('/named')}same`,
    '/named': `${canonical('/named')}same`,
    '/chain1': `${canonical('/chain2')}one`,
    '/chain2': `${canonical('/chain3')}two`,
    '/twin': 'three',
    '/chain3': 'three',
    '/tail': `${canonical('/cycle2')}tail`,
    '/cycle1': `${canonical('/cycle2')}left`,
    '/cycle2': `${canonical('/cycle1')}right`,
    '/hidden': `${NOINDEX}shown`,
    '/shown': 'shown',
    '/first': 'plain',
    '/second': 'plain',
  };
  const delayed = Object.entries(pages).map(([path, html], index, all) => [
    path,
    () => new Promise((resolve) => setTimeout(resolve, 5 * (isReversed ? all.length - index : index), html)),
  ]);
  const run = await census(await linkedFromHome(Object.fromEntries(delayed)), { concurrency: 16 });
  expect(sameAs(run)).toEqual({
    '/copy': '/named',
    '/chain1': '/chain3',
    '/chain2': '/chain3',
    '/twin': '/chain3',
    '/tail': '/cycle1',
    '/cycle2': '/cycle1',
    '/hidden': '/shown',
    '/second': '/first',
  });
  expect(run.report.distinct.pages).toBe(6);
});

test('a cycle of 200,000 canonical links keeps one page', () => {
  const pages = range(200_000, (page) => page);
  const distinct = new DistinctPages();
  for (const page of pages) distinct.read(page, { contentHash: String(page) }, (page + 1) % pages.length);
  for (const page of pages) distinct.followCanonical(page, () => true);
  for (const page of pages) distinct.offer(page);
  expect(pages.filter((page) => distinct.sameAs(page) !== 0)).toEqual([0]);
});
