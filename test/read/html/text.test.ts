import { describe, expect, test } from 'vitest';
import { pathsIn, read, textOf } from '../pages.ts';

test.each([
  ['<title>no</title><style>no</style><script>no</script><!-- no --><p title=no>yes', 'yes'],
  ['<template>no</template><div hidden><p>no</p></div><p hidden=until-found>no<p>yes', 'yes'],
  ['<noscript>a</noscript> <details>b</details><p style="display:none">c', 'a b c'],
  ['n<b>e</b>t<wbr>w<img>o<span>r</span><x-y>k', 'network'],
  ['a<br>b<hr>c<div>d</div>e<li>f<table><td>g<td>h</table>', 'a b c d e f g h'],
  ['<select><option>a<option>b</select><button>c</button><textarea>d &lt;b></textarea>', 'a b c d <b>'],
  ['a</div>b<td>c</p>d', 'abc d'],
  ['a<div hidden>no</div>b', 'ab'],
  ['<ul><li hidden>no<li>yes</ul>', 'yes'],
  ['<p><b hidden>no<p>no</b>yes', 'yes'],
  ['<img hidden>yes<span hidden/>no', 'yes'],
  ['a<table hidden>b<tr><td>no</table>', 'ab'],
  ['<video>no</video><iframe>no</iframe><canvas>a</canvas> <ruby>b<rp>(<rt>c<rp>)</ruby>', 'a bc'],
  ['<svg><title>no</title><desc>no</desc><text>a</text><text>b</text></svg>', 'a b'],
  ['net&shy;wo\u00adrk&nbsp;n&#101;t &copy &amp;lt; \0x', 'network net © &lt; x'],
  ['<body hidden>no', ''],
  ['<frameset><frame src=a><noframes>no</noframes></frameset><body>no', ''],
  ['a <plaintext><b>&amp;</plaintext>', 'a <b>&amp;</plaintext>'],
  ['yes</b no', 'yes'],
  ['yes<br /', 'yes'],
])('%j shows %j', (html, text) => {
  expect(textOf(html)).toBe(text);
});

test('XHTML closes empty elements and shows CDATA', () => {
  const html = '<html><head><title/><script src="/s"/></head><body><p hidden=""/>a <![CDATA[<b>]]><a href="/x"/>c';
  expect(textOf(html, { xhtml: true })).toBe('a <b>c');
  expect(pathsIn(html, { xhtml: true })).toEqual(['/s', '/x']);
});

test.each([
  ['<title>\n R&amp;D  <b> </title><title>second</title>', 'R&D <b>'],
  ['<svg><title>icon</title></svg><p>text', ''],
  [`<title>${'x'.repeat(999)}</title>`, 'x'.repeat(300)],
])('title %#', (html, title) => {
  expect(read(html).title).toBe(title);
});

test('anchors are ids, and the names of <a>', () => {
  const html = `<body id=top1><h2 ID="café">y</h2><a name=old id="R&amp;D"></a><input name=no><p hidden id=h>
    <template id=t><p id=no></template><svg><g id=g /></svg>`;
  expect(read(html).anchors).toEqual(['top1', 'café', 'R&D', 'old', 'h', 't', 'g']);
});

test.each([
  ['<input type=PASSWORD>', true],
  ['<input type=text name=password>', false],
  ['<template><input type=password></template>', false],
])('password field in %s: %s', (html, expected) => {
  expect(read(html).hasPasswordField).toBe(expected);
});

// Quadratic work on any of these would outlast the test run.
describe('the end of a hostile page is still read', () => {
  const many = (text) => text.repeat(100_000);
  test.each([
    ['nested blocks', many('<div>')],
    ['nested tables', many('<table><td>x')],
    ['unclosed formatting', many('<font><p>x')],
    ['misnested formatting', many('<b><div></b>')],
    ['stray end tags', many('<span>') + many('</i></div></p></li></td>')],
    ['unknown tags', Array.from({ length: 100_000 }, (_, index) => `<x-${index}>`).join('')],
    ['CDATA openers', many('<![CDATA[>')],
    ['nested scripts', many('<script><!--<script></script>--></script>')],
    ['a huge srcset and label', `<img srcset="${many('a 1x,')}" alt="${many('b  ')}">`],
    ['huge embedded data', `<p style="background:url(data:,${many('AAAAAAAAAA')})">`],
  ])('%s', (_, start) => {
    const page = read(`${start}<p hidden>no</p><p><a href=/end>end</a>`);
    expect(page.links.at(-1)).toMatchObject({ url: 'http://site.test/end', text: 'end' });
    expect(page.text).not.toContain('no');
  });

  test('depth does not reveal hidden text', () => {
    expect(textOf(`<div hidden>${many('<div>')}no`)).toBe('');
    expect(textOf(`${many('<div>')}<div hidden><p>no<b>no`)).toBe('');
  });

  test('line ends are counted once all through a long page', () => {
    expect(read(`x${'\r\n'.repeat(1_200_000)}<a href=/x>`).links[0].line).toBe(1_200_001);
  });

  test('a huge base URL is not multiplied without end', () => {
    const { links } = read(`<base href=/${many('aaaaaaaaaa')}/>${many('<a href=x>')}`);
    expect(links).toHaveLength(250);
  });
});

test('a text of any length, in any script, is whole, and leaves nothing in the next page', () => {
  const text = 'é网😀&amp; '.repeat(60_000);
  expect(read(`<p>${text}<a href=a>b</a>`).text.trim()).toBe(`${text.replaceAll('&amp;', '&')}b`);
  expect(read('<iframe srcdoc="<a href=in>inner</a>"></iframe>outer')).toMatchObject({
    text: 'outer',
    links: [{ text: 'inner' }],
  });
});
