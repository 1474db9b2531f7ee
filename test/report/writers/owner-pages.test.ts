import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPORT_FILE_NAME } from '../../../shared/format/report-format.ts';
import { ownerFiles } from '../../../shared/report/writers/owner-pages.ts';
import { census } from '../../support/census.ts';
import { anchors, movedTo, range, serve } from '../../support/site.ts';

const page = (title, ...links) => `<title>${title}</title>${title} ${anchors('/footer-gone', ...links)}`;
const NEWS = range(3, (index) => `/news/${index}`);
const PAGES = {
  '/': page('Home', '/law/', '/law/library/', ...NEWS, '/lost-prospectus', '/lost-twice', '/moved'),
  '/law/': page('Faculty of Law', '/lost-syllabus', '/lost-twice', '/lost-known', '/moved'),
  '/law/library/': page('Reading room'),
  ...Object.fromEntries(NEWS.map((path) => [path, page(path, ...(path === NEWS[0] ? ['/lost-story'] : []))])),
  '/moved': movedTo('/news/1'),
};
const OWNERS = { web: ['/'], law: ['/law/*'], library: ['/law/library/*'] };

test("each page has its owner's share alone, and the template goes to the home page's owner", async () => {
  const settings = { owners: OWNERS, accept: ['/lost-known'] };
  const { problems, rows, report, text } = await census(await serve(PAGES), settings);
  expect([...new Set(problems.map(({ url, owner }) => `${url} ${owner}`))].sort()).toEqual([
    '/footer-gone web',
    '/lost-known law',
    '/lost-prospectus web',
    '/lost-story undefined',
    '/lost-syllabus law',
    '/lost-twice law',
    '/lost-twice web',
  ]);
  expect(rows('advice.jsonl').map(({ url, owner }) => `${url} ${owner}`)).toEqual(['/moved web', '/moved law']);
  expect(text('problems.csv')).toMatch(/^\ufefftype,.*,owner\r\n(.*\r\n)*.*lost-syllabus.*,law\r\n/);
  expect(text('advice.csv')).toMatch(/,owner\r\n.*,web\r\n.*,law\r\n$/);
  expect(report.owners).toEqual([
    { name: 'web', file: 'owners/web.html', problems: 3, advice: 1 },
    { name: 'law', file: 'owners/law.html', problems: 2, advice: 1 },
    { name: 'library', file: 'owners/library.html', problems: 0, advice: 0 },
    { name: null, file: null, problems: 1, advice: 0 },
  ]);
  const named = (owner) => [
    ...new Set(text(`owners/${owner}.html`).match(/lost-\w+|footer-gone|\/law\/|Faculty|library|\/news\/[02]/g)),
  ];
  expect(named('web').sort()).toEqual(['footer-gone', 'lost-prospectus', 'lost-twice']);
  expect(named('law').sort()).toEqual(['/law/', 'Faculty', 'lost-known', 'lost-syllabus', 'lost-twice']);
  expect(named('library')).toEqual(['library']);
  expect(text('owners/library.html')).toContain('<title>No dead links · library');
});

test('an owner whose pages were not seen gets no clean bill, and a pattern that matches nothing is named', async () => {
  const cut = await census(await serve(PAGES), { owners: OWNERS, maxUrls: 1 });
  const { text, report } = await census(await serve(PAGES), { owners: { law: ['law/*'] } });
  for (const page of [cut.text('owners/law.html'), text('owners/law.html')])
    expect(page).toContain('<title>No dead links in the part that was checked');
  expect(report.notes).toContain("'law/*' of law matched nothing. A pattern starts with /, * or http.");
});

test("the next report replaces the owners' pages, and takes no other file for one", async () => {
  const site = await serve(PAGES);
  const { folder: out } = await census(site, { owners: { ...OWNERS, 'Zoë / 网': [] } });
  writeFileSync(join(out, 'report.json'), '{"damaged');
  await census(site, { owners: { 'Zoë / 网': ['/*'] } }, { out });
  expect(readdirSync(join(out, 'owners'))).toEqual(['Zoë _ 网.html']);
  await census(site, {}, { out });
  expect([existsSync(join(out, 'owners')), existsSync(join(out, 'unfinished'))]).toEqual([false, false]);
  await census(site, { owners: OWNERS }, { out });
  writeFileSync(join(out, 'owners', 'notes.html'), 'mine');
  await expect(census(site, {}, { out })).rejects.toThrow('holds owners/notes.html');
});

test('a name gives a file that is safe on Windows too, and no two give the same', () => {
  const files = {
    'a/b': 'a_b-2',
    a_b: 'a_b',
    'A:B': 'A_B-3',
    '../../x': '_._.._x',
    'C:\\x': 'C__x',
    con: '_con',
    'LPT1.old': '_LPT1.old',
    Conny: 'Conny',
    'x\u202egpj': 'x_gpj',
    'Law School': 'Law School',
    ['😀'.repeat(50)]: '😀'.repeat(45),
  };
  const found = ownerFiles(Object.keys(files));
  expect(found).toEqual(Object.values(files).map((stem) => `owners/${stem}.html`));
  expect(found.filter((file) => !REPORT_FILE_NAME.test(file))).toEqual([]);
  expect(['owners/../x.html', 'owners/..\\x.html'].filter((file) => REPORT_FILE_NAME.test(file))).toEqual([]);
});

test("an owner's new links are counted past those that the page shows", async () => {
  // Among 100 owners, each is shown 500.
  const owners = { ...Object.fromEntries(range(99, (index) => [`team ${index}`, [`/${index}/*`]])), web: ['/*'] };
  const site = await serve({ '/': anchors('/known') });
  const { folder } = await census(site);
  const fresh = range(510, (index) => `/gone${index}`);
  site.pages['/'] = anchors('/known', '/accepted', ...fresh, fresh[0]);
  const { text } = await census(site, { owners, accept: ['/accepted'] }, { baseline: folder });
  expect(text('owners/web.html').match(/\d+ links are new since/g)).toEqual(['510 links are new since']);
});
