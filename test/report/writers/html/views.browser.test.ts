import axe from 'axe-core';
import { expect, test } from 'vitest';
import { readPdf } from '../../../../shared/read/pdf/read-pdf.ts';
import { census } from '../../../support/census.ts';
import { anchors, movedTo, range, serve } from '../../../support/site.ts';
import { describeInChromium, open, openSite } from './open-report.ts';

const titled = (title, ...links) => `<title>${title}</title>${title} ${anchors(...links)}`;

/** `/shared` is dead in two sections, and the pages without a title draw advice. */
const FACULTIES = {
  '/': titled('Home', '/hr', '/hr/pay', '/hrx/', '/law/', '/law/old', '/matrix/hr/', '/lost-at-home', '/shared'),
  '/hr': titled('People', '/shared', '/law/#nowhere', '/hr/rules.html'),
  '/hr/pay': `pay ${anchors('/lost-pay', '/moved')}`,
  '/hrx/': titled('Other', '/lost-other', 'http://other.invalid/hr/x'),
  '/law/': titled('Law', '/shared', '/lost-law', '/moved'),
  '/law/old': 'old',
  '/matrix/hr/': titled('Matrix', '/matrix/hr/rules.html'),
  '/hr/rules.html': titled('Rules'),
  '/moved': movedTo('/law/'),
};
const openFaculties = (settings) => openSite(FACULTIES, { external: false, ...settings });

/** The text that the page has while it is printed, and the text that is on the sheets. */
async function print(page) {
  await page.emulateMedia({ media: 'print' });
  await page.evaluate(`addEventListener('beforeprint', () => { window.printed = document.body.innerText; })`);
  const sheets = await readPdf(await page.pdf(), { url: 'http://site.test/' });
  await page.emulateMedia({ media: 'screen' });
  return { text: await page.evaluate('window.printed'), onSheets: sheets.text };
}

