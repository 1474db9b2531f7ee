import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { nameOf, SOON, startConsole } from '../support/console.ts';
import { anchors, range, serve, typed } from '../support/site.ts';
import { chromium, openScreens } from './open-screens.ts';

const MARKUP = '</a><img src=x onerror=boom()>';
const ESCAPED = MARKUP.replaceAll('<', '&lt;');
const LAW = (phone, ...links) =>
  `<title>${ESCAPED}</title><main><p>Call ${phone} about ${ESCAPED}.</p><a href="/law/lost">${ESCAPED}</a>${anchors(...links)}</main>`;

// The tests are one visit, from an empty folder: each goes on where the last ended.
describe.skipIf(!chromium)('the console in a browser', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'sitecensus-test-'));
  const pages = {
    '/': anchors('/law/', '/archive/', '/survey.pdf', '/prospectus'),
    '/law/': LAW('555 0100', '/law/Staff', '/law/staff', '/prospectus'),
    '/law/staff': `<title>Staff</title><a href="http://${ESCAPED}">malformed</a>`,
    '/archive/': anchors(...range(60, (index) => `/archive/${index}`)),
    '/survey.pdf': typed('application/pdf', readFileSync('demo/files/survey.pdf')),
  };
  let [app, site, ui, page, at] = [];
  beforeAll(async () => {
    [app, site] = await Promise.all([startConsole(cwd), serve(pages, { closeWithTest: false })]);
    ui = await openScreens(app);
    [page, at] = [ui.page, `/sites/${nameOf(site)}`];
  });
  afterEach(() => expect(ui.noise.splice(0)).toEqual([]));
  afterAll(async () => {
    await Promise.all([ui.close(), app.stop()]);
    site.close();
    rmSync(cwd, { recursive: true });
  });
  const links = () => ui.texts('tbody .target .url');
  const choose = (label, value) => page.getByLabel(label, { exact: true }).selectOption(value);
  const runNow = () => ui.button(`Run now: ${nameOf(site)}`).click();

  test('a site is added by its address, and the token leaves the address bar', async () => {
    await page.getByLabel('Address of a site').fill('not an address');
    await page.keyboard.press('Enter');
    await ui.see('Type a web address');
    expect([page.url(), await ui.seriousFaults()]).toEqual([`${app.address.origin}/`, []]);
    await page.getByLabel('Address of a site').fill(new URL(site.origin).host);
    await page.keyboard.press('Enter');
    await ui.see('No report yet');
  });

  test("a setting's error stands beside its field, and saving keeps a colleague's change", async () => {
    await ui.menu('Settings');
    await page.getByText('More settings').click();
    await page.getByLabel('Most URLs').fill('0');
    await ui.button('Save').click();
    await ui.texts('.field:has([name=maxUrls]:focus) .wrong').toEqual(['It must be at least 1.']);
    await app.call('PATCH', at, { settings: { timeout: 40 } });
    await page.getByLabel('Most URLs').fill('500');
    await page.getByLabel('Links to other sites').uncheck();
    await choose('Run', 'weekly');
    await ui.button('Save').click();
    await ui.see('The next run is');
    expect(await app.get(at)).toMatchObject({
      cron: '0 6 * * 1',
      settings: { maxUrls: 500, external: false, timeout: 40 },
    });
  });

  test('a run is watched live and cancelled, and the next ends with a report', async () => {
    const staff = pages['/law/staff'];
    pages['/law/staff'] = () => {};
    await ui.menu('Overview');
    await runNow();
    await ui.see(/\d+ URLs checked/);
    await ui.button(`Cancel: ${nameOf(site)}`).click();
    await ui.see('The crawl was cancelled.');
    pages['/law/staff'] = staff;
    await runNow();
    await ui.texts('h1').toEqual(['63 dead links']);
  });

  test('problems are filtered by type, owner, section and text, and the view survives a reload and Back', async () => {
    await ui.menu('Owners');
    await ui.button('Add owner').click();
    await ui.answer('Add', { Name: 'Law', Pages: '/law/*' });
    await ui.see('Problems without an owner: 61');
    await ui.menu('Problems');
    await page.getByRole('link', { name: 'Next' }).click();
    await ui.see('51 to 64 of 64');
    await choose('Owner', 'Law');
    await choose('Type', 'dead');
    await page.reload();
    await links().toEqual(['/prospectus', '/law/lost', '/law/Staff']);
    await ui.texts('.fix').toEqual(['Likely fix /law/staff']);
    await page.goBack();
    await links().toHaveLength(4);
    await choose('Owner', '');
    await choose('Section', `${site.origin}/archive/`);
    await page.getByRole('searchbox').fill('/59');
    await links().toEqual(['/archive/59']);
  });

  test('a problem is accepted and reopened with the keyboard alone', async () => {
    await page.getByRole('searchbox').focus();
    while (!(await ui.button('Accept: /archive/59').evaluate((one) => one === document.activeElement)))
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor();
    expect(await ui.seriousFaults()).toEqual([]);
    await page.keyboard.type(MARKUP);
    await page.getByLabel('Until').fill('2999-12-31');
    await page.getByLabel('Reason').press('Enter');
    await ui.see('Nothing matches');
    await choose('Show', 'accepted');
    await ui.texts('.because').toEqual([expect.stringMatching(/boom\(\)> \(since .*, until 31 Dec 2999\)/)]);
    expect((await app.get(at)).accept).toMatchObject([{ exact: true }]);
    await ui.button('Undo').press('Enter');
    await ui.see('It counts as a problem again.');
    expect((await app.get(at)).accept).toEqual([]);
  });

  test('a link and a page are checked again', async () => {
    pages['/law/'] = LAW('555 0199', '/law/staff', '/prospectus', '/law/newly-lost');
    await page.goto(`${app.address.origin}${at}/problems?owner=Law&type=dead`);
    await ui.button('Check again: /law/Staff').click();
    await ui.see('Fixed in 1 place.');
    await links().toEqual(['/prospectus', '/law/lost']);
    await page.getByRole('link', { name: 'By page' }).click();
    await ui.button('Check again: /law/').click();
    await ui.see('Still there in 2 places.');
  });

  test('the history shows what changed between two runs, and removes one on request', async () => {
    await ui.menu('Runs');
    await runNow();
    await ui.texts('tbody .main .badge').toEqual(['Done', 'Done', 'Cancelled']);
    await page
      .getByRole('button', { name: /^Remove:/ })
      .last()
      .click();
    await ui.answer('Remove');
    await ui.texts('tbody .main .badge').toEqual(['Done', 'Done']);
    await page.getByRole('link', { name: /^Changes:/ }).click();
    await ui.texts('.fold :is(summary b, .url)').toEqual(['New problems', '/law/newly-lost', 'Fixed', '/law/Staff']);
    await ui.texts('.passage :is(del, ins)').toEqual(expect.arrayContaining(['0100', '0199']));
    await ui.menu('Problems');
    await choose('Age', 'new');
    await links().toEqual(['/law/newly-lost']);
  });

  test("documents, search, a page's links and edits, and the exports", async () => {
    await ui.menu('Documents');
    await choose('Show', 'Untagged');
    await ui.texts('tbody .url').toEqual(['/survey.pdf']);
    await ui.menu('Search');
    await page.getByRole('searchbox').fill('555 0199');
    await page.keyboard.press('Enter');
    await ui.texts('.snippet').toEqual([expect.stringContaining(`555 0199 about ${MARKUP}`)]);
    await page.getByRole('link', { name: '/law/', exact: true }).click();
    await ui.texts('.links .url').toEqual(['/', '/law/lost', '/law/staff', '/prospectus', '/law/newly-lost']);
    await ui.texts('.passage del').toContain('0100');
    await ui.menu('Exports');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      ui.button('Download: Excel workbook').click(),
    ]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), 'latin1').slice(0, 2)]).toEqual([
      expect.stringMatching(/\.xlsx$/),
      'PK',
    ]);
  });

  test("an owner's link shows their problems until it is withdrawn, and an address alone shows nothing", async () => {
    await ui.menu('Owners');
    await ui.button('Make link: Law').click();
    const theirs = await ui.visitor(await page.getByLabel('Link', { exact: true }).inputValue());
    await ui.answer('Close');
    await expect
      .poll(() => theirs.locator('h1, nav, .target .url').allInnerTexts(), SOON)
      .toEqual(['Problems for Law', '/law/newly-lost', '/prospectus', '/law/lost', `http://${MARKUP}`]);
    await ui.button('Withdraw link: Law').click();
    await ui.see('no longer works');
    await theirs.reload();
    await theirs.getByText('This needs a link').waitFor();
    await (await ui.visitor(page.url())).getByText('This needs a link').waitFor();
  });

  test.each([
    ['wide and light', { width: 1280, height: 800 }, 'light'],
    ['narrow and dark', { width: 360, height: 700 }, 'dark'],
  ])(
    "%s: no screen has a serious fault or scrolls sideways, and a site's text stays text",
    async (_, size, colorScheme) => {
      await app.call('POST', `${at}/acceptances`, { url: `${site.origin}/law/lost`, reason: MARKUP });
      await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
      const views = [
        'problems?owner=Law&state=all',
        'problems?by=page&state=all',
        `problem?type=dead&url=${site.origin}/law/lost`,
        'search?q=onerror',
        'page?url=/law/',
      ];
      const plain = ['', 'accepted', 'documents', 'exports', 'runs', 'changes', 'owners', 'settings'];
      for (const path of ['/', ...[...views, ...plain].map((view) => `${at}/${view}`)]) {
        await page.evaluate((to) => {
          history.pushState(null, '', to);
          dispatchEvent(new PopStateEvent('popstate'));
          return new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        }, path);
        await ui.settled();
        if (views.some((view) => path.endsWith(view))) await ui.see(MARKUP);
        const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
        expect([await ui.seriousFaults(), overflow > 0, await page.locator('main img').count()], path).toEqual([
          [],
          false,
          0,
        ]);
      }
    },
  );

  test('a run that fails says why, and the last report stays', async () => {
    site.close();
    await page.goto(app.address.origin);
    await runNow();
    await ui.see('refused the connection');
    await ui.texts('.outcome').toEqual([expect.stringContaining('62 dead links')]);
    await page.goto(`${app.address.origin}${at}/settings`);
    await ui.button('Remove site').click();
    await ui.answer('Remove');
    await ui.see('Add your first site');
  });
});
