import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium, NO_CHROMIUM } from '../../../../bench/chromium.ts';
import { findBrowser } from '../../../../shared/render/find-browser.ts';
import { crawlSite } from '../../../support/command.ts';
import { anchors, movedTo, range, serve, typed } from '../../../support/site.ts';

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

  /** Crawls the site and opens its report. The test fails if the page then complains or asks for anything. */
  async function openReport(options = {}) {
    const { folder } = await crawlSite(await serve(PAGES), ['--word', 'net']);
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
    return { page, texts, search, dead: () => texts('#dead .target .url') };
  }

  test('it leads with the verdict and the most linked dead URL, and shows the rest on request', async () => {
    const { page, texts, dead } = await openReport();
    expect(await texts('h1')).toEqual(['34 dead links']);
    expect((await dead())[0]).toBe('/gone');
    expect(await dead()).toHaveLength(10);
    await page.locator('#dead').getByRole('button', { name: 'Show more' }).click();
    expect(new Set(await dead()).size).toBe(34);
    expect(await texts('#dead .more')).toEqual([]);
  });

  test('the search reaches rows not yet shown, link text, and URLs as shown or as encoded', async () => {
    const { page, texts, search, dead } = await openReport();
    await search('OLD/29');
    expect(await dead()).toEqual(['/old/29']);
    await search('handbook');
    expect(await texts('#dead .place')).toEqual(['on /staff line 2 the handbook']);
    expect(await page.locator('section:visible').count()).toBe(1);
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
});
