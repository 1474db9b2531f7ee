import { expect, test } from 'vitest';
import { readMarkdown } from '../../../shared/read/markdown/read-markdown.ts';
import { checkFolder } from '../../support/folder.ts';

const TOP = 'http://site.localhost/';
const read = (text, dialect) =>
  readMarkdown(Buffer.from(text), { url: `${TOP}a.md`, charset: null, xhtml: false }, TOP, dialect);
const linksIn = (text, dialect) => read(text, dialect).links.map(({ url, line }) => `${url.replace(TOP, '')}:${line}`);

test.each([
  [
    "import A from './a.js';\nexport const b = {\n  u: 'https://a.example/',\n\n  c: '[x](no.md)' };\n\n[a](b.md)",
    ['b.md:7'],
  ],
  ['<Tabs>\n  <Tab label="a > b" items={[{ a: 1 }]}>\n\n      [a](b.md)\n\n  </Tab>\n</Tabs>', ['b.md:4']],
  ['<div>\n[a](b.md)\n</div>', ['b.md:2']],
  [
    '<img src={picture} />\n<img src={"a.png"} {...rest} />\n<a\n  style={{ a: 1 }}\n  href="b.md">c</a>',
    ['a.png:2', 'b.md:5'],
  ],
  ['<Card href="card.md" /> <Image src="a.png" /> <>[a](b.md)</>', ['b.md:1']],
  ['{/* [a](no.md)\n\n[b](no.md) */}\n<!-- [c](no.md) -->\n[d](b.md)', ['b.md:5']],
  ['```js\n{/* [a](no.md)\n```\n`<!--` [a](b.md) `-->` */}', ['b.md:4']],
  ['Do not\nimport [a](b.md), if 1 < 2', ['b.md:2']],
  ['[a](/docs/intro) [b](../api) ![c](/img/c.png) [d](@site/d.pdf) [e](v1.2) [f](./f.pdf)', ['f.pdf:1']],
])('the MDX %j links to %j', (text, links) => {
  expect(linksIn(text, 'mdx')).toEqual(links);
});

test.each([
  ['# Guide {#Start}', 'gfm'],
  ['# Guide {: #start .wide }', 'gfm'],
  ['Guide {.wide #start}\n===', 'gfm'],
  ['# Guide \\{#start}', 'mdx'],
  ['# Guide {/* #start */}', 'mdx'],
  ['# Guide [#start]', 'mdx'],
])('%j names its heading', (text, dialect) => {
  expect(read(text, dialect)).toMatchObject({ title: 'Guide', anchors: expect.arrayContaining(['start']) });
});

test('MDX files are pages, and their routes are named in a note', async () => {
  const { faults, notes } = await checkFolder({
    'README.md': '[a](docs/guide.mdx#start) [b](docs/guide.mdx#guide-start) [c](docs/guide.mdx#nope)',
    'docs/guide.mdx': '# Guide {#start}\n\n<Tip>[next](./gone.mdx)</Tip>\n\n[route](/docs/other)',
    'docs/unlinked.mdx': '![a](lost.png)',
  });
  expect(faults).toEqual([
    'dead /docs/gone.mdx docs/guide.mdx:3',
    'dead /docs/lost.png docs/unlinked.mdx:1',
    'fragment /docs/guide.mdx#nope README.md:1',
  ]);
  expect(notes).toContainEqual(expect.stringMatching(/^1 link was not checked.* docs\/guide.mdx:5\.$/));
});

const WIKI = {
  '.git/HEAD': '',
  'A.md': 'First by name',
  'Home.md': `[a](Getting-Started) [[getting started]] [[Begin|Getting Started#install]] [b](wiki/Why%3F) [[Why?]] [[Step: one]]
[[Missing Page]] [c](Getting-Started#nope) [d](guides)
[e](../issues) [f](/you/tool/pulls) [g](Home/_history) [[Old]] \`[[code]]\` [[1]](A) [[images/plan.png|alt=Plan]] [[_TOC_]]`,
  'guides/Getting-Started.md':
    '## Install\n[a](Home) [b](./A) [c](../wiki/A) ![d](images/plan.png) [e](#install) ![f](/images/plan.png)\n[[lost.png]]',
  '_Sidebar.md': '[[Home]] [[Gone]]',
  'Why?.md': 'Because',
  'Step:-one.md': 'One',
  'Old.rst': 'Old',
  'images/plan.png': '.',
};
const inFolder = (name) => Object.fromEntries(Object.entries(WIKI).map(([path, text]) => [`${name}/${path}`, text]));

test("a wiki's links name pages by their titles", async () => {
  const { faults, report } = await checkFolder(inFolder('tool.wiki'), {}, { starts: ['tool.wiki'] });
  expect(faults.map((fault) => fault.replace('tool.wiki/', ''))).toEqual([
    'dead /Gone _Sidebar.md:1',
    'dead /Missing-Page Home.md:2',
    'dead /guides Home.md:2',
    'dead /lost.png guides/Getting-Started.md:3',
    'fragment /Getting-Started#nope Home.md:2',
  ]);
  expect(report.startUrls).toEqual([`${TOP}Home.md`]);
});

test("a wiki's subfolder is checked against all of it, at its address on GitHub", async () => {
  const files = {
    ...inFolder('tool.wiki'),
    'tool.wiki/guides/B.md': 'https://github.com/you/tool/wiki/a [b](https://github.com/you/tool/wiki)',
  };
  const { dead } = await checkFolder(
    files,
    { baseUrl: 'https://github.com/you/tool/wiki' },
    { starts: ['tool.wiki/guides'] },
  );
  expect(dead).toEqual(['/you/tool/wiki/lost.png']);
});
