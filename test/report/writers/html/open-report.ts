import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { launchChromium, NO_CHROMIUM } from '../../../../bench/chromium.ts';
import { findBrowser } from '../../../../shared/render/find-browser.ts';
import { census } from '../../../support/census.ts';
import { anchors, movedTo, range, serve, typed } from '../../../support/site.ts';

export const MARKUP = '</script><img src=x onerror=boom()>';
const ESCAPED = MARKUP.replaceAll('<', '&lt;');
const MANY = range(30, (index) => `/old/${index}`);

export const PAGES = {
  '/': `<title>Home</title><p>net net</p>${anchors('/about', '/staff', '/moved', '/guide.pdf', '/Guide.pdf', '/gone', ...MANY)}`,
  '/about': `<title>${ESCAPED}</title><p>net</p>${anchors('/gone', '/staff#nobody', '/网络')}
    <a href="/zz?&quot;'>${ESCAPED}">${ESCAPED}</a> <a href="http://${ESCAPED}">malformed</a>`,
  '/staff': '<title>Staff</title>\n<a href="/gone">the handbook</a>',
  '/moved': movedTo('/staff'),
  '/guide.pdf': typed('application/pdf', 'x'.repeat(5000)),
};

/** A site whose 200 pages all hold `footer`. */
export const withFooter = (footer) => ({
  '/': anchors(...range(200, (index) => `/page/${index}.html`)),
  ...Object.fromEntries(range(200, (index) => [`/page/${index}.html`, `<title>No. ${index}</title>${footer}`])),
});

let browser: Awaited<ReturnType<typeof launchChromium>>;

/** A suite whose tests open reports in one browser. It is skipped where there is none. */
export function describeInChromium(name, tests) {
  const chromium = findBrowser();
  if (!chromium) console.warn(`The tests of ${name} were skipped: ${NO_CHROMIUM}.`);
  describe.skipIf(!chromium)(name, () => {
    beforeAll(async () => {
      browser = await launchChromium(chromium);
    });
    afterAll(() => browser.close());
    tests();
  });
}

export const openReport = async (options = {}) => open(await census(await serve(PAGES), { words: ['net'] }), options);
export const openSite = async (pages, settings = {}) => open(await census(await serve(pages), settings));

/** The test fails if the page complains or asks for anything. */
export async function open({ folder, report }, options = {}) {
  const address = pathToFileURL(join(folder, 'report.html')).href;
  const page = await browser.newPage(options);
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.message));
  const allowed = [];
  const isAllowed = (url) => url.split('#')[0] === address || allowed.some((pattern) => pattern.test(url));
  page.on('request', (request) => isAllowed(request.url()) || noise.push(request.url()));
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
  return {
    page,
    report,
    texts,
    search,
    allow: (pattern) => allowed.push(pattern),
    dead: () => texts('#dead .target .url'),
  };
}
