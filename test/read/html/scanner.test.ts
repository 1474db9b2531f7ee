import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Attribute } from '../../../shared/read/html/attributes.ts';
import { sharedScanner } from '../../../shared/read/html/scanner-instance.ts';
import { TAGS } from '../../../shared/read/html/tags.ts';
import { read, readBothWays } from '../pages.ts';

const oneOf = (...values) => fc.constantFrom(...values);
const often = (weight, arbitrary) => ({ weight, arbitrary });
const joined = (...parts) => fc.tuple(...parts).map((pieces) => pieces.join(''));
const several = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
const inAnyCase = (names) => fc.tuple(names, fc.nat(9)).map(([name, dice]) => (dice ? name : name.toUpperCase()));

const word = fc.oneof(
  often(
    6,
    oneOf('w§', 'w§ ', ' ', '\n', '\r\n', '\r', '\t\f', 'é', '网', '😀', '\u00a0', '\u2003', '\ufeff', 'a\u00adb'),
  ),
  often(
    3,
    oneOf(...'& &amp; &amp &lt; &gt; &quot; &nbsp; &copy= &copy; &notit; &no; &nGt; &; &#; &#x; &#1a;'.split(' ')),
  ),
  oneOf(...'&#65; &#x4e2D; &#X41; &#65 &#0; &#10; &#13; &#150; &#xd800; &#x1F600; &#99999999999; &shy;'.split(' ')),
  oneOf('< ', '<3', '>', '=', '\0', '\v', 'long '.repeat(39), 'x'.repeat(199), ' '.repeat(400)),
);
const url = joined(
  oneOf(
    '',
    '',
    '',
    'p§',
    'same',
    '/r§',
    '../u',
    'page.html',
    '?q=é',
    '//o.test/',
    'http://u:p@o.test',
    'mailto:x',
    'htps://x',
    ' s ',
  ),
  oneOf('', '', '', '#', '#f§', '#same', '#top', '#/route', '#%73ame', '#é', '# a', '#a:~:b', '&amp;x', '\n'),
);
const keyword = oneOf(
  ...'same nofollow canonical stylesheet preconnect robots noindex refresh 0;url=r§ password image module'.split(' '),
  ...'text/css og:image none true 1 color:red background:url(b§) background:url&#40;b§)'.split(' '),
);
const value = fc.oneof(url, keyword, several(word, 3));
const attribute = fc.oneof(
  often(2, joined(oneOf(' href="'), url, oneOf('"'))),
  often(
    5,
    joined(
      oneOf(' ', ' ', '\n', ' / '),
      inAnyCase(
        oneOf(
          ...Object.keys(Attribute).filter((name) => !/method|confirm|onclick|role/i.test(name)),
          'class',
          'data-a-very-long-name',
          '=',
          'é',
        ),
      ),
      fc.oneof(
        oneOf(''),
        joined(oneOf('="', ' = "'), value, oneOf('"')),
        joined(oneOf("='"), value, oneOf("'")),
        joined(oneOf('='), fc.oneof(url, keyword)),
      ),
    ),
  ),
);
const attributes = several(attribute, 3);
const name = inAnyCase(
  fc.oneof(
    often(3, oneOf(...'a a a p div span b li ul h1 svg noscript template x-card x-a-long-custom-element'.split(' '))),
    often(2, oneOf(...TAGS.map((tag) => tag.name))),
  ),
);
const leaf = fc.oneof(
  often(6, word),
  often(2, joined(oneOf('<img', '<meta', '<link', '<input', '<br', '<area', '<base'), attributes, oneOf('>', '/>'))),
  oneOf(
    '<!-- <a href=no> -- > --!>',
    '<!-->',
    '<!--->',
    '<!--!>-->',
    '<!DOCTYPE html>',
    '<?xml?>',
    '<![CDATA[ > ]]>',
    '<script>a<b</scrip; "<!--"</SCRIPT >',
    '<style>\np { background: url(s§) }</style>',
    '<title>t§ &amp; <b></title>',
    '<meta http-equiv=refresh content="0;url=r§">',
    '<meta name=robots content=noindex>',
    '<a id=same></a>',
  ),
);
const { content } = fc.letrec((tie) => ({
  content: several(fc.oneof({ maxDepth: 3 }, often(3, leaf), often(3, tie('element')), tie('sloppy')), 4),
  element: fc
    .tuple(name, attributes, tie('content'))
    .map(([tag, written, inner]) => `<${tag}${written}>${inner}</${tag}>`),
  sloppy: fc.oneof(
    joined(oneOf('<'), name, attributes, oneOf('>', '/>', '/ >')),
    joined(oneOf('</'), name, oneOf('>', ' x>')),
    joined(
      oneOf('<table>\n<tr><td>', '<table><td>', '<ul><li>'),
      tie('content'),
      oneOf('<td>', '<tr>', '<li>', '</table>'),
    ),
  ),
}));

