import { expect, test } from 'vitest';
import { checkFolder, folderOf } from '../support/folder.ts';
import { anchors } from '../support/site.ts';
import { BUILT, expectFixed, side } from './expect-fixed.ts';

async function expectSourcesFixed(built, files, settings = {}) {
  return expectFixed((await checkFolder(built, settings)).folder, folderOf(side(files, '$1')), side(files, '$2'));
}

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
