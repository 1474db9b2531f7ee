import { expect, test } from 'vitest';
import { formatSummary } from '../../../../cli/summary.ts';
import { census } from '../../../support/census.ts';
import { asPdf, lockedPdf, pdf, uri } from '../../../support/documents.ts';
import { anchors, answer, movedTo, range, serve } from '../../../support/site.ts';
import { describeInChromium, MARKUP, open, openReport, openSite, withFooter } from './open-report.ts';

describeInChromium('what report.html says', () => {
  test('it leads with the verdict and the most linked dead URL, and shows the rest on request', async () => {
    const { page, texts, dead } = await openReport();
    expect(await texts('h1')).toEqual(['34 dead links Not seen: 1 URL (document damaged)']);
    expect((await dead())[0]).toBe('/gone');
    expect(await dead()).toHaveLength(10);
    await page.locator('#dead').getByRole('button', { name: 'Show more' }).click();
    expect(new Set(await dead()).size).toBe(34);
    expect(await texts('#dead .more')).toEqual([]);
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

  test.each([
    ['the site', 'No dead links in the part that was checked Not seen: 30 URLs behind a log-in'],
    ['another', 'No dead links in the part that was checked Not seen: 30 URLs of other sites without a clear answer'],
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
    await page.getByLabel('Section', { exact: true }).selectOption('/news/');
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
    await page.goBack();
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
});
