import fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { casesOf } from '../../support/random.ts';
import { collapse, PAGE_URL, read } from '../pages.ts';

const names = (list) => list.split(' ');
const HTML = 'http://www.w3.org/1999/xhtml';
const PARTING = names('br button caption dd div dl dt h1 h2 hr li p pre section table tbody td textarea th tr ul xmp');
const UNSHOWN = names('iframe noframes script style template title video');
const URL_ATTRIBUTES = { a: 'href', iframe: 'src', img: 'src', script: 'src', td: 'background', video: 'src' };

/** Reads the tree that a browser with scripts off would build. */
function readTree(html) {
  const urls = new Set();
  const ids = new Set();
  const walk = (node) => {
    if (node.nodeName === '#text') return node.value;
    const attributes = Object.fromEntries((node.attrs ?? []).map(({ name, value }) => [name, value]));
    const isHtml = node.namespaceURI === HTML;
    const written = attributes[isHtml ? URL_ATTRIBUTES[node.tagName] : 'href'];
    if (written) urls.add(new URL(written, PAGE_URL).href.split('#')[0]);
    if (written === '' && node.tagName === 'a') urls.add(PAGE_URL);
    if (attributes.id) ids.add(attributes.id);
    const text = (node.childNodes ?? []).map(walk).join('');
    if ('hidden' in attributes || (isHtml ? UNSHOWN : names('desc script style title')).includes(node.tagName))
      return '';
    return (isHtml ? PARTING : names('foreignObject text')).includes(node.tagName) ? ` ${text} ` : text;
  };
  const text = collapse(walk(parse(html, { scriptingEnabled: false })));
  return { text, urls: [...urls].sort(), ids: [...ids].sort() };
}

function summary({ text, links, anchors }) {
  const distinct = (values) => [...new Set(values)].sort();
  return { text: collapse(text), urls: distinct(links.map((link) => link.url)), ids: distinct(anchors) };
}

const BLOCKS = names('div p p ul li li dl dt dd h1 h2 pre section button');
const TABLES = names('table table tbody tr td td th caption');
const FORMATTING = names('b i font a');
const INLINE = names('span noscript x-card');

const anyCase = (tags) => fc.constantFrom(...tags, ...tags.map((tag) => tag.toUpperCase()));
const startTag = (tags, attributes = '') => anyCase(tags).map((tag) => `<${tag}${attributes}>`);
const endTag = (tags) => anyCase(tags).map((tag) => `</${tag}>`);
const text = fc.constantFrom(
  'w§',
  'w§',
  ' w§',
  'w§\r\n',
  ' ',
  'n&#101;t',
  '&amp;',
  '&copy=',
  '&nbsp;',
  '1 < 2',
  '&no;',
);
// Each § becomes a number of its own, so that a misplaced word or link shows.
const leaf = fc.constantFrom(
  '<br>',
  '</br>',
  '<hr>',
  '<br hidden>',
  '<img src=i§.png id=i§>',
  '<img src="a§" src="b§"/>',
  '<a href="l§?a=1&amp;b=2&copy=3">',
  "<A\nHREF = ' ../l§ '>",
  '<!-- <a href=no§> -->',
  '<!-->',
  '<![CDATA[ x > w§ ]]>',
  '<?php w§ ?>',
  '<script src=s§>"<a href=no§>"</script>',
  '<script><!-- "<script></script><a href=no§>" --></script>',
  '<style>p > a { }</style>',
  '<title>t§ <a href=no§></title>',
  '<textarea>w§ &lt;<a href=no§></textarea>',
  '<xmp>w§&amp;<b></xmp>',
  '<iframe src=f§><a href=no§></iframe>',
  '<noframes><a href=no§>w§</a></noframes>',
  '<template><p id=no§>w§<a href=no§><td></template>',
  '<svg><title>t§</title><use xlink:href="u§"/><text>w§<![CDATA[<c§>]]></text></svg>',
  '<svg><style>a{}</style><a href=v§><text>w§</a><foreignObject><p>w§</p></foreignObject></svg>',
  '<svg><g><path/><p>',
);

function page(...parts) {
  const doctype = fc.constantFrom('', '<!DOCTYPE html>');
  return fc
    .tuple(doctype, fc.array(fc.oneof(text, text, leaf, ...parts), { maxLength: 40, size: 'max' }))
    .map(([start, body]) => {
      let number = 0;
      return start + body.join('').replaceAll('§', () => String(number++));
    });
}

function agree(pages) {
  const property = fc.property(pages, (html) => void expect(summary(read(html))).toEqual(readTree(html)));
  fc.assert(property, { seed: 20_261_231, numRuns: casesOf(3000) });
}

test('any mix of the marks that part tokens is split as a browser splits it', () => {
  const piece = fc.constantFrom(
    ...`< </ > /> = " ' <!-- --> --!> - <! <? <span <a </a </span id=e§ href=l§ <script </script <textarea </TEXTAREA`.split(
      ' ',
    ),
    ...'& &amp &amp; &notit; &nGt; &#x1F600; &#0; &#150 &#xd800; &# é 网 😀 w§'.split(' '),
    ...[' ', ' ', '\n', '\r', '\f', '>', '<span>', '</span>'],
  );
  agree(page(...Array(12).fill(piece)).filter((html) => !/<(svg|template)/.test(html)));
});

test('unclosed and misnested tags give the text, links and anchors of a real tree', () => {
  const all = [...BLOCKS, ...FORMATTING, ...INLINE];
  agree(page(startTag(all), startTag(all, ' id=e§'), endTag(all), startTag(TABLES), endTag(TABLES)));
});

test('a hidden block ends where a browser ends it, with or without an end tag', () => {
  const all = [...BLOCKS, ...TABLES, ...FORMATTING, ...INLINE];
  agree(page(startTag(all), startTag(TABLES), startTag([...BLOCKS, ...TABLES], ' hidden'), endTag(all)));
});

test('a hidden inline element ends where a browser ends it', () => {
  const inline = [...FORMATTING, 'span', 'x-card'];
  agree(
    page(startTag(inline), startTag(inline, ' hidden'), endTag(inline)).filter((html) => !html.includes('<path/>')),
  );
});

test('a block that a late end tag moves out of a hidden inline element is shown', () => {
  expect(collapse(read('<b><span hidden>no<p>text</b>').text)).toBe('text');
  const [formatting, inline] = [names('b i'), names('span x-card video')];
  const parts = [startTag(formatting), startTag(inline), startTag(inline, ' hidden'), endTag(formatting)];
  agree(
    page(...parts, ...parts, startTag(names('div p li')), startTag(names('div p td table')), endTag(names('div span'))),
  );
});
