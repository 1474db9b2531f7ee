import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { refreshLink } from '../../../shared/read/html/refresh.ts';
import { LinkResolver } from '../../../shared/read/link-resolver.ts';
import { isMistyped } from '../../../shared/read/mistyped-link.ts';
import { casesOf } from '../../support/random.ts';
import { PAGE_URL, pathOf, pathsIn, read } from '../pages.ts';

describe('what is a link', () => {
  test('links are read however they are quoted, cased or padded', () => {
    const html = `<a href="/a">x</a><a href='/b'>x</a><A HREF=/c>x</A><a\nhref = " /d\n">x</a>
      <a href="/e?x=1&amp;y=2">x</a><a href="/f?x=1&copy=2">x</a><a href="/fi\nne">x</a><a href=docs\\a.htm>x</a>`;
    expect(pathsIn(html)).toEqual(['/a', '/b', '/c', '/d', '/e?x=1&y=2', '/f?x=1&copy=2', '/fine', '/dir/docs/a.htm']);
  });

  test('everything that a browser would load is found, in order', () => {
    const html = `<link rel="stylesheet" href="/css/site.css"><script src="/1"></script><style>p{background:url(/2)}</style>
      <meta http-equiv="Refresh" content="5; URL='/3'"><p style="background:url('/4')">x</p>
      <img srcset="/w_9,h_9/5 2x,\n /6 3x,"><picture><source srcset="data:image/png;base64,AAAA 1x, /7 2x"></picture>
      <video src="/8" poster="/9"><track src="/10"></video><iframe src="/11"></iframe><object data="/12"></object>
      <map><area href="/13"></map><svg><use xlink:href="/14"/></svg>`;
    const expected = 'css/site.css 1 2 3 4 w_9,h_9/5 6 7 8 9 10 11 12 13 14';
    expect(pathsIn(html)).toEqual(expected.split(' ').map((name) => `/${name}`));
  });

  test.each([
    '<frameset cols="20%,*"><frame src=/x></frameset>',
    '<body background=/x>',
    '<table><tr><td background=/x>',
    '<embed src=/x>',
    '<audio src=/x>',
    '<image src=/x>',
    '<input src=/x type=IMAGE>',
    '<link rel=preload as=image imagesrcset="/x 2x">',
    '<link rel="preconnect stylesheet" href=/x>',
    '<link href=/x>',
    '<noscript><img src=/x></noscript>',
    '<div hidden><a href=/x></a></div>',
    '<svg><image href=/x xlink:href=/old /></svg>',
    '<svg><style><![CDATA[ a > b { fill: url(/x) } ]]></style></svg>',
    '<svg><title/><a href=/x></a></svg>',
    '<x-card style="background: image-set(&quot;/x&quot; 1x)">',
    '<iframe srcdoc="<a href=#here></a><img src=&quot;/x&quot;>"></iframe>',
    '<img src=/x src=/second>',
    '<meta property="og:image" content="/x">',
    '<meta content="/x" name="OG:image:secure_url">',
    '<meta property="og:image:url" content="/x">',
    '<meta name="twitter:image" content=" /x ">',
    '<meta property="twitter:image:src" content="/x">',
    '<meta property="twitter:image og:image" content="/x">',
    '<img data-src=/x src="data:image/gif;base64,AAAA">',
    '<picture><source data-srcset="/x 2x"></picture>',
    '<img data-lazy-src=/x src="data:image/svg+xml,%3Csvg/%3E">',
    '<img data-lazy-srcset="/x 300w">',
    '<iframe data-src=/x src=about:blank></iframe>',
    '<frameset><frame data-src=/x></frameset>',
    '<![CDATA[ > <a href=/x> ]]>',
    '<script><!-- write("<script></script><a href=/no>") //--></script><a href=/x>',
  ])('%s holds one link', (html) => {
    expect(pathsIn(html)).toEqual(['/x']);
  });

  test.each([
    '<!-- <a href="/no"> -->',
    `<script>'<a href="/no">'</script>`,
    '<template><img src=/no><style>a{b:url(/no)}</style></template>',
    '<textarea><a href=/no></textarea>',
    '<a href=mailto:a@example.com></a><a href=" JavaScript:void(0)"></a><a href=tel:123></a><a href="ftp://[">',
    '<img src="data:text/plain,x"><img src=""><img src=" "><img srcset=""><a name=x>',
    '<link rel="dns-prefetch PRECONNECT" href="/no">',
    '<link rel=pingback href=/xmlrpc.php><link rel=EditURI href=/no><link rel=profile href=/no>',
    '<meta property="og:site_name" content="Shop.com"><meta name=refresh content="0;url=/no">',
    '<form action="/no"><button formaction=/no></button><input src=/no></form>',
    '<a href="/cdn-cgi/l/email-protection#ab12">',
    '<blockquote cite=/no><img longdesc=/no><a ping=/no></a><div href=/no src=/no>',
    '<style type="text/less">a{b:url(/no)}</style>',
    '<a href="/cut-short',
    '<meta property=og:image:width content=1200><meta name=twitter:image:alt content=a/b><meta property=og:image content="">',
    '<div data-src=/no></div><script data-src=/no></script><a data-srcset=/no></a>',
    '<img data-src="/a_{width}x.jpg"><img data-src="/a_%7Bwidth%7Dx.jpg"><img data-srcset="/{{ a }}.jpg 1x, /b.jpg 2x">',
    '<img data-src=true><img data-src=1234><img data-src=png><img data-src=item.image><img data-src=#slide/2 data-srcset=auto>',
    '<img data-src=holder.js/300x200><img data-src="/a.jpg|/a@2x.jpg"><img data-src="/i/<%= id %>.jpg"><img data-src="/9j/4AAQ">',
    `<img data-src='["/a.jpg"]' data-srcset="[/a.jpg, /b.jpg]">`,
  ])('%s holds none', (html) => {
    expect(pathsIn(html)).toEqual([]);
  });

  test.each([
    ['a', ['a']],
    ['a 1x,b 2x', ['a', 'b']],
    ['a, b', ['a', 'b']],
    ['a,b 1x', ['a,b']],
    [' ,a,,, b\n100w\n,', ['a', 'b']],
    ['a (x, y) 1x, b', ['a', 'b']],
  ])('srcset %j', (srcset, names) => {
    expect(pathsIn(`<img srcset="${srcset}">`)).toEqual(names.map((name) => `/dir/${name}`));
  });

  test.each([
    ['0; url=/x', '/x'],
    ['0;URL = "/x" ignored', '/x'],
    ["1.5, url='/x", '/x'],
    ['3 /x#part', '/x#part'],
    ['0; urlish', '/dir/urlish'],
    ['30', null],
    ['0; url=', null],
    ['url=/x', null],
    ['5x; url=/x', null],
    ['0; url=javascript:go()', null],
  ])('refresh %j leads to %s', (value, path) => {
    const link = refreshLink(value, PAGE_URL);
    expect(link && [pathOf(link), link.line]).toEqual(path && [path, 1]);
  });
});

