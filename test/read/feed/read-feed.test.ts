import { expect, test } from 'vitest';
import { readDocument } from '../../../shared/read/readers.ts';

const read = (xml) => readDocument('feed', 'http://site.test/blog/feed.xml', { headers: {} }, Buffer.from(xml));
const pathsIn = async (xml) => (await read(xml)).links.map(({ url }) => url.replace('http://site.test', ''));
const rss = (item, channel = '') => `<rss><channel>${channel}<item>${item}</item></channel></rss>`;
const atom = (entry, attributes = '') =>
  `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}><entry>${entry}</entry></feed>`;

test.each([
  [
    rss('<link> /a?x=1&amp;y=2 </link><comments>/c</comments><enclosure url="/e.mp3"/>'),
    ['/a?x=1&y=2', '/c', '/e.mp3'],
  ],
  [rss('', '<link>/</link><image><url>/i.png</url></image><itunes:image href="/p.jpg"/>'), ['/', '/i.png', '/p.jpg']],
  [rss('<media:content url="/m.mp4"/><media:thumbnail url="/t.jpg"/>'), ['/m.mp4', '/t.jpg']],
  [rss('<comments>3</comments>'), []],
  [atom('<author><uri>Ann B. Lee</uri></author>'), []],
  [rss('<guid>http://site.test/g</guid>'), ['/g']],
  [rss('<guid isPermaLink="true">http://site.test/g</guid><link>/a</link>'), ['/g', '/a']],
  [rss('<guid>http://site.test/?p=1</guid><link>/a</link>'), ['/a']],
  [rss('<guid isPermaLink="false">http://site.test/g</guid>'), []],
  [
    rss(
      '<guid>1234</guid><category domain="/tags">x</category><slash:comments>3</slash:comments>',
      '<docs>/spec</docs>',
    ),
    [],
  ],
  [rss('<description>&lt;a href="/a?x&amp;amp;y"&gt;&lt;a href="#note"&gt;</description>'), ['/a?x&y']],
  [
    rss('<content:encoded><![CDATA[<img src="i.png">]]></content:encoded><link>/post/</link>'),
    ['/post/i.png', '/post/'],
  ],
  [
    rss('<link>http://other.test/</link><description><img src="/i.png"/></description>'),
    ['http://other.test/', '/i.png'],
  ],
  ['<rdf:RDF xmlns:dc="/dc"><channel rdf:about="/id"/><item rdf:about="/id"><link>/a</link></item></rdf:RDF>', ['/a']],
  [atom('<id>http://site.test/id</id><link href="a"/><link rel="enclosure" href="/e"/>'), ['/blog/a', '/e']],
  [
    atom(
      '<link rel="edit" href="/e"/><link rel="hub" href="/h"/><link rel="self" href="feed.xml"/><category scheme="/s"/>',
    ),
    [],
  ],
  [atom('<link xml:base="post/" href="a"/><link href="b"/>', 'xml:base="/news/"'), ['/news/post/a', '/news/b']],
  [atom('<content type="html" xml:base="/post/">&lt;img src="i.png"&gt;</content>'), ['/post/i.png']],
  [atom('<content type="xhtml"><div><a href="/a">x</a></div></content><author><uri>/me</uri></author>'), ['/a', '/me']],
  [atom('<summary>&lt;a href="/sample"&gt;</summary><content type="text">&lt;a href="/sample"&gt;</content>'), []],
  ['<a:feed><a:entry><a:link href="/a"/></a:entry><a:icon>/i.png</a:icon></a:feed>', ['/a', '/i.png']],
])('%s', async (xml, paths) => {
  expect(await pathsIn(xml)).toEqual(paths);
});

test("a link has its line, and its own text or else its entry's title", async () => {
  const { links } = await read(
    rss('\n<link>/a</link><title>News</title>\n<description><![CDATA[\n<a href="/b#c">More</a>]]></description>'),
  );
  expect(links).toMatchObject([
    { line: 2, text: 'News' },
    { line: 4, text: 'More', fragment: 'c' },
  ]);
});

test('a feed that ends early gives no half of a URL, and is damaged', async () => {
  const cut = await read('<rss><channel><item><link>/a</link></item><item><link>/ha');
  expect(cut).toMatchObject({ links: [{ url: 'http://site.test/a' }], unread: 'document-damaged' });
});

test('pictures and media are loaded, and links and enclosures are not', async () => {
  const item = `<link>/no1</link><enclosure url="/no2"/><source url="/no3"/><media:thumbnail url="/a"/>
    <video src="/b"><source src="/c"/></video><description>&lt;a href="/no4">&lt;img src="/d"></description>`;
  const feeds = [
    rss(item, '<image><link>/no5</link><url>/e</url></image>'),
    '<feed><icon>/f</icon><logo>/g</logo><link href="/no6"/></feed>',
  ];
  const links = (await Promise.all(feeds.map(read))).flatMap((feed) => feed.links);
  const named = (isLoaded) => links.filter((link) => link.isLoaded === isLoaded).map(({ url }) => url.slice(17));
  expect([named(true).sort().join(''), named(undefined).length]).toEqual(['abcdefg', 6]);
});
