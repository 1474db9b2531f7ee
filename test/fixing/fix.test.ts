import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fix } from '../../shared/index.ts';
import { filesIn, stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { checkFolder, folderOf, linkTo } from '../support/folder.ts';
import { anchors, movedTo, serve } from '../support/site.ts';

/** In these sources, `«a→b»` is `a` before the fix and `b` after it. */
const side = (files, which) =>
  Object.fromEntries(
    Object.entries<string>(files).map(([name, text]) => [name, text.replace(/«(.*?)→(.*?)»/g, which)]),
  );

/** The diff applies, writing does the same, and a second run changes nothing. */
async function expectFixed(report, root, expected) {
  const copy = join(scratchFolder(), 'copy');
  cpSync(root, copy, { recursive: true });
  const fixes = await fix(report, root);
  expect(filesIn(root)).toEqual(filesIn(copy));
  await fix(report, root, { write: true });
  const texts = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')]));
  expect(texts(filesIn(root))).toEqual(texts(expected));
  execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], { cwd: copy, input: fixes.diff });
  expect(filesIn(copy)).toEqual(filesIn(root));
  expect((await fix(report, root)).diff).toHaveLength(0);
  return fixes;
}

async function expectOwnFixed(files) {
  const root = folderOf(side(files, '$1'));
  return expectFixed((await checkFolder(root)).folder, root, side(files, '$2'));
}

