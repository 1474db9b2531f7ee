import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, resume } from '../../../shared/index.ts';
import { wasMeantAsFolder, withFolderHint } from '../../../shared/local/folder/mistyped-folder.ts';
import { CensusError } from '../../../shared/model/census-error.ts';
import { toStartUrl } from '../../../shared/url/start-url.ts';
import { readFolder } from '../../support/command.ts';
import { checkFolder, folderOf, linkTo } from '../../support/folder.ts';
import { anchors } from '../../support/site.ts';

test('every page file is read once, and each problem names its file once', async () => {
  const { faults, having, row } = await checkFolder({
    'index.html': anchors('about', 'guide/index.html', 'index.html', 'gone', '#none'),
    'about.html': 'x',
    'guide/index.html': 'x',
    'a b/50% #1.htm': `\n${anchors('lost')}`,
    '.cache/x.html': anchors('no'),
    'node_modules/x/index.html': anchors('no'),
    ...Object.fromEntries(['report.html', 'report.json', 'urls.jsonl'].map((name) => [`out/${name}`, anchors('no')])),
  });
  expect(faults).toEqual([
    'dead /a%20b/lost a b/50% #1.htm:2',
    'dead /gone index.html:4',
    'fragment /#none index.html:5',
  ]);
  expect(having('ok')).toEqual(['/', '/a%20b/50%25%20%231.htm', '/about', '/guide/index.html', '/index.html']);
  expect(row('/a%20b/50%25%20%231.htm')).toMatchObject({ depth: null, foundOn: null });
});

test("an unlinked file's templates and an error page's own route are no links, but a linked page's are", async () => {
  const { faults } = await checkFolder({
    'index.html': anchors('{{ url }}'),
    '_static/macros.html': anchors("{{ pathto('a.css', 1) }}", 'http://{{ host }}/', '#{id}', 'real'),
    '404.html': `<link rel="canonical" href="/404/"><link rel="alternate" href="/fr/404/">\n${anchors('/help')}`,
  });
  expect(faults).toEqual([
    'dead /%7B%7B%20url%20%7D%7D index.html:1',
    'dead /_static/real _static/macros.html:4',
    'dead /help 404.html:2',
  ]);
});

test('a folder whose pages lie only in a subfolder is checked', async () => {
  const { faults, report } = await checkFolder({ '404.html': 'x', 'en/index.html': 'x', 'fr/a.html': anchors('b') });
  expect([report.startUrls, faults]).toEqual([['http://site.localhost/en/'], ['dead /fr/b fr/a.html:1']]);
  await expect(checkFolder({ 'a.txt': 'x' })).rejects.toThrow('has no index.html, no other page, and no Markdown');
});

test('a limit that leaves unlinked files unread is a gap', async () => {
  const { report } = await checkFolder({ 'index.html': 'x', 'a.html': 'x', 'b.html': 'x' }, { maxUrls: 2 });
  expect([report.stoppedBy, report.gaps[0].count]).toEqual(['max-urls', 1]);
});

test('a cancelled check resumes with its address and its unlinked pages', async () => {
  const root = folderOf({ 'index.html': 'x', 'a.html': anchors('gone'), CNAME: 'docs.example' });
  const [out, cancelling] = [join(dirname(root), 'out'), new AbortController()];
  const first = await crawl({ urls: [root] }, { out, signal: cancelling.signal, onProgress: () => cancelling.abort() });
  expect(first.report.stoppedBy).toBe('cancelled');
  expect(readFolder((await resume(out)).folder).dead).toEqual(['https://docs.example/gone']);
});

test('a link back to the folder is served and not searched, and one that leads astray is explained', async () => {
  const { faults, having, notes } = await checkFolder({
    'index.html': anchors('/v2/a.html', 'self.html', 'up/secret.html'),
    'a.html': anchors('/gone'),
    '.store/b.html': 'x',
    '.venv': linkTo('..'),
    '../secret.html': 'x',
    kept: linkTo('.store'),
    'self.html': linkTo('self.html'),
    up: linkTo('..'),
    v2: linkTo('.'),
  });
  expect(having('ok')).toEqual(['/', '/kept/b.html', '/v2/a.html']);
  expect(faults).toEqual(['dead /gone a.html:1', 'dead /self.html index.html:2', 'dead /up/secret.html index.html:3']);
  expect(notes.slice(1)).toEqual([
    'Cannot read self.html: it is a symbolic link that leads back to itself.',
    'up is a symbolic link that leads out of the folder, so it was not read.',
  ]);
});

// Root may read anything.
test.skipIf(process.getuid?.() === 0)('an unreadable file or folder is a gap, with its cause', async () => {
  const root = folderOf({ 'index.html': 'x', 'a.html': 'x', 'b/c.html': 'x' });
  for (const name of ['a.html', 'b']) chmodSync(join(root, name), 0);
  const { having, notes } = await checkFolder(root).finally(() => chmodSync(join(root, 'b'), 0o700));
  expect(having('unsure')).toEqual(['/a.html', '/b/']);
  expect(notes).toContain('Cannot read a.html: permission denied.');
});

test('a start point that is mistyped, or links to itself, is refused with the cause', async () => {
  const root = folderOf({ 'docs/index.html': 'x', loop: linkTo('loop') });
  await expect(crawl({ urls: [join(dirname(root), 'pubic/doc')] })).rejects.toThrow(`Did you mean ${root}/docs?`);
  await expect(crawl({ urls: [join(root, 'loop')] })).rejects.toThrow('a symbolic link that leads back to itself');
});

test.each([
  ['shard', 'The host name does not exist.', ' There is no folder shard either. Did you mean shared?'],
  ['intranet', 'The host name does not exist.', ' There is no folder intranet either.'],
  ['intranet', 'It answered with status 404.', ''],
])('%s, taken for a host, failed: %s', (typed, why, hint) => {
  const message = `Cannot start from http://${typed}/. ${why}`;
  expect(withFolderHint(new CensusError(message), [typed])).toHaveProperty('message', message + hint);
});

test.each([
  ['pubic', true],
  ['notes.md', true],
  ['docs.example', false],
])('without a name server, %s is taken for a mistyped path: %s', (typed, expected) => {
  const why = `Cannot start from ${toStartUrl(typed).url}. The name server gave no answer.`;
  expect(wasMeantAsFolder(why, [typed])).toBe(expected);
});

test('unlinked pages count once, however they spell their links to each other', async () => {
  const { report, faults } = await checkFolder({
    'index.html': 'home',
    'a.html': '<a href="b#no">b</a> <a href="c/index.html">c</a> <a href="b/">b</a>',
    'b.html': '<a href="a">a</a> <a href="c">c</a> <a href="c/index">c</a>',
    'c/index.html': 'c',
  });
  expect([report.kinds.html, faults]).toEqual([4, ['dead /b/ a.html:1', 'fragment /b.html#no a.html:1']]);
});