test('the scanner and the general reader give the same document', () => {
  const numRuns = 2500;
  let scannedPages = 0;
  fc.assert(
    fc.property(joined(content, content, content), fc.nat(5), (written, dice) => {
      let number = 0;
      const html = written.replaceAll('§', () => String(number++));
      const { scanned, parsed } = readBothWays(html, dice === 0);
      if (scanned === null) return;
      expect(scanned).toEqual(parsed);
      scannedPages++;
    }),
    { seed: 20_261_231, numRuns },
  );
  expect(scannedPages).toBeGreaterThan(numRuns / 2);
});

test.each([
  ['minified', '<!doctype html><html lang=en><title>T</title><ul><li><a href=/a/>A</a><li><a href=b>B</a></ul>'],
  ['without end tags', '<table><tr><td><p>a<td><b>b<tr><th>c</table><dl><dt>d<dd>e</dl><select><option>f<option>g'],
  ['with misnested formatting', '<p><small><i>a</small></i><b>b<p>c</b><a href=d><em><a href=e>f</a></em></a>'],
  ['with icons', '<a href=/ aria-label=Home><svg viewBox="0 0 1 1"><title>I</title><path d="M0"/></svg></a>'],
  ['with components', '<my-menu><template><a href=no>x</a></template><noscript><img src=i></noscript></my-menu>'],
  ['in XHTML', '<?xml version="1.0"?>\r\n<html><head><link href="s.css" /></head><body><a id="x"></a><br /></body>'],
])('the scanner takes a page %s', (_, html) => {
  const { scanned, parsed } = readBothWays(html);
  expect(scanned).toEqual(parsed);
});

test('a page that is cut anywhere, or has a control character anywhere, is read the same or given up', () => {
  const page = `<!doctype html><title>a</title><script><!--<script></script>--></script><a href='é' id=b>&amp;</a ><!--c-->`;
  for (const whole of [page, page.replace('<script></script>', '')]) {
    for (let at = 0; at <= whole.length; at++) {
      const controls = ['\x0f', '\x1c', '\x10'].map((control) => whole.slice(0, at) + control + whole.slice(at + 1));
      for (const html of [whole.slice(0, at), ...controls]) {
        const { scanned, parsed } = readBothWays(html);
        expect(scanned ?? parsed, html).toEqual(parsed);
      }
    }
  }
});

test.each(['<a href>', '<img>', '<p id=a>', '<table><td>', '<x-§>', '<noscript><', '&nGt;', '</p>', '<b>'])(
  'a page of nothing but %s stays within the output and the stack',
  (piece) => {
    const html = Array.from({ length: 3000 }, (_, index) => piece.replace('§', index)).join('');
    const { scanned, parsed } = readBothWays(html);
    expect(scanned ?? parsed).toEqual(parsed);
  },
);

test('a huge page leaves no huge memory behind, and the next is read as before', () => {
  const small = read('<a href=a>b</a>');
  expect(read(`${'word '.repeat(1_000_000)}<a href=a>b</a>`).links).toEqual(small.links);
  expect(sharedScanner().bytes.length).toBeLessThan(1_000_000);
  expect(read('<a href=a>b</a>')).toEqual(small);
});