describe('where a link leads', () => {
  test.each([
    ['<a href=next.html><a href=../up.html><a href=?page=2>', ['/dir/next.html', '/up.html', '/dir/page.html?page=2']],
    ['<a href=""><a href=#><a href=#x>', ['/dir/page.html', '/dir/page.html', '/dir/page.html#x']],
    ['<a href=/x/../a><a href=HTTP://SITE.TEST:80/a><a href=//site.test/a>', ['/a', '/a', '/a']],
    ['<a href="/a #café x ">', ['/a%20#caf%C3%A9%20x']],
    ['<a href=x></a><base target=_top><base href=/lib/><base href=/late/><a href=#y>', ['/lib/x', '/lib/#y']],
    ['<base href="http://["><a href=x>', ['/dir/x']],
    ['<base href="javascript:x"><a href=x>', ['/dir/x']],
    ['<base href="file:///C:/site/"><a href=x><a href=https://other.test>', ['https://other.test/']],
    ['<template><base href=/no/></template><a href=x>', ['/dir/x']],
  ])('%s', (html, paths) => {
    expect(pathsIn(html)).toEqual(paths);
  });

  test('remembered links never change an answer', () => {
    const piece = fc.constantFrom(...'a|b|/|/|\\|.|..|?|#|:|@| |\t|é|%2e|http:|https:|ht\ntp:|//|HTTP://h'.split('|'));
    const written = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const base = fc.constantFrom('http://h/a/1', 'http://h/a/2?q', 'http://h/b/', 'https://h/a/1', 'http://h:81/a/1');
    const property = fc.property(written, base, (value, baseUrl) => {
      const link = new LinkResolver(baseUrl).resolve(value, 1, '');
      const url = URL.parse(value, baseUrl);
      if (url === null || !/^https?:$/.test(url.protocol)) {
        expect(link === null || link.malformed).toBe(true);
        return;
      }
      if (link.malformed && isMistyped(value.replace(/[\t\n]/g, '').trim())) return;
      const fragment = url.hash.slice(1);
      Object.assign(url, { hash: '', username: '', password: '' });
      expect([link.url, link.fragment]).toEqual([url.href, fragment]);
    });
    fc.assert(property, { seed: 1, numRuns: casesOf(20_000) });
  });

  test.each([
    ['http://[oops', { url: 'http://[oops', malformed: true, hadLogin: false }],
    [' https://a b/#x ', { url: 'https://a b/#x', malformed: true, fragment: '' }],
    ['http://ann:s3cr3t@site.test/x', { url: 'http://site.test/x', malformed: false, hadLogin: true }],
    ['http://ann:s3/cr#3t@site.test/x', { url: 'http://ann@site.test/x', malformed: true, hadLogin: true }],
    ['htps://ann:s3cr3t@site.test/', { url: 'htps://ann@site.test/', malformed: true }],
    ['https;//ann:s3cr3t@site.test/', { url: 'https;//ann@site.test/', malformed: true }],
    ['http//ann:s3cr3t@site.test/', { url: 'http//ann@site.test/', malformed: true }],
    ['file://ann:s3cr3t@server/x', { url: 'file://ann@server/x', malformed: true }],
    ['//ann:s3cr3t@[', { url: '//ann@[', malformed: true, hadLogin: true }],
  ])('%j is reported without a password', (href, link) => {
    expect(read(`<a href="${href}">`).links).toMatchObject([link]);
  });

  test('the values as written are the same wherever the page is served', () => {
    const html = '<a href=a/></a><img src="../b#c">';
    expect(read(html).writtenLinks).toBe('a/\n../b#c');
    expect(read(html, { url: 'http://site.test/a/a/a/' }).writtenLinks).toBe('a/\n../b#c');
  });
});

