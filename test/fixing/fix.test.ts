import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fix } from '../../shared/index.ts';
import { stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { checkFolder, folderOf, linkTo } from '../support/folder.ts';
import { anchors, movedTo, serve } from '../support/site.ts';
import { BUILT, expectFixed, side } from './expect-fixed.ts';

async function expectOwnFixed(files) {
  const root = folderOf(side(files, '$1'));
  return expectFixed((await checkFolder(root)).folder, root, side(files, '$2'));
}

test('Markdown keeps the form of each link, and code is left and listed', async () => {
  const { left } = await expectOwnFixed({
    'README.md': [
      '[a](«docs/Guide.md→docs/guide.md» "Title") [b](<«./docs/Guide.md→./docs/guide.md»>) ' +
        '[c](«/docs/Guide.md→/docs/guide.md»#setting-up)',
      '[d](docs/guide.md#«settingup→setting-up») [e](«docs/Guide.md#SettingUp→docs/guide.md#setting-up») [ref]',
      '[![alt](«Layout.png→layout.png»?raw=true)](«docs/Guide.md→docs/guide.md») ' +
        "<a href='«docs/Guide.md→docs/guide.md»'>f</a>",
      '[g](<«docs/My Notes.md→docs/my notes.md»>) [h](«docs/My%20Notes.md→docs/my%20notes.md») ' +
        '[i](«docs/CAFÉ.md→docs/café.md»)',
      '`[x](docs/Guide.md)` ``a ` [x](docs/Guide.md)`` ' +
        '\\[x\\](docs/Guide.md) docs/Guide.md <!-- [x](docs/Guide.md) -->',
      '- item\n\n    [in a list](«docs/Guide.md→docs/guide.md»)\n\n  ```\n  [x](docs/Guide.md)\n  ```',
      '| a |\n| - |\n| [t](«docs/Guide.md→docs/guide.md») `[x](docs/Guide.md)` |',
      '[ref]: «docs/Guide.md→docs/guide.md»',
    ].join('\n\n'),
    'docs/guide.md': '# Setting up\n[up](#«setingup→setting-up») [back](«../readme.md→../README.md»)',
    'docs/my notes.md': '[a](«Guide.md→guide.md»)',
    'docs/café.md': '[a](«Guide.md→guide.md»)\n',
    'layout.png': '.',
  });
  expect(left.map(({ line, why }) => [line, /code/.test(why)])).toEqual([9, 9, 9, 16, 21].map((line) => [line, true]));
});

test('HTML has links in attributes and styles, and none in its text', async () => {
  await expectOwnFixed({
    'index.html': [
      '<a class=x HREF = «About.html→about.html»>About.html</a> ' +
        '<a href=" «/About.html→/about.html»#t ">a</a> <a href="«About.html→about.html»?a=1&amp;b=2">q</a>',
      '<img srcset="«Layout.png→layout.png» 1x, «/Layout.png→/layout.png» 2x" ' +
        'style="background: url(«Layout.png→layout.png»)" alt="Layout.png">',
      '<style>a { background: url("«Layout.png→layout.png»") }</style>' +
        '<script>"<a href=About.html>"</script><pre>&lt;a href="About.html"></pre>',
      '<a href="about.html?a=1&amp;b=2">r</a><img src=layout.png><a href=d/>d</a><a href=about.html>a</a>',
    ].join('\n'),
    'd/index.html': '<base href="/"><a href="«About.html→about.html»">a</a>',
    'e/index.html': '<a href="«../About.html→../about.html»">a</a> <a href="«about.html→../about.html»">b</a>',
    'about.html': '<p id=t>About',
    'layout.png': '.',
  });
});

test.each([
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['mixed line ends', (text) => Buffer.from(`\ufeff${text.replace('\n', '\r\n')}`)],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a file with %s keeps every other byte', async (_, encode) => {
  const files = (link) => ({
    'README.md': encode(`# Café  \n\n    [a](Guide.md)\n\nVoilà [b](${link})\t`),
    'guide.md': '# G',
  });
  const root = folderOf(files('Guide.md'));
  await expectFixed((await checkFolder(root)).folder, root, files('guide.md'));
});

test('a wrapped URL of reStructuredText is one link, and a table takes one of the same length', async () => {
  const other = await serve({ '/a/long': movedTo('/b%20c_'), '/a/': movedTo('/d'), '/b%20c_': 'B', '/d': 'D' });
  const at = other.origin;
  const site = await serve({ '/': anchors(`${at}/a/long`, `${at}/a/`, '/Intro', '/intro'), '/intro': 'Hello' });
  const text = (one, two, three) =>
    `\`x <${one}>\`_\n\n.. _y:\n   ${two}\n.. _label:\n\n/Intro\n\n` +
    `+---------------+\n| \`z <${three}>\`_ |\n+---------------+\n`;
  const root = folderOf({ 'index.rst': text(`${at}/a/\nlong`, `${at}/a/\n   long`, '/Intro') });
  await expectFixed((await census(site)).folder, root, {
    'index.rst': text(`${at}/b%20c%5F`, `${at}/b%20c%5F`, '/intro'),
  });
});

test("a fragment that a redirect names takes the place of the link's", async () => {
  const other = await serve({ '/old': movedTo('/all#part'), '/all': '<p id=part>All' });
  const site = await serve({
    '/': anchors('/a', '/b', '/c#own', `${other.origin}/old`),
    '/a': movedTo('/c#first'),
    '/b': movedTo('/d#first'),
    '/c': movedTo('/faq'),
    '/d': movedTo('/faq#last'),
    '/faq': '<p id=first>A<p id=last>B<p id=own>C',
  });
  const files = {
    'index.md': `[a](«/a→/faq#first») [b](«/b#own→/faq#last») [c](«/c→/faq»#own) <${other.origin}/«old→all#part»>`,
  };
  await expectFixed((await census(site)).folder, folderOf(side(files, '$1')), side(files, '$2'));
});

test('only a permanent redirect to a page of its own is a move', async () => {
  const other = await serve({
    '/old': movedTo('/new(1'),
    '/new(1': 'New',
    '/for-now': movedTo('/new(1', 302),
    '/gone': movedTo('/'),
    '/': 'Home',
  });
  const at = other.origin;
  const site = await serve({
    '/': anchors(`${at}/old`, `${at}/for-now`, `${at}/gone`, '/a', '/soft', '/members'),
    '/a': movedTo('/b', 308),
    '/b': '<p id=x>B',
    '/members': movedTo('/login'),
    '/login': 'Who?',
    '/missing': '<title>Not found</title>Page not found',
    '*': movedTo('/missing'),
  });
  const files = {
    'index.md':
      `[${at}/old](«${at}/old→${at}/new%281»#x) <«${at}/old→${at}/new(1»> ` +
      `See «${at}/old→${at}/new%281». ${at}/older [a](«a→b»#x)\n` +
      `[t](${at}/for-now) [g](${at}/gone) [s](/soft) [m](/members)`,
  };
  await expectFixed((await census(site)).folder, folderOf(side(files, '$1')), side(files, '$2'));
});

test('it follows no symbolic link out of the folder, and keeps one within and the mode of a file', async () => {
  const text = anchors('/guide/Setup/');
  const outside = folderOf({ 'a.html': text });
  const root = folderOf({
    'out.html': linkTo(join(outside, 'a.html')),
    away: linkTo(outside),
    'own.html': text,
    'alias.html': linkTo('own.html'),
  });
  chmodSync(join(root, 'own.html'), 0o750);
  const { changed, notes } = await fix((await checkFolder(BUILT)).folder, root, { write: true });
  expect([changed.map(({ file }) => file), notes.length]).toEqual([['own.html'], 2]);
  expect([join(outside, 'a.html'), join(root, 'alias.html')].map((path) => readFileSync(path, 'utf8'))).toEqual([
    text,
    anchors('/guide/setup/'),
  ]);
  expect(statSync(join(root, 'own.html')).mode & 0o777).toBe(0o750);
});

test.each([
  ['report', '800cd96'],
  ['stack/report', 'c372565'],
])('%s of %s serves', async (path, release) => {
  expect(await fix(stored(path, release), folderOf({ 'index.html': anchors('news.html') }))).toMatchObject({
    changed: [],
    withoutFix: 1,
  });
});
