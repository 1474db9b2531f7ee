import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { compare } from '../../shared/index.ts';
import { stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { scratchFolder } from '../support/command.ts';
import { asPdf, pdf } from '../support/documents.ts';
import { checkFolder } from '../support/folder.ts';
import { article, moveBetween, prose, siteOf } from '../support/moves.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

const page = (seed, title = `Title ${prose(seed + 500, 2)}`) => article(title, prose(seed));

test('each old page gets its result, and the new site is asked only for what its crawl did not find', async () => {
  const old = await siteOf(Object.fromEntries(range(8, (index) => [`/o${index}`, page(index)])));
  const now = await siteOf(
    { '/o0': page(0), '/n1': page(1), '/n2': page(2), '/n4': page(4) },
    { '/o1': movedTo('/n1'), '/o4': movedTo('/'), '/o5': movedTo('/n2'), '/o6': answer(401), '/o7': page(7) },
  );
  const move = await moveBetween(old, now);
  expect(range(8, (index) => move.of(`/o${index}`))).toEqual([
    ...['kept /o0 path', 'redirected /n1 redirect', 'moved /n2 content', 'lost'],
    ...['moved /n4 content', 'lost', 'unsure', 'kept /o7 path'],
  ]);
  expect([move.exitCode, old.log, now.requestsFor('/o0')]).toEqual([1, [], []]);
});

test('content pairs through new titles, edits, and menus that are not marked and outweigh it', async () => {
  const themed = (theme, title, text) => `<title>${title}</title><div>${prose(theme, 900)}</div><div>${text}</div>`;
  const edited = (seed) => prose(seed, 60).replace(/ \w+ /, ' changed ').concat(' and one more thought');
  const old = await siteOf(Object.fromEntries(range(5, (i) => [`/a${i}`, themed(90, prose(20 + i, 2), prose(i, 60))])));
  const now = await siteOf(
    Object.fromEntries(range(5, (i) => [`/b${i + 1}`, themed(91, prose(40 + i, 2), edited(i + 1))])),
  );
  const move = await moveBetween(old, now);
  expect(range(5, (i) => move.of(`/a${i}`))).toEqual(['lost', ...range(4, (i) => `moved /b${i + 1} content`)]);
});

test('a rewritten page pairs by title and name together, and by neither alone', async () => {
  const old = await siteOf({
    '/a/prices.php': page(1, 'Our prices | Old'),
    '/x': page(2, 'Welcome | Old'),
    '/a/staff': page(3, 'Who | Old'),
  });
  const now = await siteOf({
    '/b/prices/': page(4, 'New - Our prices'),
    '/y': page(5, 'New - Welcome'),
    '/b/staff': page(6, 'New - Rods'),
  });
  const move = await moveBetween(old, now);
  expect(['/a/prices.php', '/x', '/a/staff'].map(move.of)).toEqual(['moved /b/prices/ title', 'lost', 'lost']);
  expect(move.row('/x').candidates).toEqual([`${now.origin}/y`]);
});

test('a doubtful pair is lost: twins, the next of a series, a form letter, and a list that quotes the page', async () => {
  const letter = (name) => article(name, `${name} ${prose(5)}`);
  const fillers = Object.fromEntries(range(8, (index) => [`/f${index}`, page(20 + index)]));
  const old = await siteOf({
    ...fillers,
    '/twin': page(1),
    '/r12': article('Release 1.2', `${prose(2)} old`),
    '/anna': letter('Anna'),
    '/bob': letter('Bob'),
    '/quoted': page(3),
  });
  const now = await siteOf({
    ...fillers,
    '/one': page(1),
    '/two': page(1),
    '/r13': article('Release 1.3', `${prose(2)} new`),
    '/p/bob': letter('Bob'),
    '/p/carl': letter('Carl'),
    '/list': article('All', [3, 7, 8, 9].map((seed) => prose(seed)).join(' ')),
  });
  const move = await moveBetween(old, now);
  expect(['/twin', '/r12', '/anna', '/quoted', '/bob'].map(move.of)).toEqual([
    'lost',
    'lost',
    'lost',
    'lost',
    'moved /p/bob content',
  ]);
  expect(move.row('/twin').candidates).toHaveLength(2);
});

test('versions keep apart, and copies lead to the page that counts', async () => {
  const canonical = '<link rel=canonical href="/post/">';
  const old = await siteOf({
    '/v1/use': page(1),
    '/v2/use': page(1),
    '/d/': page(2),
    '/d/index.html': page(2),
    '/p': page(3),
  });
  const now = await siteOf({
    '/docs/v2/use': page(1),
    '/docs/v1/use': page(1),
    '/e/index.html': page(2),
    '/e/': page(2),
    '/node/3': canonical + page(3),
    '/post/': page(3),
  });
  const move = await moveBetween(old, now);
  expect(['/v1/use', '/v2/use', '/p'].map((path) => move.of(path).split(' ')[1])).toEqual([
    '/docs/v1/use',
    '/docs/v2/use',
    '/post/',
  ]);
  expect(move.of('/d/index.html')).toBe(move.of('/d/'));
  expect(move.of('/d/')).toMatch(/^moved \/e\//);
});

test('Chinese text pairs', async () => {
  const text = (start) => range(120, (index) => String.fromCodePoint(0x4e00 + start + index)).join('');
  const old = await siteOf({ '/1': article('甲', text(0)), '/2': article('乙', text(900)) });
  const move = await moveBetween(old, await siteOf({ '/3': article('丙', `新的${text(0)}`) }));
  expect(['/1', '/2'].map(move.of)).toEqual(['moved /3 content', 'lost']);
});

test('documents pair by their bytes, however they are packed, and not by their names', async () => {
  const [one, two, three] = ['one', 'two', 'six'].map((word) => pdf([{ lines: [word] }]));
  const old = await siteOf({ '/a.pdf': asPdf(one), '/2019/report.pdf': asPdf(two) });
  const now = await siteOf({
    '/m/7.pdf': typed('application/pdf', gzipSync(one), { 'content-encoding': 'gzip' }),
    '/m/report.pdf': asPdf(three),
  });
  const move = await moveBetween(old, now);
  expect(['/a.pdf', '/2019/report.pdf'].map(move.of)).toEqual(['moved /m/7.pdf bytes', 'lost']);
});

test.each([
  ['a page for missing URLs', ({ url }) => article('Not found', `Sorry, ${url} was not found.`)],
  ['its home page', () => anchors('/new')],
  ['a refresh to its home page', () => '<meta http-equiv=refresh content="0; url=/">'],
])('a new site that answers every path with %s has kept none', async (_, fallback) => {
  const old = await siteOf({ '/a': page(1), '/b': page(2), '/?p=3': page(3) });
  const move = await moveBetween(old, await siteOf({ '/new': page(1) }, { '*': fallback }));
  expect(['/a', '/b', '/?p=3'].map(move.of)).toEqual(['moved /new content', 'lost', 'lost']);
  expect(move.unmapped).toEqual([]);
});

test('a refresh is a redirect, and one to the live host is followed on the new site', async () => {
  const old = await siteOf({ '/a': page(1), '/b': page(2) });
  const now = await siteOf(
    { '/x': page(1) },
    { '/a': '<meta http-equiv=refresh content="0; url=/x">', '/b': movedTo(`${old.origin}/y`), '/y': page(2) },
  );
  const move = await moveBetween(old, now);
  expect([move.of('/a'), move.of('/b'), move.exitCode, old.log]).toEqual([
    'redirected /x redirect',
    'redirected /y redirect',
    0,
    [],
  ]);
});

test('stubs that were alike are kept, and pages that one notice has replaced are not', async () => {
  const [stubs, gone] = [
    ['/s1', '/s2', '/s3'],
    ['/g1', '/g2', '/g3'],
  ];
  const all = (paths, make) => Object.fromEntries(paths.map((path, index) => [path, make(index)]));
  const old = await siteOf({ ...all(stubs, () => 'Coming soon'), ...all(gone, (index) => page(index)) });
  const move = await moveBetween(
    old,
    await siteOf(
      all(stubs, () => '<p>Coming very soon'),
      all(gone, () => page(9)),
    ),
  );
  expect([...stubs, ...gone].map((path) => move.row(path).result)).toEqual([
    ...stubs.map(() => 'kept'),
    ...gone.map(() => 'lost'),
  ]);
});

test('a redirect is believed to a page that took the text in, and not to a namesake that is another page', async () => {
  const old = await siteOf({
    '/a': page(1),
    '/all': page(2, 'All'),
    '/x/use': page(3, 'Use'),
    '/y/use': page(4, 'Use'),
  });
  const now = await siteOf(
    { '/all': article('All', `${prose(2)} ${prose(1)}`), '/y/use': page(4, 'Use') },
    { '/a': movedTo('/all'), '/x/use': movedTo('/y/use') },
  );
  expect(['/a', '/x/use'].map((await moveBetween(old, now)).of)).toEqual(['redirected /all redirect', 'lost']);
});

test('pages that swapped paths get no rules, which would hide them', async () => {
  const out = join(scratchFolder(), 'moves');
  const move = await moveBetween(
    await siteOf({ '/a': page(1), '/b': page(2) }),
    await siteOf({ '/a': page(2), '/b': page(1) }),
    { out },
  );
  expect([move.of('/a'), move.of('/b'), move.unmapped.length]).toEqual(['moved /b content', 'moved /a content', 6]);
  expect(readFileSync(join(out, 'nginx.conf'), 'utf8')).not.toContain('return');
});

test('it tells what broke in the pages that are still there', async () => {
  const old = await siteOf({
    '/a': page(1) + anchors('/b#one', '/b#two', '/b#never'),
    '/b': `${page(2)}<p id=one><p id=two><p id=three>`,
    '/c': page(3),
    '/d': page(4),
  });
  const now = await siteOf(
    {
      '/a': `<meta name=robots content=noindex>${page(1)}`,
      '/b': `${page(2)}<p id=one><img src="${old.origin}/logo.png">`,
      '/e': page(3),
      '/d': article('Other', prose(9)),
    },
    { '/c': movedTo('/e', 302) },
  );
  const { broken, exitCode } = await moveBetween(old, now);
  expect(
    broken.map((one) => `${one.problem} ${one.old} ${one.detail}`.replaceAll(old.origin, '').trim()).sort(),
  ).toEqual([
    ...[
      'lost-anchor /b #two',
      'noindex /a',
      'old-host /b /logo.png',
      'other-content /d Other',
      'temporary-redirect /c 302',
    ],
  ]);
  expect(exitCode).toBe(0);
});

test('the page has the most linked loss first, and keeps what a site wrote as text', async () => {
  const out = join(scratchFolder(), 'moves');
  const old = await siteOf({ '/rare': page(1, '&lt;img src=x&gt;') + anchors('/often'), '/often': page(2) });
  await moveBetween(old, await siteOf({ '/z': page(9) }), { out });
  const html = readFileSync(join(out, 'moves.html'), 'utf8');
  expect([html.match(/>\/(often|rare)</g), html.includes('<img')]).toEqual([['>/often<', '>/rare<'], false]);
});

test('a second comparison keeps the rules that now work, and no file of the user is replaced', async () => {
  const out = join(scratchFolder(), 'moves');
  const now = await siteOf({ '/b': page(1) });
  const { reports } = await moveBetween(await siteOf({ '/a': page(1) }), now, { out });
  const map = readFileSync(join(out, '_redirects'), 'utf8');
  now.pages['/a'] = movedTo('/b');
  expect((await compare(...reports, { out })).exitCode).toBe(0);
  expect([map, readFileSync(join(out, '_redirects'), 'utf8')]).toEqual([expect.stringContaining('\n/a /b 301\n'), map]);

  const own = scratchFolder();
  writeFileSync(join(own, '.htaccess'), 'mine');
  await expect(compare(...reports, { out: own })).rejects.toThrow('would be replaced');
  expect(existsSync(join(own, 'moves.csv'))).toBe(false);
});

test('a new site that is down passes nothing and loses nothing', async () => {
  const [old, now] = [await siteOf({ '/a': page(1) }), await siteOf({ '/b': page(2) })];
  const reports = [(await census(old)).folder, (await census(now)).folder];
  now.close();
  expect(await compare(...reports, { clock: fakeClock() })).toMatchObject({
    counts: { unsure: 1, lost: 0 },
    exitCode: 2,
  });
});

test('staging behind a password needs it again, and no file holds it', async () => {
  const headers = { authorization: 'Bearer s3cret-value' };
  const pages = { '/': anchors('/b'), '/b': page(1) };
  const now = await serve({
    '*': (request) =>
      request.headers.authorization === headers.authorization ? (pages[request.url] ?? answer(404)) : answer(401),
  });
  const reports = [(await census(await siteOf({ '/a': page(1) }))).folder, (await census(now, { headers })).folder];
  await expect(compare(...reports)).rejects.toThrow('logged in');
  const move = await compare(...reports, { headers });
  expect([move.counts.moved, JSON.stringify(move).includes('s3cret')]).toEqual([1, false]);
});

test('without stored pages, a title that only one page has pairs', async () => {
  const old = await siteOf({ '/a': page(1, 'Apples'), '/b': page(2, 'Pears') });
  const move = await moveBetween(old, await siteOf({ '/c': page(1, 'Apples') }), { settings: { store: false } });
  expect([move.of('/a'), move.of('/b'), move.notes.length]).toEqual(['moved /c title', 'lost', 2]);
});

test.each([
  ['report', '800cd96'],
  ['stack/report', '800cd96'],
  ['report', 'c372565'],
  ['stack/report', 'c372565'],
])('%s of %s is compared with a folder', async (path, release) => {
  const { folder } = await checkFolder({
    'index.html': anchors('us/'),
    'us/index.html': '<title>About</title>net net',
  });
  const { rows } = await compare(stored(path, release), folder);
  expect(rows.find(({ old }) => old.endsWith('/about.html'))).toMatchObject({
    result: 'moved',
    new: 'http://site.localhost/us/',
  });
});
