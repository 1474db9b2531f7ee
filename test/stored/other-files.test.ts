import { expect, test } from 'vitest';
import { countStoredWords, findStoredPage, localFolder, query } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { anchors, serve, typed } from '../support/site.ts';
import { askedFor, tagged } from '../support/validating.ts';

const FILES = {
  '/s.css': ['text/css', '/* net */ p { background: url(from-css) }'],
  '/i.svg': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"><text>net</text><a href="from-svg"/></svg>'],
  '/plain.svg': ['text/xml', '<svg xmlns="http://www.w3.org/2000/svg"><a href="from-plain"/></svg>'],
  '/feed': ['application/rss+xml', '<rss><channel><title>net</title><link>/from-feed</link></channel></rss>'],
};

test('style sheets, feeds and SVG files have their links and no words, in the next crawl too', async () => {
  const site = await serve({ '/': `net ${anchors(...Object.keys(FILES))}` });
  site.pages['/sitemap.xml'] = typed('text/xml', `<urlset><url><loc>${site.origin}/</loc></url></urlset>`);
  for (const [path, [type, body]] of Object.entries(FILES)) site.pages[path] = tagged(body, { type });
  const first = await census(site);
  const second = await census(site, {}, { baseline: first.folder });
  expect(askedFor(site, '/s.css')).toEqual(['GET', 'conditional']);
  expect([second.dead, second.report.unchanged ?? 0]).toEqual([first.dead, 0]);

  for (const folder of [first, second].map((run) => localFolder(run.folder))) {
    const links = [];
    for await (const { page, url } of query(folder, "SELECT * FROM links WHERE page NOT LIKE '%/' ORDER BY page"))
      links.push(`${page} ${url}`.replaceAll(site.origin, ''));
    expect(links).toEqual(['/feed /from-feed', '/i.svg /from-svg', '/plain.svg /from-plain', '/s.css /from-css']);
    expect(await countStoredWords(folder, ['net'])).toEqual({ pages: 1, words: [{ word: 'net', count: 1, pages: 1 }] });
    expect(String((await findStoredPage(folder, `${site.origin}/s.css`)).body)).toBe(FILES['/s.css'][1]);
    expect(await findStoredPage(folder, `${site.origin}/sitemap.xml`)).toBeNull();
  }
});
