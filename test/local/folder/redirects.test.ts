import { expect, test } from 'vitest';
import { RedirectRules, rulesInRedirects } from '../../../shared/local/folder/redirect-rules.ts';
import { checkFolder } from '../../support/folder.ts';
import { anchors } from '../../support/site.ts';

test.each([
  ['/old/ /new', '/old', '/new'],
  ['/old /new # moved', '/old/?a=1', '/new?a=1'],
  ['/old /new#part', '/old?a=1', '/new?a=1#part'],
  ['/old /new', '/OLD', null],
  ['/old /new', '/old/more', null],
  ['/ /en/', '/', '/en/'],
  ['/blog/* /p/:splat', '/blog', '/p/'],
  ['/blog/* /p/:splat', '/blog/a/b/', '/p/a/b/'],
  ['/blog/* /p/:splat', '/blogs', null],
  ['/blog* /p/:splat', '/blogs/a', '/p/s/a'],
  ['/n/:year/:month /b/:year-:month.html', '/n/1/2/', '/b/1-2.html'],
  ['/n/:year/:month /b', '/n/1', null],
  ['/s id=:id /b/:id', '/s?id=4&x=1', '/b/4'],
  ['/s id=:id /b/:id', '/s', null],
  ['/s id=4 /b', '/s?id=5', null],
  ['/* /first\n/a /second', '/a', '/first'],
  ['/a /au 302 Country=au,nz\n/a /all', '/a', '/all'],
  ['/a /en Language=en', '/a', null],
  ['/a/* 200! Role=admin', '/a/b', null],
  ['https://a.example/* https://b.example/:splat 301!', '/x', 'https://b.example/x'],
  ['https://old.example/* https://a.example/:splat 301!', '/x', null],
])('%j sends %s to %s', (text, target, to) => {
  const rules = new RedirectRules(rulesInRedirects(text, '_redirects'), 'https://a.example/');
  expect([rules.match(target, false)?.to ?? null, rules.mistakes]).toEqual([to, []]);
});

const RULES = `# moved
/kept.html\t/nowhere
/forced.html  /new.html#no  301!
/app/*  /new.html  200
/lost  /nowhere  200
/shut/*  /new.html  410
/api/*  https://api.example/:splat  200
/fn  /.netlify/functions/fn  200
/typo new.html
`;

test.each([
  ['Unix', RULES],
  ['Notepad', `\ufeff${RULES.replaceAll('\n', '\r\n')}`],
  ['PowerShell', Buffer.from(`\ufeff${RULES.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('a file wins unless the rule is forced, as %s saves it', async (_, _redirects) => {
  const { dead, row, notes } = await checkFolder({
    'index.html': anchors('kept.html', 'forced.html', 'app/a/b', 'lost', 'shut/a', 'api/v1', 'fn'),
    ...{ 'kept.html': 'x', 'forced.html': 'x', 'new.html': 'x', _redirects },
  });
  expect(dead).toEqual(['/lost', '/shut/a']);
  expect(['/kept.html', '/forced.html', '/app/a/b', '/shut/a'].map((url) => row(url).status)).toEqual([
    200, 301, 200, 410,
  ]);
  expect(row('/api/v1').redirectsTo).toBe('https://api.example/v1');
  expect(notes[1]).toBe('_redirects:9 is ignored: it has no destination that starts with /, http:// or https://.');
});

test('under a base path, rules hold with it and without, and a move to www is no loop', async () => {
  const _redirects = 'https://a.example/* https://www.a.example/:splat 301!\n/a /new.html\n/repo/b /repo/new.html';
  const files = { 'index.html': anchors('a', 'b'), 'new.html': 'x', _redirects };
  const { row } = await checkFolder(files, { baseUrl: 'a.example/repo/' });
  expect([row('/repo/a').redirectsTo, row('/repo/b').redirectsTo]).toEqual(['/repo/new.html', '/repo/new.html']);
  expect((await checkFolder(files, { baseUrl: 'a.example' })).dead).toEqual(['/b']);
});

test('only what gets the catch-all rewrite is suspected', async () => {
  const files = { 'index.html': anchors('gone'), '200.html': 'Loading', _redirects: '/* /200.html 200' };
  const { urls } = await checkFolder(files);
  expect(urls.filter((row) => row.suspected).map((row) => row.url)).toEqual(['/gone']);
});

test('a loop is dead, and its lines are named', async () => {
  const _redirects = '/a /b\n/b /a\n/c/* /c/d/:splat\n/unlinked /unlinked/';
  const { dead, row, notes } = await checkFolder({ 'index.html': anchors('a', 'c/x'), _redirects });
  expect([dead, row('/c/x').reason]).toEqual([['/a', '/b', '/c/x'], 'redirect-loop']);
  expect(notes.slice(1, 4)).toEqual([
    '_redirects:1 makes a redirect loop, with line 2.',
    '_redirects:3 makes a redirect loop.',
    '_redirects:4 makes a redirect loop.',
  ]);
  await expect(checkFolder({ 'index.html': 'x', _redirects: '/* /en/:splat 302!' })).rejects.toThrow(
    /The home page never opens: .*_redirects:1 makes a redirect loop/,
  );
});
