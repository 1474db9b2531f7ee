import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROBOTS_BYTES, readRobots } from '../../../shared/read/robots/robots.ts';
import { SAVED_AS } from '../encodings.ts';

const ORIGIN = 'http://site.test';
const robots = (text, agent = 'sitecensus/1.0') => readRobots(Buffer.from(text), ORIGIN, agent);
const allows = (rules, path) => robots(`User-agent: *\n${rules}`).allows(new URL(path, ORIGIN).href);

test.each([
  ['Disallow: /private/\nAllow: /private/open', '/private/x', false],
  ['Disallow: /private/\nAllow: /private/open', '/private/open', true],
  ['Allow: /a\nDisallow: /a/b', '/a/b', false],
  ['Disallow: /a\nAllow: /a', '/a', true],
  ['Disallow:', '/a', true],
  ['Disallow: /a', '/A', true],
  ['Disallow: /a # and /b', '/ab', false],
  ['Disallow: /', '/robots.txt', true],
  ['Disallow: *', '/', false],
  ['Disallow: /*?', '/a?', false],
  ['Disallow: /*.pdf$', '/a.pdf/b.pdf', false],
  ['Disallow: /*.pdf$', '/a.pdf?x', true],
  ['Disallow: /\nAllow: /$', '/', true],
  ['Disallow: /a$b', '/a$b', false],
  ['Disallow: /a%2A', '/a*', false],
  ['Disallow: /a%2A', '/ab', true],
  ['Disallow: /%7Eann', '/~ann', false],
  ['Disallow: /~ann', '/%7eann', false],
  ['Disallow: /%62', '/b', false],
  ['Disallow: /a%2Fb', '/a/b', true],
  ['Disallow: /ツ', '/%e3%83%84', false],
  ['Disallow: /my files', '/my files', false],
  ['disallow /a', '/a', false],
  ['Disallow nothing at all', '/a', true],
])('%j and %s: allowed is %s', (rules, path, expected) => {
  expect(allows(rules, path)).toBe(expected);
});

test.each([
  ['its own group replaces *', 'User-agent: *\nDisallow: /a\nUser-agent: SiteCensus/2\nDisallow: /b', ['/b']],
  ['an empty last group allows all', 'User-agent: *\nDisallow: /\nUser-agent: sitecensus', []],
  [
    'groups for one agent combine',
    'User-agent: *\nDisallow: /a\nUser-agent: x\nAllow: /\nUser-agent: *\nDisallow: /b',
    ['/a', '/b'],
  ],
  ['agents share a group', 'User-agent: sitecensus\n\nSitemap: /s\nUser-agent: x\nDisallow: /a', ['/a']],
  ['a delay ends the list of agents', 'User-agent: *\nCrawl-delay: 1\n\nUser-agent: x\nDisallow: /', []],
  ['part of a name is another name', 'User-agent: site\nUser-agent: sitecensus-pro\nDisallow: /', []],
  ['rules before any agent are ignored', 'Disallow: /a\nUser-agent: *\nDisallow: /b', ['/b']],
  ['a web page has no rules', '<!doctype html>\n<p>Not found', []],
])('%s', (_, text, forbidden) => {
  expect(['/a', '/b'].filter((path) => !robots(text).allows(ORIGIN + path))).toEqual(forbidden);
});

test.each(['MyBot', 'mybot/2.1 (+http://bot.test)', 'Mozilla/5.0 (compatible; MyBot/2.1)'])('%s is MyBot', (agent) => {
  expect(robots('User-agent: MyBot\nDisallow: /', agent).allows(`${ORIGIN}/a`)).toBe(false);
});

test.each([
  ['User-agent: *\nCrawl-delay: 0.5', 0.5],
  ['User-agent: *\nCrawl-delay: 9\nUser-agent: sitecensus\nCrawl-delay: 2', 2],
  ['User-agent: x\nCrawl-delay: 9\nUser-agent: *\nDisallow:', null],
  ['User-agent: *\nCrawl-delay: soon\nCrawl-delay: -1', null],
])('the delay in %j is %s', (text, delay) => {
  expect(robots(text).crawlDelay).toBe(delay);
});

test('sitemaps are absolute http(s) URLs, each once', () => {
  const text =
    'Sitemap: /s.xml\nSITEMAP:https://cdn.test/t.xml\nSitemap: /s.xml\nSitemap: ftp://a/\nSitemap: http://[\nSitemap:';
  expect(robots(text).sitemaps).toEqual([`${ORIGIN}/s.xml`, 'https://cdn.test/t.xml']);
});

test('what lies past the size limit is ignored, with the line that it cuts', () => {
  const start = 'User-agent: *\nDisallow: /a\n'.padEnd(ROBOTS_BYTES - '\nDisallow: /'.length, '#');
  const { allows } = robots(`${start}\nDisallow: /cut\nDisallow: /late\n`);
  expect(['/a', '/other', '/late'].map((path) => allows(ORIGIN + path))).toEqual([false, true, true]);
});

test('wildcards do not backtrack', () => {
  expect(allows(`Disallow: /${'*a'.repeat(500)}b$`, `/${'a'.repeat(5000)}`)).toBe(true);
});

test('a pattern matches what the equal regular expression matches', () => {
  const text = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const property = fc.property(text('ab*'), fc.constantFrom('', '$'), text('ab'), (pattern, end, path) => {
    const matches = new RegExp(`^${pattern.replaceAll('*', '.*')}${end}`).test(path);
    expect(allows(`Disallow: /${pattern}${end}`, `/${path}`)).toBe(!matches);
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test.each([
  ...SAVED_AS,
  ['upper-case keys', (text) => text.replace(/^[\w-]+:/gm, (key) => key.toUpperCase())],
  ['blank rows between lines', (text) => text.replaceAll('\n', '\n\n')],
])('a file saved as %s reads like the clean one', (_, save) => {
  const read = robots(save('User-agent: *\n# not for the public\nDisallow: /café/\nCrawl-delay: 2\nSitemap: /s.xml'));
  expect([read.allows(`${ORIGIN}/caf%C3%A9/x`), read.allows(`${ORIGIN}/x`)]).toEqual([false, true]);
  expect(read).toMatchObject({ crawlDelay: 2, sitemaps: [`${ORIGIN}/s.xml`] });
});