describe('a link that no visitor can follow', () => {
  const linksOf = (href) => read(`<a href="${href.replaceAll('"', '&quot;')}">`).links;

  test.each([
    ...'htps: htp: hhttp: htttps: ttp: ttps: httpss: hptt: HTTOS: httphttp: http https https; http:: http. : http://https:'
      .split(' ')
      .map((start) => `${start}//site.test/a#b`),
    ...['https ://site.test', 'http: //site.test', 'htps:site.test'],
    ...['file:///C:/logo@2x.png', 'FILE:/home/ann/a.pdf', 'C:\\docs\\a.doc', 'd:/a.doc', '\\\\server\\share\\a.doc'],
    ...[
      'mailto:a@b.test',
      'ann',
      'ann at b.test',
      'ann@',
      '@b.test',
      'a@@b.test',
      'a@b..test',
      'https://b.test/contact',
    ]
      .concat('a@b.test&subject=Hi', 'ann lee@b.test', 'ann?subject=a@b.test')
      .map((rest) => `mailto:${rest}`),
  ])('%s is malformed, and is reported as written', (href) => {
    expect(linksOf(href)).toMatchObject([{ url: href, malformed: true }]);
  });

  test.each([
    ...'ftp ftps sftp tftp ssh smtp rtsp nntp ntp mqtt hdfs hkp shttp git+https x-safari-https ws vscode s3'
      .split(' ')
      .map((scheme) => `${scheme}://site.test/a`),
    ...[
      '',
      '?subject=Look at this',
      '?to=a@b.test',
      'a@b.test?subject=a b&body=c:d',
      'a@b.test,c@d.test',
      'a@b.test; c@d.test;',
    ]
      .concat(
        'a%40b.test',
        '%20a@b.test',
        'Ann Lee <a@b.test>',
        '%22Lee,%20Ann%22%20%3Ca@b.test%3E',
        '"a b"@b.test',
        'a@b.test (Ann)',
      )
      .concat("o'lee+x@b.test", 'ann@bücher.test', 'root@localhost', 'a@[192.0.2.1]', 'a@b.test#', '100%@b.test')
      .map((rest) => `mailto:${rest}`),
  ])('%s is not', (href) => {
    expect(linksOf(href)).toEqual([]);
  });

  test.each(['http/a', 'https.html', 'a//b', '..//b', 'html//b', '/go/http//b', 'http:/a', 'files/a', 'c/a'])(
    '%s is an ordinary link',
    (href) => expect(linksOf(href)).toMatchObject([{ malformed: false }]),
  );
});

describe('where a link stands', () => {
  test.each(['\n', '\r\n', '\r'])('lines end in %j', (end) => {
    const html =
      '<p>one</p>\n<a href=/a>x</a>\n\n<img alt="a\nb"\nsrc=/b><style>\na{b:url(data:,x)}\na{b:url(/c)}</style>';
    expect(read(html.replaceAll('\n', end)).links.map((link) => link.line)).toEqual([2, 6, 8]);
  });

  test.each([
    ['<a href=/x>Old <b>notes</b></a> after', 'Old notes'],
    ['<a href=/x><h2>Title</h2><p>Teaser<span hidden>no</span></a>', 'Title Teaser'],
    ['<a href=/x>first<a href=/y>second', 'first'],
    ['<p><a href=/x>runs<p>on</a> no more', 'runs on'],
    ['<table><td><a href=/x>one<td>two</table>', 'one'],
    ['<a href=/x title=Own> <img src=/i alt="A\n logo"> </a>', 'A logo'],
    ['<a href=/x aria-label=Close><svg></svg></a>', 'Close'],
    ['<img src=/x alt="R&amp;D">', 'R&D'],
    [`<a href=/x>a${'<i> </i>'.repeat(900)}b</a>`, 'a b'],
    [`<a href=/x>${'abc '.repeat(900)}</a>`, 'abc '.repeat(50).trim()],
    [`<a href=/x>a${'😀'.repeat(200)}</a>`, `a${'😀'.repeat(99)}`],
  ])('link text %#', (html, text) => {
    expect(read(html).links[0].text).toBe(text);
  });
});

test('each link says whether the page loads it', () => {
  const { links } = read(
    '<a href=a><img src=i></a><link rel=stylesheet href=s><link rel=next href=n><p style="cursor:url(c)">',
  );
  expect(links.map(({ url, isLoaded = false }) => [url.at(-1), isLoaded])).toEqual([
    ['a', false],
    ['i', true],
    ['s', true],
    ['n', false],
    ['c', true],
  ]);
});