describeInChromium("report.html's views", () => {
  test('a section narrows problems and advice alike, and has its page without the slash', async () => {
    const { page, texts, dead } = await openFaculties();
    await page.getByLabel('Section', { exact: true }).selectOption('/hr/');
    expect(await texts('#found')).toEqual(['Only the problems and advice in /hr/.']);
    expect(await texts('h2')).toEqual(['Dead links 2', 'Broken fragments 1', 'Advice 2', 'Pages to edit 2']);
    expect(await dead()).toEqual(['/shared', '/lost-pay']);
    expect(await texts('#dead :is(.place, .places) .url')).toEqual(['/hr', '/hr/pay']);
    expect(await texts('#advice .target .url')).toEqual(expect.arrayContaining(['/hr/pay', '/moved']));
    await page.getByRole('link', { name: 'Show all' }).click();
    expect(await texts('#dead h2')).toEqual(['Dead links 6']);
    await page.getByRole('link', { name: '2 to edit in /hr/', exact: true }).click();
    expect(await texts('#pages .target')).toEqual(['/hr', '/hr/pay']);
  });

  test('each of 250 sections can be chosen', async () => {
    const folders = range(250, (index) => `/s${index}/`);
    const pages = Object.fromEntries(folders.map((folder) => [folder, titled(folder, `/gone${folder.slice(2, -1)}`)]));
    const { page, dead } = await openSite({ '/': anchors(...folders), ...pages });
    expect((await page.locator('.scope option').allTextContents()).slice(1)).toEqual(folders.sort());
    await page.getByLabel('Section', { exact: true }).selectOption('/s99/');
    expect(await dead()).toEqual(['/gone99']);
  });

  test('the view is kept by a reload, the way back, a link within the page and the address alone', async () => {
    const { page, texts, search, dead } = await openFaculties();
    await page.getByLabel('Section', { exact: true }).selectOption('/hr/');
    await search('lo');
    await search('lost');
    await page.getByRole('link', { name: /^Pages to edit/ }).click();
    await page.reload();
    expect([await dead(), await page.getByRole('searchbox').inputValue()]).toEqual([['/lost-pay'], 'lost']);
    await page.goBack();
    await page.goBack();
    await expect.poll(dead).toEqual(['/shared', '/lost-pay']);
    await page.goBack();
    await expect.poll(dead).toHaveLength(6);

    await page.locator('#urls').getByLabel('Outcome').selectOption('Dead');
    await page.locator('#urls').getByRole('button', { name: 'URL' }).click();
    const [address, rows] = [page.url(), await texts('#urls td .url')];
    await page.goto('about:blank');
    await page.goto(address);
    expect([rows[0], rows.length, await texts('#urls td .url')]).toEqual(['/lost-at-home', 6, rows]);
  });

  test("a pasted URL gives that page's or that folder's rows, and no other's", async () => {
    const { report, texts, search } = await openFaculties();
    const site = report.startUrls[0].slice(0, -1);
    for (const [query, pages] of [
      [`${site}/hr/`, ['/hr', '/hr/pay']],
      ['/hr', ['/hr', '/hr/pay']],
      [`${site}/hr/pay#top`, ['/hr/pay']],
      [`${site}/`, ['/']],
      [site.replace('http://', ''), ['/']],
      [`${site}/h`, []],
      ['http://other.invalid/hr/', []],
      ['/matr', ['/matrix/hr/']],
    ]) {
      await search(query);
      expect([query, await texts('#pages .target')]).toEqual([query, pages]);
    }
    await search('/matrix/');
    expect(await texts('#dead .fix .url')).toEqual(['/hr/rules.html']);
    await search(`${site}/hr/`);
    expect(await texts('#dead :is(.place, .places) .url')).toEqual(['/hr', '/hr/pay']);
    expect(await texts('#skipped .url')).toEqual([]);
  });

  test('paper gets what is shown, under a line that says so, with headings on each sheet', async () => {
    const gone = range(40, (index) => `/gone/${index}`);
    const holders = range(12, (index) => `/holder/${index}`);
    const { page, search, texts } = await openSite({
      '/': titled('Home', '/a/', '/Guide', '/guide', ...holders, ...range(14, (index) => `/plain/${index}`)),
      '/a/': anchors(...gone),
      '/guide': titled('Guide'),
      ...Object.fromEntries(holders.map((path) => [path, titled(path, ...gone)])),
      ...Object.fromEntries(range(14, (index) => [`/plain/${index}`, titled(`Plain ${index}`)])),
    });
    await page.locator('#dead').getByLabel('Fix').selectOption('Likely fix');
    const filtered = await print(page);
    expect(filtered.text).toMatch(/^127\.0\.0\.1:\d+ .* UTC\s+Dead links, only Fix: Likely fix\./);
    expect(filtered.text).toMatch(/Missing title.*\/a\/\s/s);
    expect(await texts('#advice td')).toEqual([]);

    await page.goBack();
    await search('/a/');
    const { text, onSheets } = await print(page);
    expect(text).toMatch(/UTC\s+\d+ matches for “\/a\/”\./);
    expect([text.match(/^on \/a\/ line/gm).length, text.includes('/holder/')]).toEqual([40, false]);
    // The 40 rows fill more than two sheets.
    expect(onSheets.match(/Link\s+Problem\s+Pages/g).length).toBeGreaterThan(2);
  });

  test('a fragment that breaks and a dead link that spreads are changes, and so is their repair', async () => {
    const site = await serve({
      '/': titled('Home', '/a#part', '/b', '/c'),
      '/a': `<p id="part">${titled('A', '/gone')}`,
      '/b': titled('B'),
      '/c': titled('C'),
    });
    const first = await census(site);
    Object.assign(site.pages, { '/a': titled('A', '/gone'), '/b': titled('B', '/gone') });
    const second = await census(site, {}, { baseline: first.folder });
    const { page, texts } = await open(second);
    expect((await texts('.since .badge')).slice(0, 2)).toEqual(['1 newly broken', '1 dead on more pages']);
    const { text } = await print(page);
    expect(text).toMatch(
      /Newly broken.*\/a#part.*Dead on more pages.*\/gone New\s+on \/b line 1 go\s+404.*Dead links/s,
    );

    site.pages['/'] = titled('Home', '/a', '/b', '/c');
    const third = await open(await census(site, {}, { baseline: second.folder }));
    expect(await third.texts('.since .badge')).toContain('1 fewer broken fragment');
  });

  test('a Persian URL is letters, a long folder name fits, and stacked accents stay in their line', async () => {
    const [persian, long, stacked] = ['/کتاب\u200cها', `/${'w'.repeat(180)}/`, `a${'\u0301\u0302'.repeat(60)}`];
    const pages = {
      '/': `<title>${stacked}</title>${anchors(persian, long, '/pay\u200cpal')}<a href="/${stacked}">${stacked}</a>`,
      [long]: anchors('/gone'),
    };
    const { page, dead, search } = await openSite(pages, { owners: { ['W'.repeat(100)]: ['/*'] } });
    expect(await dead()).toEqual(expect.arrayContaining([persian, '/pay%E2%80%8Cpal']));
    expect(await page.locator('main').innerText()).not.toMatch(/\p{M}{4}/u);
    for (const section of ['', long]) {
      await page.getByLabel('Section', { exact: true }).selectOption(section);
      await page.evaluate('for (const fold of document.querySelectorAll("details")) fold.open = true');
      for (const width of [320, 700, 1280]) {
        await page.setViewportSize({ width, height: 700 });
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      }
    }
    await page.getByRole('link', { name: 'Show all' }).click();
    await search('کتابها');
    expect(await dead()).toEqual([persian]);
  });

  test('the owners lead to their own pages and filter the report, and axe-core finds no fault in either', async () => {
    const { page, texts, dead, allow } = await openFaculties({ owners: { '<i>Law & Co': '/law/*', hr: '/hr/*' } });
    const faults = async () =>
      (await page.evaluate(`${axe.source}; axe.run({ resultTypes: ['violations'] })`)).violations.map(({ id }) => id);
    await page.getByRole('link', { name: '4 problems of no owner' }).click();
    expect(await texts('#pages .target')).toEqual(['/', '/hrx/', '/matrix/hr/']);
    await page.goBack();
    allow(/owners\/_i_Law%20&%20Co\.html$/);
    await page.getByRole('link', { name: '<i>Law & Co', exact: true }).click();
    await page.locator('.run b', { hasText: 'For <i>Law & Co' }).waitFor();
    expect([await texts('h1'), await dead(), await faults()]).toEqual([['2 dead links'], ['/shared', '/lost-law'], []]);
    await page.goBack();
    await page.getByLabel('Owner', { exact: true }).selectOption('hr');
    expect([await dead(), await faults()]).toEqual([['/shared', '/lost-pay'], []]);
  });
});
