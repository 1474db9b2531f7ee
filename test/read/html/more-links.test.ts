import { expect, test } from 'vitest';
import { needsAnchor } from '../../../shared/url/fragment.ts';
import { pathOf, pathsIn, read, textOf } from '../pages.ts';

const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data, null, 1)}</script>`;

test.for([
  [{ logo: '/a.png', image: ['b.png', { url: '/c.png', caption: '/not' }] }, ['/a.png', '/dir/b.png', '/c.png']],
  [{ '@graph': [{ video: { thumbnailUrl: '/a.jpg#x', contentUrl: '/b.mp4' } }] }, ['/a.jpg', '/b.mp4']],
  [{ '@context': { image: 'http://schema.org/image' }, url: '/a', image: { '@id': '/#logo' } }, []],
  [{ image: 'A view of the lake', logo: '/{size}.png', contentUrl: 7, thumbnailUrl: null }, []],
])('JSON-LD %j', ([data, paths]) => expect(pathsIn(jsonLd(data))).toEqual(paths));

test("JSON-LD's links have their lines, and what is not JSON has none", () => {
  const html = `\n${jsonLd({ name: 'A', logo: '/a.png', image: '/b.png' }).replaceAll('"/', '"\\/')}<a href=/c>c</a>`;
  expect(read(html).links.map((link) => `${pathOf(link)} ${link.line}`)).toEqual(['/a.png 4', '/b.png 5', '/c 6']);
  expect(pathsIn('<script type="application/ld+json">{"logo": "/a.png",</script>')).toEqual([]);
});

test('a served shadow tree is shown, and no other template', () => {
  const inert = '<template><a href=/b>no</a><p><template shadowrootmode=open><a href=/c>no</a></template></template>';
  const html = `<x-a><template shadowrootmode="closed"><a id=inner href=/a>one</a> ${inert}<img src=/d></template>two</x-a>${inert}`;
  expect([pathsIn(html), textOf(html), read(html).anchors]).toEqual([['/a', '/d'], 'one two', []]);
});

test('an icon needs its symbol only where no script can bring it', () => {
  const icons = '<svg><use href="#icon-a"/><use xlink:href="/all.svg#b"/></svg><a href="#c">c</a>';
  expect(pathsIn(icons)).toEqual(['/dir/page.html#icon-a', '/all.svg#b', '/dir/page.html#c']);
  expect(pathsIn(`${icons}<script>load()</script>`)).toEqual(['/dir/page.html', '/all.svg#b', '/dir/page.html#c']);
});

test.for(['a=1&b=2', 'code/N4Ig', 'filter[size]=3', 'tab?x=1', '?q', '%7B%22a%22:1%7D', 'map=12/48.1/11.5'])(
  "#%s is a script's state",
  (fragment) => expect(needsAnchor(fragment)).toBe(false),
);

test.for(['TCP/IP', 'Q&A', 'get(int,int)', 'code'])('#%s needs an anchor', (fragment) =>
  expect(needsAnchor(fragment)).toBe(true),
);
