import { expect, test } from 'vitest';
import { Sections } from '../../../shared/report/counting/sections.ts';
import { census } from '../../support/census.ts';
import { anchors, range, serve, typed } from '../../support/site.ts';

test('each URL counts in its folder, and each dead link in that of its page', async () => {
  const other = await serve();
  const home = anchors('/news/', '/news/2020/a?from=/x/', '/news/copy', '/files/a.pdf', '/files/gone', '/private/a');
  const news = anchors('/files/gone', `${other.origin}/gone/`);
  const site = await serve({
    '/': home,
    '/news/': news,
    '/news/copy': news,
    '/news/2020/a?from=/x/': 'old',
    '/files/a.pdf': typed('application/pdf', '12345'),
  });
  const { report } = await census(site, { exclude: ['/private/*'] });
  const section = (path, figures) => ({
    ...{
      folder: site.origin + path,
      urls: 1,
      pages: 1,
      distinctPages: 1,
      documents: 0,
      dead: 0,
      deadLinks: 0,
      folded: 0,
    },
    ...figures,
  });
  expect(report.sections).toEqual([
    section('/', { bytes: home.length, deadLinks: 1 }),
    section('/files/', { urls: 2, pages: 0, distinctPages: 0, documents: 1, bytes: 5, dead: 1 }),
    section('/news/', { urls: 2, pages: 2, bytes: 2 * news.length, deadLinks: 2 }),
    section('/news/2020/', { bytes: 3 }),
  ]);
});

test('of very many folders the largest are listed, however late they come, and the rest are folded', () => {
  const paths = [
    ...range(30_000, (index) => `/post-${index}/`),
    ...range(500, (index) => `/uploads/${index}/a`),
    ...range(300, (index) => `/uploads/zebra/${index}`),
    ...range(600, (index) => `/tags/${index % 300}/${index}`),
    `/deep${'/er'.repeat(500)}`,
  ];
  const urls = paths.map((path) => `https://a.example${path}`);
  const sections = new Sections();
  for (const url of urls) sections.measure(url);
  sections.choose();
  for (const url of urls) sections.addRow({ url, internal: true, outcome: 'ok', kind: 'html', bytes: 1 });

  const list = sections.list();
  const at = (path) => list.find(({ folder }) => folder === `https://a.example${path}`);
  expect(list.length).toBe(201);
  expect(list.reduce((sum, { pages }) => sum + pages, 0)).toBe(urls.length);
  expect(at('/uploads/zebra/')).toMatchObject({ pages: 300, folded: 0 });
  expect(at('/uploads/')).toMatchObject({ pages: 500, folded: 500 });
  expect([at('/').folded, at('/tags/').folded]).toEqual([30_001, 2 * (300 - 197)]);
});
