import { expect, test } from 'vitest';
import { readDocument } from '../../../shared/read/readers.ts';

const read = (xml) => readDocument('svg', 'http://site.test/img/a.svg', { headers: {} }, Buffer.from(xml));

test.each([
  [
    '<svg><a xlink:href="/a#b"/><image href="i.png" xlink:href="old.png"/><use l:href="#x"/></svg>',
    ['/a#b', '/img/i.png', '/img/a.svg#x'],
  ],
  [
    '<?xml-stylesheet href="s.css"?><svg style="fill:url(#g)"><style>@import "t.css";</style></svg>',
    ['/img/s.css', '/img/t.css'],
  ],
  ['<svg><foreignObject><h:img src="/i.png"/></foreignObject></svg>', ['/i.png']],
  ['<svg xml:base="/other/"><image href="i.png"/></svg>', ['/img/i.png']],
  ['<svg xmlns="http://www.w3.org/2000/svg"><metadata><a href="/m"/></metadata><image href="data:,x"/></svg>', []],
  ['<!DOCTYPE svg PUBLIC "a" "http://a.test/svg.dtd" [<!ENTITY site "/x">]><svg><a href="&site;/y"/></svg>', []],
])('%s', async (xml, paths) => {
  const { links } = await read(xml);
  expect(links.map(({ url, fragment }) => url.slice(16) + (fragment && `#${fragment}`))).toEqual(paths);
});

test('it has its ids, and a link its line and text', async () => {
  const svg = await read('<svg id="all">\n<a href="/a"><text id="label">The <tspan>map</tspan></text></a></svg>');
  expect(svg).toMatchObject({ anchors: ['all', 'label'], links: [{ line: 2, text: 'The map' }] });
});

test('one that ends early, or nests without end, is not asked for its ids', async () => {
  for (const xml of ['<svg><g id="a">', `<svg>${'<g>'.repeat(100_000)}</svg>`])
    expect(await read(xml)).toMatchObject({ anchors: undefined, unread: 'document-damaged' });
});

test.each(['', 'Not found', '<html><body>Not found</body></html>', '\x89PNG'])('%j is a damaged one', async (xml) => {
  expect((await read(xml)).unread).toBe('document-damaged');
});
