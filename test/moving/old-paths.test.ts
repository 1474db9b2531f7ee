import { expect, test } from 'vitest';
import { compare } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { article, moveBetween, page, prose, siteOf } from '../support/moves.ts';
import { anchors, answer, movedTo, range } from '../support/site.ts';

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

test('a new site that is down passes nothing and loses nothing', async () => {
  const [old, now] = [await siteOf({ '/a': page(1) }), await siteOf({ '/b': page(2) })];
  const reports = [(await census(old)).folder, (await census(now)).folder];
  now.close();
  expect(await compare(...reports, { clock: fakeClock() })).toMatchObject({
    counts: { unsure: 1, lost: 0 },
    exitCode: 2,
  });
});
