import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { localFolder, search } from '../../shared/index.ts';
import { hasOddCase, plainPattern } from '../../shared/stored/search/pattern.ts';
import { census } from '../support/census.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { asPdf, pdf, uri } from '../support/documents.ts';
import { ODT, openDocument } from '../support/office.ts';
import { anchors, answer, serve, typed } from '../support/site.ts';
import { filesIn, RELEASES, stored } from './fixtures.ts';

async function searchIn(folder, text, options = {}) {
  const found = { places: [], unsearched: [] };
  const onEnd = (unsearched) => Object.assign(found, { unsearched });
  for await (const place of search(localFolder(folder), text, { onEnd, ...options })) found.places.push(place);
  return found;
}

async function searchable(pages, settings = {}) {
  const site = await serve({ '/': anchors(...Object.keys(pages)), ...pages });
  const { folder } = await census(site, { external: false, render: 'never', ...settings });
  const short = (text) => text.replaceAll(site.origin, '');
  const find = async (text, options = {}) => JSON.parse(short(JSON.stringify(await searchIn(folder, text, options))));
  return {
    find,
    matches: async (text, options = {}) =>
      (await find(text, options)).places.map(({ url, match }) => `${url} ${match}`),
    run: async (...args) => JSON.parse(short(JSON.stringify(await runCommand(['search', folder, ...args])))),
    folder,
  };
}

