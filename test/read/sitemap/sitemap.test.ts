import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CensusError } from '../../../shared/model/census-error.ts';
import { readSitemap } from '../../../shared/read/sitemap/sitemap.ts';
import { encode, SAVED_AS } from '../encodings.ts';
import { ORIGIN, pathOf } from '../pages.ts';

const read = (body) => readSitemap(Buffer.from(body), { url: `${ORIGIN}/maps/sitemap.xml` });
const pathsIn = (body) => read(body).links.map(pathOf);
const urlset = (...urls) =>
  `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls.map((url) => `<url><loc>${url}</loc></url>\n`).join('')}</urlset>`;

test.each([
  ['absolute and relative URLs', urlset(`${ORIGIN}/a`, '/b', 'c'), ['/a', '/b', '/maps/c']],
  [
    'entities and bare ampersands',
    urlset('/a?x=1&amp;y=2', '/b?x=1&copy=2', '/c'),
    ['/a?x=1&y=2', '/b?x=1&copy=2', '/c'],
  ],
  ['CDATA and padding', urlset('\n <![CDATA[/a?b&amp;c]]>\n', ' ', 'mailto:a@b'), ['/a?b&amp;c']],
  ['prefixes', '<s:urlset><s:url><s:loc>/a</s:loc></s:url></s:urlset>', ['/a']],
  ['upper case', '<URLSET><URL><LOC>/a</LOC></URL></URLSET>', ['/a']],
  [
    'images',
    '<urlset><url><image:image><image:loc>/no</image:loc></image:image><image><loc>/no</loc></image><loc>/a</loc></url></urlset>',
    ['/a'],
  ],
  ['comments', '<urlset><!-- <url><loc>/no</loc></url> --><url><loc>/a</loc></url></urlset>', ['/a']],
  ['a warning before the root', `<br />\n<b>Warning</b>: oops<br>\n<?xml version="1.0"?>${urlset('/a')}`, ['/a']],
  ['missing end tags', `<urlset>${'<url><loc>/a<lastmod>2020</lastmod>'.repeat(50)}`, Array(50).fill('/a')],
  ['a file cut short', '<urlset><url><loc>/a</loc></url><url><loc>/cu', ['/a']],
  ['RSS', '<rss><channel><link>/no</link><item><link>/a</link><atom:link href="/no"/></item></channel></rss>', ['/a']],
  [
    'Atom',
    '<feed><link href="/no"/><entry><link rel="edit" href="/no"/><link href="/a?b&amp;c"/></entry></feed>',
    ['/a?b&c'],
  ],
  ['plain text', `# pages\n${ORIGIN}/a\n\n  /b \nNot a URL`, ['/a', '/b']],
  ['an HTML page', `<!doctype html><html><body>\n${ORIGIN}/no\n${urlset('/no')}`, []],
  ['an HTML fragment', `<h1>Not found</h1>\n${ORIGIN}/no`, []],
  ['an empty file', '', []],
])('%s', (_, body, paths) => {
  expect(pathsIn(body)).toEqual(paths);
});

test('an index names sitemaps, each once', () => {
  const entries = ['s.xml.gz', '/t.xml', 's.xml.gz', 'http://['].map((url) => `<sitemap><loc>${url}</loc></sitemap>`);
  expect(read(`<sitemapindex>${entries.join('')}</sitemapindex>`)).toEqual({
    links: [],
    isCutShort: false,
    sitemaps: [`${ORIGIN}/maps/s.xml.gz`, `${ORIGIN}/t.xml`],
  });
});

test('a malformed entry is kept, with its line', () => {
  expect(read(urlset('/a', 'http://[oops')).links[1]).toMatchObject({ url: 'http://[oops', malformed: true, line: 3 });
});

test('the declared encoding holds', () => {
  expect(pathsIn(encode(`<?xml version="1.0" encoding="koi8-r"?>${urlset('/я')}`, 'koi8-r'))).toEqual(['/%D1%8F']);
});

test('deep nesting does no harm', () => {
  expect(pathsIn(`<urlset>${'<a>'.repeat(100_000)}${'</b>'.repeat(100_000)}<url><loc>/a</loc>`)).toEqual(['/a']);
});

test.each([
  ['is a damaged gzip file', gzipSync(urlset('/a')).subarray(0, 30)],
  ['unpacks to more than 50 MB', Buffer.concat(Array(60).fill(gzipSync(Buffer.alloc(1e6))))],
])('a sitemap that %s is refused', (fault, body) => {
  expect(() => read(body)).toThrow(new CensusError(`The sitemap ${ORIGIN}/maps/sitemap.xml ${fault}.`));
});

test.each([...SAVED_AS, ['gzip', gzipSync]])('a sitemap saved as %s reads like the clean one', (_, save) => {
  const urls = [`${ORIGIN}/about-the-house`, `${ORIGIN}/café`];
  expect(pathsIn(save(urlset(...urls)))).toEqual(['/about-the-house', '/caf%C3%A9']);
  expect(pathsIn(save(urls.join('\n')))).toEqual(['/about-the-house', '/caf%C3%A9']);
});
