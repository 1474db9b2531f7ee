import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium, NO_CHROMIUM } from '../../../../bench/chromium.ts';
import { formatSummary } from '../../../../cli/summary.ts';
import { findBrowser } from '../../../../shared/render/find-browser.ts';
import { census } from '../../../support/census.ts';
import { asPdf, lockedPdf, pdf, uri } from '../../../support/documents.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../../../support/site.ts';

const MARKUP = '</script><img src=x onerror=boom()>';
const ESCAPED = MARKUP.replaceAll('<', '&lt;');
const MANY = range(30, (index) => `/old/${index}`);

const PAGES = {
  '/': `<title>Home</title><p>net net</p>${anchors('/about', '/staff', '/moved', '/guide.pdf', '/Guide.pdf', '/gone', ...MANY)}`,
  '/about': `<title>${ESCAPED}</title><p>net</p>${anchors('/gone', '/staff#nobody', '/网络')}
    <a href="/zz?&quot;'>${ESCAPED}">${ESCAPED}</a> <a href="http://${ESCAPED}">malformed</a>`,
  '/staff': '<title>Staff</title>\n<a href="/gone">the handbook</a>',
  '/moved': movedTo('/staff'),
  '/guide.pdf': typed('application/pdf', 'x'.repeat(5000)),
};

/** A site whose 200 pages all hold `footer`. */
const withFooter = (footer) => ({
  '/': anchors(...range(200, (index) => `/page/${index}.html`)),
  ...Object.fromEntries(range(200, (index) => [`/page/${index}.html`, `<title>No. ${index}</title>${footer}`])),
});

const chromium = findBrowser();
if (!chromium) console.warn(`The browser tests of report.html were skipped: ${NO_CHROMIUM}.`);

test.runIf(process.env.CI)('CI has a browser', () => {
  expect(chromium, NO_CHROMIUM).toBeDefined();
});