describe('a text', () => {
  test('a phone number is found in each spelling, in links and in documents', async () => {
    const { matches, find, run } = await searchable({
      '/a': '<p>Tel. (01632)&nbsp;960-123, or <b>01632</b>\n 960123.',
      '/b': '<p>\n<a href="tel:&#43;441632960123">Phone us</a>',
      '/c.pdf': asPdf(pdf([{ lines: ['Call 01632 960123'], links: [uri('http://127.0.0.1:9/dial?01632960123')] }])),
    });
    const pattern = '1632\\D{0,8}960\\-?123';
    expect(await matches('01632 960123')).toEqual(['/a 01632 960123', '/c.pdf 01632 960123']);
    expect(await matches(pattern, { regex: true })).toEqual([
      '/a 1632) 960-123',
      '/a 1632 960123',
      '/c.pdf 1632 960123',
    ]);
    expect((await matches(pattern, { regex: true, source: true })).map((one) => one.split(' ')[0])).toEqual([
      '/a',
      '/a',
      '/b',
      '/c.pdf',
      '/c.pdf',
    ]);
    expect((await find('TEL:+44', { source: true })).places).toEqual([
      { url: '/b', match: 'tel:+44', snippet: '<p> <a href="tel:+441632960123">Phone us</a>', line: 2 },
    ]);
    expect(await run('960123')).toEqual({
      code: 0,
      stdout: '/a\n  Tel. (01632) 960-123, or 01632 960123.\n/c.pdf\n  Call 01632 960123\n',
      stderr: expect.stringMatching(/^2 places in 2 files\.\n.*tel: link.*--regex.*--source/),
    });
    expect(await run('asbestos', '--json')).toEqual({ code: 1, stdout: '[]\n', stderr: '' });
  });

  test("a link's target is found whatever its scheme and its escapes", async () => {
    const targets = ['tel:01632%20960123', 'mailto:ann@example.org', 'bo@example.org', 'http://other.test/网络'];
    const linked = targets.map((target) => `<text:a xlink:href="${target}">go</text:a>`);
    const { matches } = await searchable({
      '/a': anchors(...targets.map(encodeURI).with(0, targets[0]).with(2, `mailto:${targets[2]}`)),
      '/b.pdf': asPdf(pdf([{ lines: ['go'], links: targets.with(3, encodeURI(targets[3])).map((one) => uri(one)) }])),
      '/c.odt': typed(ODT, openDocument(`<text:p>${linked.join('')}</text:p>`)),
    });
    for (const text of ['01632 960123', '01632%20960123', 'mailto:ann', 'bo@example.org', '网络'])
      expect((await matches(text, { source: true })).sort()).toEqual([
        `/a ${text}`,
        `/b.pdf ${text}`,
        `/c.odt ${text}`,
      ]);
    expect(await matches('ann@')).toEqual([]);
  });

  test('any script is found within a word, in any case, and as it is written', async () => {
    const gbk = Buffer.from('3c703eb4f3d1a7cdf8c2e7d6d0d0c4', 'hex');
    const { matches, find } = await searchable({
      '/de': '<title>Impressum</title>Maß der Hauptstra&shy;ße, of\ufb01ce, Cafe\u0301, it’s a&#8209;b',
      '/el': '<title>Οδός</title>ΟΔΌΣ, ПРИВЕТ, İzmir, 1+1 (a.b)',
      '/en': `${'网'.repeat(99)} It’s A&#8209;B ${'网'.repeat(99)}`,
      '/gbk': typed('text/html; charset=gbk', gbk),
      '/zh': '<p>计算机网\n络很快<p>网<p>络<script>网络</script>',
    });
    const cases = {
      STRASSE: ['/de straße'],
      office: ['/de of\ufb01ce'],
      CAFÉ: ['/de Café'],
      cafe: [],
      "it's a-b": ['/de it’s a\u2011b', '/en It’s A\u2011B'],
      impressum: ['/de Impressum'],
      οδός: ['/el ΟΔΌΣ'],
      риве: ['/el РИВЕ'],
      izmir: ['/el İzmir'],
      '1+1 (a.': ['/el 1+1 (a.'],
      网络: ['/gbk 网络', '/zh 网\n络'],
    };
    for (const [text, expected] of Object.entries(cases)) expect([text, await matches(text)]).toEqual([text, expected]);
    expect((await find("it's a")).places[1].snippet).toBe(`…${'网'.repeat(59)} It’s A\u2011B ${'网'.repeat(57)}…`);
  });

  test('any stretch of a text finds itself, in upper case too', () => {
    const letters = fc
      .array(fc.constantFrom(...'asSßſfiİ\ufb01\ufb03é网😀.-('), { maxLength: 6 })
      .map((all) => all.join(''));
    const property = fc.property(letters, letters.filter(Boolean), letters, (before, typed, after) => {
      const text = `${before} ${typed} ${after}`;
      const pattern = plainPattern(` ${typed.toUpperCase()} `);
      const inBytes = hasOddCase(text) ? undefined : pattern.findInBytes?.(Buffer.from(text));
      expect(inBytes?.map((stretch) => Buffer.from(text).toString('utf8', ...stretch)) ?? [` ${typed} `]).toEqual([
        ` ${typed} `,
      ]);
      expect(pattern.find(text).map((stretch) => text.slice(...stretch))).toEqual([` ${typed} `]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('escaped markup is no markup, and a pattern that matches nothing finds no place', async () => {
    const { matches } = await searchable({ '/a': '&lt;marquee&gt; <a href="/?a=1&amp;b=2">x</a>' });
    expect(await matches('<marquee', { source: true })).toEqual([]);
    expect([await matches('a=1&b', { source: true }), await matches('1&amp;b', { source: true })]).toEqual([
      ['/a a=1&b'],
      ['/a 1&amp;b'],
    ]);
    expect(await matches('z*', { regex: true })).toEqual([]);
  });

  test('a pattern that runs away is stopped', async () => {
    const { find } = await searchable({ '/a': `${'a'.repeat(60)}!` });
    const { runInContext } = Script.prototype;
    const sooner = vi.spyOn(Script.prototype, 'runInContext').mockImplementation(function (context, { timeout }) {
      return runInContext.call(this, context, { timeout: Math.ceil(timeout / 50) });
    });
    onTestFinished(() => sooner.mockRestore());
    await expect(find('(a+)+$', { regex: true })).rejects.toThrow(
      /took too long on http.*\/a, and the search was stopped/,
    );
  });

  test('words says that it takes no pattern', async () => {
    const { stderr } = await runCommand([
      'words',
      stored('report'),
      '960\\D*123',
      'fish|net',
      'C++',
      'a.b (c)',
      'why?',
    ]);
    expect(stderr.match(/^".*" looks like a pattern/gm)).toEqual([
      '"960\\D*123" looks like a pattern',
      '"fish|net" looks like a pattern',
    ]);
  });
});

test("a selector gives each element's text, from a browser's tree", async () => {
  const { matches, find, run } = await searchable({
    '/a': '<h1>La<i>w</i><br>school<script>x</script></h1><table><tr><td>Fee<td>9</table><img src="" alt="A &amp; b"><script>var a</script>',
    '/b': typed('application/xhtml+xml', '<html><script/><h1>Arts</h1></html>'),
  });
  const select = { select: true };
  expect(await matches('H1', select)).toEqual(['/a Law school', '/b Arts']);
  expect(await matches('table > tbody > tr:has(td)', select)).toEqual(['/a Fee 9']);
  expect(await matches('img + script', select)).toEqual(['/a var a']);
  expect((await find('img[alt]', select)).places).toEqual([
    { url: '/a', match: '', snippet: '<img src="" alt="A & b">' },
  ]);
  expect(await run('--select', 'td')).toMatchObject({ code: 0, stdout: '/a\n  Fee\n  9\n' });
});

test.each([
  ['(', { regex: true }, 'no regular expression: Unterminated group.'],
  [' ', {}, 'is empty'],
  ['a[', { select: true }, 'not valid CSS'],
  ['a:nonsense', { select: true }, 'not valid CSS'],
  ['a', { select: true, regex: true }, 'takes neither'],
])('%s with %o is refused', async (text, options, message) => {
  await expect(searchIn(stored('report'), text, options)).rejects.toThrow(message);
});

test('what was not searched is named', async () => {
  const pages = {
    '/a': 'roof',
    '/off-topic': 'cellar',
    '/locked': answer(401),
    '/gone': answer(404),
    '/bad.pdf': asPdf(Buffer.from('%PDF-1.4 cut')),
    '/notes.txt': typed('text/plain'),
    '/i.png': typed('image/png'),
  };
  const { find, run } = await searchable(pages, { focus: ['roof', 'go'] });
  const gaps = async (...args) =>
    Object.fromEntries((await find(args[0], args[1])).unsearched.map(({ reason, examples }) => [reason, examples]));
  const ofPages = { 'not-stored': ['/off-topic'], 'access-denied': ['/locked'] };
  expect(await gaps('cellar')).toEqual({ ...ofPages, 'document-damaged': ['/bad.pdf'], 'not-read': ['/notes.txt'] });
  expect(await gaps('p', { select: true })).toEqual(ofPages);
  expect(await run('cellar', '--json')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 URL \(not-stored\).*\n {2}\/off-topic\n/),
  });
  const { find: findUnstored } = await searchable(pages, { store: false });
  for (const options of [{}, { source: true }, { select: true }])
    await expect(findUnstored('a', options)).rejects.toThrow('no stored pages');
});

test('the texts are indexed once, and again if the disk has spoilt them', async () => {
  const cache = scratchFolder();
  vi.stubEnv('XDG_CACHE_HOME', cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  const ask = async () => {
    const onProgress = vi.fn();
    const { places } = await searchIn(stored('report'), 'fish', { onProgress });
    return [places.length, onProgress.mock.calls.length > 0];
  };
  expect([await ask(), await ask()]).toEqual([
    [1, true],
    [1, false],
  ]);
  const file = join(cache, 'sitecensus/indexes', readdirSync(join(cache, 'sitecensus/indexes'))[0]);
  const { mtime } = statSync(file);
  writeFileSync(file, readFileSync(file, 'latin1').replace('fish', 'dish'), 'latin1');
  utimesSync(file, mtime, mtime);
  expect(await ask()).toEqual([1, true]);
});

const REPORTS = RELEASES.flatMap((release) => ['report', 'stack/report'].map((name) => [name, release]));

test.each(REPORTS)('the stored %s of %s is searched, and stays as it is', async (name, release) => {
  const folder = stored(name, release);
  const before = filesIn(folder);
  for (const options of [{}, { source: true }])
    expect(await searchIn(folder, 'FISH', options)).toMatchObject({ places: [{ match: 'fish' }], unsearched: [] });
  expect((await searchIn(folder, 'a[href]', { select: true })).places).toHaveLength(2);
  expect(filesIn(folder)).toEqual(before);
});

test('a rendered page is searched as the browser made it, and its markup also as it was served', async () => {
  const folder = stored('rendered', 'c372565');
  const count = async (text, options = {}) => (await searchIn(folder, text, options)).places.length;
  expect([
    await count('herring'),
    await count('textContent'),
    await count('#root:not(:empty)', { select: true }),
  ]).toEqual([1, 0, 1]);
  expect([await count('herring', { source: true }), await count('textContent', { source: true })]).toEqual([1, 1]);
});

test('the search of bytes finds what that of the text does', () => {
  const word = (maxLength) => fc.string({ unit: fc.constantFrom(...'aAbB[{'), minLength: 1, maxLength });
  const property = fc.property(word(3), word(40), (typed, text) => {
    const pattern = plainPattern(typed);
    expect(pattern.findInBytes?.(Buffer.from(text))).toEqual(pattern.find(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
