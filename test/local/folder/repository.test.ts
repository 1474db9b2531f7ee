import { expect, test } from 'vitest';
import { countStoredWords, localFolder } from '../../../shared/index.ts';
import { checkFolder, linkTo } from '../../support/folder.ts';
import { range } from '../../support/site.ts';

const REPOSITORY = {
  '.git/HEAD': '',
  '.github/README.md': '[a](../README.md) [b](/docs/use.md) [c](../../../issues)\n[d](../.github/gone.md)',
  '.github/PULL_REQUEST_TEMPLATE.md': '[a](../blob/main/README.md)',
  'README.md': `# Tool net
[a](src) [b](src/a.ts#L10-L12) [c](docs#Guide) [d](docs/use.md?plain=1#L3) [e](../../wiki) [f](page.html#x) [n](docs/use.md/)
[g](.github/PULL_REQUEST_TEMPLATE.md) [h](#readme) [i](docs/use.md#user-content-use) [j](alias.md)
[k](docs/#nope) [l](Src/a.ts) [m](docs/use)`,
  'alias.md': linkTo('docs/use.md'),
  'docs/README.md': '# Guide\n[a](use.md) [b](/src/a.ts) [c](/docs/lost.md) [d](../README.md#no)',
  'docs/use.md': '# Use\n`net` **n**et <!-- net --> [a](README.md) [x](net.md)',
  'page.html': '<a href="source-only">',
  'src/a.ts': '',
};

test('a repository is checked as GitHub shows it, and its words are those of the pages', async () => {
  const { faults, report, folder } = await checkFolder(REPOSITORY, { words: ['net'] });
  expect(faults).toEqual([
    'dead /.github/gone.md .github/README.md:2',
    'dead /Src/a.ts README.md:4',
    'dead /docs/lost.md docs/README.md:2',
    'dead /docs/net.md docs/use.md:2',
    'dead /docs/use README.md:4',
    'fragment /README.md#no docs/README.md:2',
    'fragment /docs/#nope README.md:4',
  ]);
  const { words } = await countStoredWords(localFolder(folder), ['net']);
  expect([report.words.net, words[0].count]).toEqual([3, 3]);
});

test.each([
  [['docs/README.md'], ['/docs/lost.md', '/README.md#no']],
  [['docs'], ['/docs/lost.md', '/docs/net.md']],
  [
    ['docs', '.github/README.md'],
    ['/.github/gone.md', '/docs/lost.md', '/docs/net.md', '/README.md#no'],
  ],
])('of %j, only their own problems are reported', async (starts, urls) => {
  const { faults } = await checkFolder(REPOSITORY, {}, { starts });
  expect(faults.map((fault) => fault.split(' ')[1])).toEqual(urls);
});

test('a link above the top is malformed if GitHub can have nothing there, and else is said to be unchecked', async () => {
  const theirs = ['../../issues', '../v1.2', '../next/a.md', '../../blob/dev/a.md', '../../../three.js', '/../../wiki'];
  const linesOf = (links) => links.map((link) => `[a](${link})`).join('\n');
  const { faults, notes } = await checkFolder({
    'README.md': linesOf(theirs),
    'docs/a.md': linesOf(['../../x.md#y', '../../../logo.png', '../../../docs/a.md', '../README.md']),
  });
  expect(faults).toEqual([
    'malformed ../../../docs/a.md docs/a.md:3',
    'malformed ../../../logo.png docs/a.md:2',
    'malformed ../../x.md#y docs/a.md:1',
  ]);
  expect(notes).toContainEqual(expect.stringMatching(/^6 links were not checked, .*: README.md:1, .*:5 and 1 more.$/));
});

test('the links that leave a part of a repository are named as unchecked', async () => {
  const { notes } = await checkFolder(REPOSITORY, {}, { starts: ['docs'] });
  expect(notes).toContainEqual(
    expect.stringMatching(/^Links that leave docs were not checked: .src.a.ts, .README.md. /),
  );
});

test('an empty README is no gap, and a site beside it is named as unchecked', async () => {
  const { report, notes } = await checkFolder({ 'README.md': '', 'en/index.html': '<a href="gone">' });
  expect([report.complete, report.gaps]).toEqual([true, []]);
  expect(notes).toContain('The HTML pages in en were not checked. Give that folder to check them.');
});

test("a shell's long list of files is one repository", async () => {
  const starts = range(120, (index) => `${index}.md`);
  const files = Object.fromEntries(starts.map((name) => [name, '[a](gone)']));
  const { faults, report } = await checkFolder(files, {}, { starts });
  expect([faults.length, report.folders.length]).toEqual([120, 1]);
});

test("with the repository's address, absolute links to it are answered from the folder", async () => {
  const baseUrl = 'https://git.example/me/tool/blob/main/';
  const { dead } = await checkFolder({ 'README.md': `[a](/a.md) <${baseUrl}b.md>`, 'a.md': 'a' }, { baseUrl });
  expect(dead).toEqual(['/me/tool/blob/main/b.md']);
});
