import axe from 'axe-core';
import { expect, test } from 'vitest';
import { NO_CHROMIUM } from '../../../../bench/chromium.ts';
import { findBrowser } from '../../../../shared/render/find-browser.ts';
import { census } from '../../../support/census.ts';
import { anchors, answer, movedTo, range, serve } from '../../../support/site.ts';
import { describeInChromium, open, openReport, openSite, PAGES, withFooter } from './open-report.ts';

test.runIf(process.env.CI)('CI has a browser', () => {
  expect(findBrowser(), NO_CHROMIUM).toBeDefined();
});

describeInChromium('searching, sorting and printing report.html', () => {
  test('the search reaches rows not yet shown, link text, and URLs as shown or as encoded', async () => {
    const { texts, search, dead } = await openReport();
    await search('OLD/29');
    expect(await dead()).toEqual(['/old/29']);
    await search('handbook');
    expect(await texts('#dead .place')).toEqual(['on /staff line 2 the handbook']);
    expect(await texts('h2')).toEqual(['Dead links 1', 'Pages to edit 1']);
    for (const query of ['网络', encodeURI('网络')]) {
      await search(query);
      expect(await dead()).toEqual(['/网络']);
    }
    await search('nowhere');
    expect(await texts('#found')).toEqual(['No matches for “nowhere”.']);
  });

  test('filters narrow a list, and headings sort it', async () => {
    const { page, texts, dead } = await openReport();
    await page.locator('#dead').getByLabel('Fix').selectOption('Likely fix');
    expect(await dead()).toEqual(['/Guide.pdf']);
    expect(await texts('#dead .fix .url')).toEqual(['/guide.pdf']);

    const urls = page.locator('#urls');
    await urls.getByLabel('Outcome').selectOption('OK');
    await urls.getByRole('button', { name: 'URL' }).click();
    expect(await texts('#urls td .url')).toEqual(['/', '/about', '/guide.pdf', '/staff']);
    await urls.getByRole('button', { name: 'Size' }).click();
    expect(await texts('#urls td .url')).toEqual(['/guide.pdf', '/', '/about', '/staff']);
    await urls.getByRole('button', { name: 'Size' }).click();
    expect(await texts('#urls td .url')).toEqual(['/staff', '/about', '/', '/guide.pdf']);
    expect(await texts('#urls [aria-sort=ascending]')).toEqual(['Size']);
  });

  test('the keyboard searches, clears the search and turns a dark page light', async () => {
    const { page, dead } = await openReport({ colorScheme: 'dark' });
    const red = () => page.evaluate('Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))');
    await page.keyboard.type('/old/17');
    await page.locator('#found', { hasText: '“old/17”' }).waitFor();
    expect(await dead()).toEqual(['/old/17']);
    await page.keyboard.press('Escape');
    expect(await dead()).toHaveLength(10);

    expect(await red()).toBeLessThan(50);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await red()).toBeGreaterThan(200);
  });

  test('it fits a small phone', async () => {
    const { page } = await openReport({ viewport: { width: 320, height: 640 } });
    await page.evaluate('for (const fold of document.querySelectorAll("details")) fold.open = true');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
  });

  test('with scripts off it shows the first rows, and no controls that would do nothing', async () => {
    const { texts, dead } = await openReport({ javaScriptEnabled: false });
    expect(await dead()).toHaveLength(10);
    expect(await texts('input, select, .more')).toEqual([]);
  });

  test('a link on 200 pages has every place, for the search and for the keyboard', async () => {
    const { page, texts, search } = await openSite(withFooter(anchors('/gone')));
    await page.locator('#dead summary').press('Enter');
    await page.getByRole('button', { name: 'Show 189 more' }).press('Enter');
    expect(new Set(await texts('#dead :is(.place, .places) .url')).size).toBe(200);
    expect(await texts(':focus')).toEqual([(await texts('#dead .places li'))[10]]);
    await search('/page/100.html');
    expect(await texts('#dead .place')).toEqual(['In the template, such as on /page/100.html line 1 go']);
    expect(await texts('#pages .target')).toEqual([]);
  });

  test("a search for part of the host's name finds the rows that show it, and a pasted URL its row", async () => {
    const site = await serve({ '/': anchors('/room-127', '/other', '/http-guide') });
    const { texts, search, dead } = await open(await census(site));
    for (const [query, rows] of [
      ['127', ['/room-127']],
      ['http', ['/http-guide']],
      [`${site.origin}/other`, ['/other']],
      [`${new URL(site.origin).host}/room`, ['/room-127']],
    ]) {
      await search(query);
      expect([await dead(), await texts('#urls td .url')]).toEqual([rows, rows]);
    }
  });

  test('the search finds an accented letter, whether it is written as one character or as two', async () => {
    const { search, dead } = await openSite({ '/': anchors('/cafe%CC%81', '/th%C3%A9') });
    await search('caf\u00e9');
    expect(await dead()).toEqual(['/cafe\u0301']);
    await search('the\u0301');
    expect(await dead()).toEqual(['/th\u00e9']);
  });

  test('print has every problem with every place, and leaves the screen as it was', async () => {
    const holders = range(15, (index) => `/holder/${index}`);
    const { page, dead } = await openSite({
      '/': anchors(...holders, ...range(120, (index) => `/gone/${index}`)),
      ...Object.fromEntries(holders.map((path) => [path, `${path} ${anchors('/footer')}`])),
    });
    await page.evaluate(
      `addEventListener('beforeprint', () => { window.printed = document.querySelector('#dead').innerText; })`,
    );
    await page.pdf();
    const printed = await page.evaluate('window.printed');
    expect(printed.match(/404 Not found/g)).toHaveLength(121);
    expect(printed.match(/ line \d+/g)).toHaveLength(135);
    expect(await dead()).toHaveLength(10);
  });

  test('axe-core finds no fault, light and wide or dark and narrow', async () => {
    const site = await serve({ ...PAGES, '/old/0': movedTo('/gone'), '/old/1': answer(401) });
    const { folder } = await census(site, { maxUrls: 5 });
    const crawled = await census(site, { words: ['net'], accept: [{ url: '/old/2' }] }, { baseline: folder });
    for (const options of [{}, { colorScheme: 'dark', viewport: { width: 360, height: 700 } }]) {
      const { page } = await open(crawled, options);
      await page.evaluate('for (const fold of document.querySelectorAll("details")) fold.open = true');
      const { violations } = await page.evaluate(`${axe.source}; axe.run({ resultTypes: ['violations'] })`);
      expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
    }
  });
});