async function expectSourcesFixed(built, files, settings = {}) {
  return expectFixed((await checkFolder(built, settings)).folder, folderOf(side(files, '$1')), side(files, '$2'));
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

const BUILT = {
  'index.html': anchors('guide/setup/', 'guide/usage/', '2020/03/01/hello.html'),
  'guide/setup/index.html': '<h2 id=install>Install</h2><img src=../layout.png>',
  'guide/layout.png': '.',
  'guide/usage/index.html': anchors('../setup/#instal', '/guide/Setup/', '../Setup/', 'Setup.md', 'Layout.png'),
  '2020/03/01/hello.html': anchors('../../../guide/Setup/'),
};

test("MkDocs's links name source files, and go on doing so", async () => {
  await expectSourcesFixed(BUILT, {
    'mkdocs.yml': '',
    'README.md': '[a](Setup.md)',
    'docs/guide/setup.md': '# Setup',
    'docs/guide/layout.png': '.',
    'docs/guide/usage.md':
      '[a](setup.md#«instal→install») [b](«Setup.md→setup.md») ![c](«Layout.png→layout.png»)\n\n' +
      '!!! note\n\n' +
      '    [d](«Setup.md→setup.md»)\n\n' +
      '        [code](Setup.md)\n',
    'site/guide/usage/index.html': anchors('/guide/Setup/'),
  });
});

test("Hugo's links start from the page, and its shortcodes and layouts have some", async () => {
  await expectSourcesFixed(BUILT, {
    'hugo.toml': '',
    'content/guide/setup/index.md': '# Setup',
    'content/guide/first.md':
      '---\n' +
      'slug: usage\n' +
      '---\n' +
      '[a](«../Setup/#Installl→../setup/#install») [b](«Setup.md→../setup/») ' +
      '[c]({{< ref "setup#«instal→install»" >}}) {{< figure src="«Layout.png→../layout.png»" >}}\n\n' +
      '{{< highlight md >}}\n' +
      '[x](../Setup/)\n' +
      '{{< /highlight >}}',
    'layouts/partials/menu.html':
      '<a {{ if .X }}class="on"{{ end }} href="«/guide/Setup/→/guide/setup/»">a</a> ' +
      '<a href="{{ "«guide/Setup/→guide/setup/»" | relURL }}">b</a>',
  });
});

test("Jekyll's posts, permalinks and base path are known", async () => {
  const built = {
    ...BUILT,
    'guide/usage/index.html': anchors(
      '../setup/#instal',
      '/blog/guide/Setup/',
      '/guide/setup/',
      '/blog/blog/guide/setup/',
    ),
  };
  await expectSourcesFixed(
    built,
    {
      '_config.yml': '',
      'start.md': '---\npermalink: /guide/setup/\n---\n',
      '_posts/2020-03-01-hello.markdown': '---\ntitle: Hi\n---\n[a](«../../../guide/Setup/→../../../guide/setup/»)',
      'guide/usage.md':
        '---\n' +
        '---\n' +
        '[a]({{ site.baseurl }}«/guide/Setup/→/guide/setup/») ' +
        "[b]({{ '«/guide/Setup/→/guide/setup/»' | relative_url }}) " +
        '[e](«{{ site.baseurl }}→»{% link start.md %}#«Install→install») ' +
        '[c]({% link start.md %}#«instal→install») [d](«/guide/setup/→/blog/guide/setup/»)',
    },
    { baseUrl: 'https://site.example/blog/' },
  );
});

test('MDX and reStructuredText have their own code', async () => {
  const { left } = await expectSourcesFixed(BUILT, {
    'docs/guide/02-usage.mdx':
      'import A from "/guide/Setup/"\n\n' +
      '<Tabs>\n' +
      '    [a](«../Setup/→../setup/») <Link to="«/guide/Setup/→/guide/setup/»">b</Link>\n' +
      '</Tabs>\n\n' +
      '```js\n' +
      '[x](/guide/Setup/)\n' +
      '```',
    'docs/other.rst': [
      '`a <«/guide/Setup/→/guide/setup/»>`_ ``not `a </guide/Setup/>`_ `` `unknown <../Setup/>`_',
      'Title\n```````\n`b <«/guide/Setup/→/guide/setup/»>`_ ``code`` and ``unclosed',
      '.. _name: «/guide/Setup/→/guide/setup/»',
      'More ``code``',
      'Example::\n\n    `x </guide/Setup/>`_',
      '.. note::\n\n   `b <«/guide/Setup/→/guide/setup/»>`__',
      '.. code-block:: rst\n\n   `x </guide/Setup/>`_',
      '+-----------------------------+\n| `x </guide/setup/#instal>`_ |\n+-----------------------------+',
    ].join('\n\n'),
  });
  const reasons = left
    .filter(({ file }) => file?.endsWith('.rst'))
    .map(({ why }) => /code|table|not clear/.exec(why)[0]);
  expect(reasons).toEqual(['code', 'not clear', 'code', 'code', 'table']);
});

test("Docusaurus's pages are named by their ids, in each release, and its links may start at the docs' top", async () => {
  const release = (top, anchor) => ({
    [`${top}/api.html`]: `<title>Globals</title><h2 id=${anchor}>A</h2>`,
    [`${top}/cli.html`]: `<title>Options</title>${anchors('api#set-up', 'api#skip', `/${top}/api`)}`,
  });
  const sources = (folder, fragment) => ({
    [`${folder}/GlobalAPI.md`]: '---\nid: api\ntitle: Globals\n---\n',
    [`${folder}/Options.mdx`]:
      `---\nid: cli\n---\n[a](GlobalAPI.md#${fragment}) ` + `[b](/GlobalAPI.md#${fragment}) [c](api#${fragment})`,
  });
  await expectSourcesFixed(
    {
      'index.html': anchors('docs/cli', 'docs/next/cli', 'docs/1.0/cli'),
      ...release('docs/next', 'set-up'),
      ...release('docs', 'setup'),
      ...release('docs/1.0', 'set_up'),
    },
    {
      ...sources('docs', 'set-up'),
      ...sources('website/versioned_docs/version-2.0', '«set-up→setup»'),
      ...sources('website/versioned_docs/version-1.0', '«set-up→set_up»'),
    },
  );
});

test('one link that the generator did not follow says nothing of the others', async () => {
  await expectSourcesFixed(
    { 'index.html': anchors('a.html#One', 'b.html#Two', 'a.md'), 'a.html': '<p id=one>A', 'b.html': '<p id=two>B' },
    {
      'index.md': '[a](a.md#«One→one») [b](b.md#«Two→two») [b](b.md) <a href="«a.md→a.html»">a</a>',
      'a.md': '',
      'b.md': '',
    },
  );
});

test("a picture of Sphinx's names its source file, not the copy", async () => {
  await expectSourcesFixed(
    { 'index.html': '<img src=shots/Debugger.png><img src=_images/debugger.png>', '_images/debugger.png': '.' },
    { 'index.rst': '.. image:: shots/«Debugger→debugger».png\n', 'shots/debugger.png': '.' },
  );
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
