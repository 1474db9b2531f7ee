import { expect, test } from 'vitest';
import { readStylesheet } from '../../../shared/read/css/read-stylesheet.ts';
import { encode, SAVED_AS } from '../encodings.ts';
import { ORIGIN, pathOf } from '../pages.ts';

const linksIn = (css, charset = null) =>
  readStylesheet(Buffer.from(css), { url: `${ORIGIN}/css/site.css`, charset }).links;

test.each([
  ['@import "15";/* url(no) */@font-face{src:url("../16")}', ['/css/15', '/16']],
  ['@IMPORT URL( /a ) supports(background: url(/no)); a{b:url( "/b" )}', ['/a', '/b']],
  ['@font-face{src:local("No"),url(/a.eot?#iefix) format("eot")}', ['/a.eot?']],
  ['a{b:image-set("/a" type("image/avif") 1x, url(/b) 2x);c:-webkit-image-set("/c" 1x)}', ['/a', '/b', '/c']],
  ['a{b:url(/a\\ \\(1\\).png);c:\\75rl(/b)}', ['/a%20(1).png', '/b']],
  ['@namespace svg url(http://www.w3.org/2000/svg); a{b:url(/a)}', ['/a']],
  ['@supports (b:url(/no)) { @media print { a{b:url(/a)} } }', ['/a']],
  ['a{behavior:url(#default#VML);-ms-behavior:url(no.htc);-moz-binding:url(no.xml#x);b:url(/a)}', ['/a']],
  ['a{fill:url(#g);b:url();c:url("");d:url(data:image/png;base64,AA==);content:"url(/no)"}', []],
  [`a{b:url("data:image/svg+xml,<svg fill='url(/no)'/>");c:url(/a)}`, ['/a']],
  ['a[href="/no"]{b:url(/no no);c:url(/a)}', ['/a']],
  ['a{b:url(/a', ['/a']],
])('%s', (css, paths) => {
  expect(linksIn(css).map(pathOf)).toEqual(paths);
});

test('the charset is the header’s, or else that of @charset', () => {
  const css = (declared) => encode(`@charset "${declared}";a{b:url(/я)}`, 'koi8-r');
  expect(linksIn(css('koi8-r')).map(pathOf)).toEqual(['/%D1%8F']);
  expect(linksIn(css('utf-8'), 'koi8-r').map(pathOf)).toEqual(['/%D1%8F']);
});

test.each(SAVED_AS)('a sheet saved as %s keeps its links and lines', (_, save) => {
  const links = linksIn(save('@import "/a";\n/* the logo of the café */\na { b: url(/café.png) }'));
  expect(links.map((link) => `${link.line} ${pathOf(link)}`)).toEqual(['1 /a', '3 /caf%C3%A9.png']);
});
