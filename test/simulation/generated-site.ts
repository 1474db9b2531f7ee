import { seeded } from '../support/random.ts';
import { anchors, movedTo, range, typed } from '../support/site.ts';

/** A small tangle of pages, files, redirects, fragments, dead links and orphans, with links to `otherOrigin`. */
export function generatedSite(seed, otherOrigin) {
  const random = seeded(seed);
  const size = 8 + random.below(8);
  const page = () => `/p${random.below(size)}`;
  const targets = [
    page,
    page,
    page,
    () => `${page()}#${random.pick(['here', 'Here', 'nowhere'])}`,
    () => `/moved${random.below(4)}`,
    () => random.pick(['/gone', '/P1', '/file.pdf', '/private', '/loop', '/gate', 'http://[bad']),
    () => `${otherOrigin}/${random.pick(['fine', 'gone'])}`,
  ];
  const body = (links) =>
    `<title>T</title><p id="here">${'net '.repeat(random.below(4))}</p>${anchors(...range(links, () => random.pick(targets)()))}`;
  return {
    ...Object.fromEntries(range(size, (index) => [`/p${index}`, body(4)])),
    ...Object.fromEntries(
      range(4, (index) => [`/moved${index}`, movedTo(random.pick([page(), page(), '/gone', '/moved0']))]),
    ),
    '/': body(8) + anchors('/p0', '/p1'),
    '/loop': movedTo('/loop'),
    '/gate': (request) => (request.headers.cookie ? '<p>net</p>' : movedTo('/gate', 302, { 'set-cookie': 'seen=1' })),
    '/file.pdf': typed('application/pdf'),
    '/orphan': body(2),
    '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /private'),
    '/sitemap.xml': typed('text/xml', '<urlset><url><loc>/orphan</loc></url><url><loc>/p2</loc></url></urlset>'),
  };
}
