import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { asPdf, pdf } from '../support/documents.ts';
import { article, moveBetween, page, prose, siteOf } from '../support/moves.ts';
import { range, typed } from '../support/site.ts';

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

test('without stored pages, a title that only one page has pairs', async () => {
  const old = await siteOf({ '/a': page(1, 'Apples'), '/b': page(2, 'Pears') });
  const move = await moveBetween(old, await siteOf({ '/c': page(1, 'Apples') }), { settings: { store: false } });
  expect([move.of('/a'), move.of('/b'), move.notes.length]).toEqual(['moved /c title', 'lost', 2]);
});
