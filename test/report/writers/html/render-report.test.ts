import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { reportHtml } from '../../../../shared/report/writers/html/render-report.ts';
import { differencesAmong, shortUrl, urlLink } from '../../../../shared/report/writers/html/url-link.ts';
import { range } from '../../../support/site.ts';
import { excerpt, finding, largestView, listed, SITE, sampleView } from '../sample-view.ts';

function read(view) {
  const document = parseDocument(reportHtml.end(view));
  const all = (tag) => DomUtils.getElementsByTagName(tag, document);
  const scripts = all('script');
  for (const script of scripts) DomUtils.removeElement(script);
  const text = (id) => DomUtils.textContent(DomUtils.getElementById(id, document));
  return { all, text, scripts, headline: DomUtils.textContent(all('h1')) };
}

test('a healthy site gets a plain verdict and no empty sections', () => {
  const { headline, all } = read(sampleView());
  expect(headline).toBe('No dead links');
  expect(all('section').map(({ attribs }) => attribs.id)).toEqual(['overview', 'charts', 'urls', 'about']);
});

test('a partial crawl is never given a clean bill', () => {
  const { headline, text } = read(sampleView({}, { complete: false, stoppedBy: 'cancelled' }));
  expect(headline).toBe('No dead links in the part that was checked');
  expect(text('overview')).toContain('This is a partial report. The crawl was cancelled.');
});

test('a dead link shows its fix, its place and since when', () => {
  const dead = excerpt([finding('/A.pdf', { fix: `${SITE}/a.pdf`, deadSince: '2026-01-05T06:00:00.000Z' })]);
  expect(read(sampleView({ dead })).text('dead')).toMatch(
    /\/A\.pdf.*Likely fix \/a\.pdf.*on \/ line 3 go.*404 Not found.*since 5 Jan 2026/,
  );
});

test("a folder's problem names its source file, by link and by page", () => {
  const places = excerpt([{ page: `${SITE}/a/`, file: 'site/a/index.html', line: 7, text: 'go' }]);
  const { text } = read(sampleView({ dead: excerpt([finding('/gone', { places })]) }));
  expect(text('dead')).toContain('on /a/ in site/a/index.html line 7 go');
  expect(text('pages')).toContain('/a/ in site/a/index.html line 7 go /gone 404 Not found');
});

test('a first run dates no dead link', () => {
  const dead = excerpt([finding('/a', { deadSince: sampleView().report.startedAt })]);
  expect(read(sampleView({ dead })).text('dead')).not.toContain('since');
});

test('the overview points to the link or the page whose fixing does most', () => {
  const advice = (items, total) => read(sampleView({ dead: excerpt(items, total) })).text('overview');
  const onePage = ['/a', '/b', '/c'].map((path) => finding(path));
  expect(advice(onePage, 3)).toContain('Start with the page /, which holds 3 of the dead links.');
  expect(advice(onePage, 9)).toContain('holds at least 3');
  expect(advice([finding('/menu', { pages: 40 }), ...onePage], 4)).toContain(
    'Start with /menu, which 40 pages link to.',
  );
});

test('a cut list says so, and names the file with the rest', () => {
  const { text } = read(largestView());
  expect(text('dead')).toContain('the first 2,000 of 6,000. All are in problems.csv');
  expect(text('dead')).toContain('and 2,989 more, in problems.csv');
  expect(text('suspected')).toContain('All are in suspected.jsonl');
  expect(text('changes')).toContain('the first 500 of 700. All are in changes.jsonl');
  expect(text('urls')).toContain('the first 5,000 of 100,000. All are in urls.csv');
});

test('the fullest report has every part, each link within it leads somewhere, and few rows are in the markup', () => {
  const { all, text } = read(largestView());
  const ids = all('section').map(({ attribs }) => `#${attribs.id}`);
  const targets = all('a').flatMap(({ attribs: { href } }) => (href.startsWith('#') ? [href.split('?')[0]] : []));
  expect(new Set(targets)).toEqual(new Set(['#report', ...ids]));
  expect(ids).toHaveLength(18);
  expect(all('tr').length).toBeLessThan(300);
  expect(text('changes')).toContain('“net” +7');
  expect(text('skipped')).toContain('robots.txt forbids it');
  expect(text('charts')).toContain('Dead links, run by run');
  expect(text('about')).toMatch(/Estimated cost\$0\.0912.*not a bill/);
});

test('only http and https URLs become links', () => {
  const hops = [`${SITE}/go`, 'javascript:alert(1)', 'data:text/html,x', 'file:///etc/hosts', '//other.example/'];
  const { all, text } = read(sampleView({ redirects: excerpt([{ hops, status: 302, pages: 1 }]) }));
  expect(text('redirects')).toContain('javascript:alert(1)');
  expect(all('a').filter(({ attribs }) => !/^(#|https:\/\/example\.edu)/.test(attribs.href))).toEqual([]);
});

test('markup in the data ends no script and adds no element', () => {
  const title = '</script><!--<script><img src=x onerror=boom()>';
  const urls = excerpt(range(30, (index) => listed(`/${index}`, { title })));
  const { all, scripts } = read(sampleView({ urls }, { notes: [title], settings: { userAgent: title } }));
  expect(all('img')).toEqual([]);
  expect(JSON.parse(DomUtils.textContent(scripts[0]))).toEqual(urls.items);
});

test.each([
  [`${SITE}/%E7%BD%91%E7%BB%9C?q=a%20b`, '/网络?q=a%20b'],
  [`${SITE}/%E2%80%AEfdp.exe`, '/%E2%80%AEfdp.exe'],
  [`${SITE}/${encodeURI('👩\u200d💻/ന്\u200d/a\u200db')}`, '/👩\u200d💻/ന്\u200d/a%E2%80%8Db'],
  [`${SITE}/${encodeURI('网\u200b络')}`, '/网%E2%80%8B络'],
  [`${SITE}/caf%E9`, '/caf%E9'],
  [`${SITE}.other.example/`, `${SITE}.other.example/`],
])('%s is shown as %s', (url, shown) => {
  expect(shortUrl(url, SITE)).toBe(shown);
});

test('long URLs of one list never look alike, wherever they differ', () => {
  const digits = fc.array(fc.constantFrom('0', '1'), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(digits, { maxLength: 12 }), (all) => {
      const urls = [...new Set(all.map((some) => `${SITE}/${['', ...some, ''].join('x'.repeat(300))}`))];
      const differences = differencesAmong(urls, SITE);
      const shown = urls.map((url) => DomUtils.textContent(parseDocument(String(urlLink(url, SITE, differences)))));
      expect(new Set(shown).size).toBe(urls.length);
      expect(shown.filter(({ length }) => length > 300)).toEqual([]);
    }),
  );
});
