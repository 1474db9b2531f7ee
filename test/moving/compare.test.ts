import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../shared/index.ts';
import { stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { checkFolder } from '../support/folder.ts';
import { article, moveBetween, page, prose, siteOf } from '../support/moves.ts';
import { anchors, answer, movedTo, serve } from '../support/site.ts';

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