describe.skipIf(!chromium)('report.html in Chromium', () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium(chromium);
  });
  afterAll(() => browser.close());

  const openReport = async (options = {}) => open(await census(await serve(PAGES), { words: ['net'] }), options);
  const openSite = async (pages, settings = {}) => open(await census(await serve(pages), settings));

  /** The test fails if the page complains or asks for anything. */
  async function open({ folder, report }, options = {}) {
    const address = pathToFileURL(join(folder, 'report.html')).href;
    const page = await browser.newPage(options);
    const noise = [];
    page.on('console', (message) => noise.push(message.text()));
    page.on('pageerror', (error) => noise.push(error.message));
    page.on('request', (request) => request.url() !== address && noise.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(noise).toEqual([]);
    });
    await page.goto(address);

    const texts = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
    async function search(query) {
      await page.getByRole('searchbox').fill(query);
      await page.locator('#found', { hasText: `“${query}”` }).waitFor();
    }
    return { page, report, texts, search, dead: () => texts('#dead .target .url') };
  }

  test('it leads with the verdict and the most linked dead URL, and shows the rest on request', async () => {
    const { page, texts, dead } = await openReport();
    expect(await texts('h1')).toEqual(['34 dead links Not seen: Document damaged (1 URL)']);
    expect((await dead())[0]).toBe('/gone');
    expect(await dead()).toHaveLength(10);
    await page.locator('#dead').getByRole('button', { name: 'Show more' }).click();
    expect(new Set(await dead()).size).toBe(34);
    expect(await texts('#dead .more')).toEqual([]);
  });

  test('the search reaches rows not yet shown, link text, and URLs as shown or as encoded', async () => {
    const { texts, search, dead } = await openReport();
    await search('OLD/29');
    expect(await dead()).toEqual(['/old/29']);
    await search('handbook');
    expect(await texts('#dead .place')).toEqual(['on /staff line 2 the handbook']);
    expect(await texts('h2')).toEqual(['Dead links 34', 'Pages to edit 3']);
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

  test("a site's markup stays text, in the file's rows and in the browser's", async () => {
    const { page, texts, search } = await openReport();
    expect(await texts('#words td small')).toContain(MARKUP);
    expect(await texts('#malformed .target .url')).toEqual([`http://${MARKUP}`]);
    await search('onerror');
    expect(await texts('#dead q')).toEqual([MARKUP]);
    expect(await texts('#urls td small')).toEqual([MARKUP]);
    expect(await texts('#malformed .target .url')).toEqual([`http://${MARKUP}`]);
    expect(await page.locator('img, [onerror]').count()).toBe(0);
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
    expect(await texts('#dead .place')).toEqual(['on /page/100.html line 1 go']);
    expect(await texts('#pages .target')).toEqual(['/page/100.html']);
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

  test.each([
    ['the site', 'No dead links in the part that was checked Not seen: Access denied (30 URLs)'],
    ['another', 'No dead links in the part that was checked Not seen: No clear answer from other sites (30 URLs)'],
  ])('with 30 of 31 URLs unsure on %s, the headline names them and is not green', async (where, headline) => {
    const other = where === 'another' ? (await serve({ '*': answer(401) })).origin : '';
    const locked = range(30, (index) => `/locked/${index}`);
    const pages = { '/': anchors(...locked.map((path) => other + path)) };
    const { page, texts } = await openSite({
      ...pages,
      ...Object.fromEntries(locked.map((path) => [path, answer(401)])),
    });
    expect(await texts('h1')).toEqual([headline]);
    expect(await page.locator('h1 .mark').getAttribute('class')).toBe('mark warn');
  });

  test('a cut crawl says what it compared with the baseline, and what not', async () => {
    const site = await serve(withFooter(''));
    const whole = await census(site);
    const cut = await census(site, { maxUrls: 20 }, { baseline: whole.folder });
    const { texts } = await open(cut);
    expect((await texts('.since'))[0]).toMatch(/among the 20 URLs that could be compared\.$/);
    expect(await texts('.uncompared')).toEqual([
      'Not compared: 181 URLs that the earlier run checked and this one did not.',
    ]);
    const next = await open(await census(site, {}, { baseline: cut.folder }));
    expect((await next.texts('.uncompared'))[0]).toMatch(/^The earlier run was cut short/);
  });

  test('a redirect to a 404 is one problem, with its chain and the fix of its end; so is a loop', async () => {
    const { texts, search, dead } = await openSite({
      '/': anchors('/old', '/ring', '/guide'),
      '/old': movedTo('/older'),
      '/older': movedTo('/Guide', 302),
      '/guide': 'here',
      '/ring': movedTo('/round'),
      '/round': movedTo('/ring'),
    });
    expect([await texts('h1'), await dead()]).toEqual([['2 dead links'], ['/old', '/ring']]);
    expect(await texts('#dead .chain li')).toEqual([
      '/older 302',
      '/Guide 404',
      '/round 301',
      'and so on, without end',
    ]);
    expect(await texts('#dead .fault')).toEqual(['404 Not found', 'Redirect loop']);
    expect(await texts('#dead .fix .url')).toEqual(['/guide']);
    await search('/older');
    expect(await dead()).toEqual(['/old']);
  });

  test('the page and the terminal both count links and their places', async () => {
    const { report, texts } = await openSite(withFooter(anchors('http://[oops', '/#nowhere')), {
      failOn: ['malformed'],
    });
    const terminal = formatSummary(report, 'out').replace(/ +/g, ' ');
    for (const count of ['1 malformed link in 200 places', '1 broken fragment in 200 places']) {
      expect((await texts('.summary'))[0]).toContain(count);
      expect(await texts('.lead b')).toContain(`${count}.`);
      expect(terminal).toContain(`\n ${count}\n`);
    }
    expect(terminal).toContain('Failed (--fail-on malformed): 1 malformed link in 200 places.');
  });

  test('the overview has the census at a glance', async () => {
    const { page } = await openReport();
    const figures = (await page.locator('.figures > div').allInnerTexts()).map((text) => text.split('\n', 2).join(' '));
    expect(figures).toEqual(expect.arrayContaining(['Pages 3', 'PDFs 1', 'Word files 0', '“net” 3']));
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

  test('right-to-left text and overrides stay in their place, and long URLs show where they differ', async () => {
    const long = (year) => `/${'a'.repeat(400)}/${year}/${'z'.repeat(400)}`;
    const { page, texts, dead } = await openSite({
      '/': `<title>\u2069\u202eשלום!</title>${anchors(long(2019), long(2020), '/אב/גד', 'http://[\u202efdp.exe')}
        <a href="/x">\u2069\u202eשלום 1</a>`,
    });
    const [first, second] = await dead();
    expect([first, second]).toEqual([expect.stringContaining('/2019/'), expect.stringContaining('/2020/')]);
    expect(first.length).toBeLessThan(200);
    expect(await texts('#malformed .target .url')).toEqual(['http://[%E2%80%AEfdp.exe']);
    expect(await texts('#urls td small')).toEqual(['[U+202E]שלום!']);
    expect(await page.locator('main').innerText()).not.toMatch(/[\u202e\u2069]/);
    const lefts = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().left));
    for (const selector of ['#dead .target bdi', '#pages li:last-child :is(.line, q, .url, .fault)']) {
      const found = await lefts(selector);
      expect(found.length).toBeGreaterThan(1);
      expect(found).toEqual(found.toSorted((a, b) => a - b));
    }
  });

  test('an editor gets each page with its problems from the top down, by section', async () => {
    const { page, texts } = await openSite({
      '/': anchors('/news/a', '/news/b', '/shop/c', '/gone'),
      '/news/a': `<title>Spring</title>${anchors('/#nowhere', '/gone')}`,
      '/news/b': `b ${anchors('/gone')}`,
      '/shop/c': `c ${anchors('/gone')}`,
    });
    await page.locator('#pages').getByLabel('Section').selectOption('/news/');
    expect(await texts('#pages .target')).toEqual(['/news/a', '/news/b']);
    expect(await texts('#pages tbody tr:first-child :is(small, li)')).toEqual([
      'Spring ',
      'line 1 go /#nowhere Broken fragment',
      'line 2 go /gone 404 Not found',
    ]);
  });

  test('a section counts its subfolders, and leads to its pages', async () => {
    const { page, texts } = await openSite({
      '/': anchors('/news/a', '/news/2019/b', '/shop/c', '/gone'),
      '/news/a': 'a',
      '/news/2019/b': anchors('/gone', '/lost'),
      '/shop/c': anchors('/gone'),
    });
    const row = page.locator('#sections tr', { has: page.getByRole('link', { name: '/news/', exact: true }) });
    expect(await row.locator('td').allTextContents()).toEqual(['/news/', '2', '0', '46 B', '2', '1']);
    await page.getByRole('link', { name: '1 to edit in /news/', exact: true }).press('Enter');
    expect(await texts('#pages .target')).toEqual(['/news/2019/b']);
    await page.emulateMedia({ media: 'print' });
    expect(await texts('h2')).toEqual(['Pages to edit 3']);
    await page.emulateMedia({ media: 'screen' });
    await page.getByRole('link', { name: '3 to edit in /', exact: true }).press('Enter');
    expect(await texts('#pages .target')).toHaveLength(3);
  });

  test('documents are listed with their trouble, their words and the page of each problem', async () => {
    const rules = pdf([{ lines: ['net'] }, { lines: ['Old net'], links: [uri('/gone')] }]);
    const { texts, search } = await openSite(
      {
        '/': `net ${anchors('/rules.pdf', '/locked.pdf')}`,
        '/rules.pdf': asPdf(rules),
        '/locked.pdf': asPdf(lockedPdf()),
      },
      { words: ['net'] },
    );
    expect(await texts('#documents .url')).toEqual(['/locked.pdf', '/rules.pdf']);
    expect(await texts('#documents .unread')).toEqual([expect.stringContaining('password')]);
    expect(await texts('.figures.words dd')).toEqual(['1', '2 more in documents']);
    await search('rules');
    expect(await texts('#dead .place')).toEqual(['on /rules.pdf page 2 Old net']);
    expect(await texts('#words td')).toEqual(['/rules.pdf', '2']);
  });

  test('advice stays folded and leaves the mark green, until it fails the run', async () => {
    const pages = {
      '/': `<title>Home</title>${anchors('/bare', '/old')}`,
      '/bare': 'no title',
      '/old': movedTo('/new'),
      '/new': '<title>New</title>new',
    };
    const { page, texts, search } = await openSite(pages);
    expect(await page.locator('h1 .mark').getAttribute('class')).toBe('mark good');
    expect([await texts('#advice h2'), await texts('#advice td')]).toEqual([['Advice 2'], []]);
    await search('moved to');
    expect(await texts('#advice td p')).toEqual(['/old ', 'It has moved to /new', 'on / line 2 go']);

    const failed = await openSite(pages, { failOn: ['missing-title'] });
    expect(await failed.texts('#advice .url')).toEqual(['/bare']);
    expect(await failed.texts('.summary b')).toEqual(['Failed (--fail-on missing-title): 1 missing title.']);
    expect(await failed.page.locator('h1 .mark').getAttribute('class')).toBe('mark bad');
  });

  test('accepted problems stand apart with their reason, and leave the headline', async () => {
    const pages = { '/': anchors('/known', '/gone') };
    const accept = [{ url: '/known', reason: 'Back in May' }];
    const { texts, dead } = await openSite(pages, { accept });
    expect([await texts('h1'), await dead(), await texts('#pages li .url')]).toEqual([
      ['1 dead link'],
      ['/gone'],
      ['/gone'],
    ]);
    expect(await texts('#accepted :is(.target .url, .because)')).toEqual(['/known', 'Accepted Back in May']);
    const all = await openSite(pages, { accept: [...accept, { url: '/gone' }] });
    expect(await all.texts('h1')).toEqual(['No dead links, apart from 2 accepted']);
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
