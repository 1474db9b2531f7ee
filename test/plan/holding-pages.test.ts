import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, movedTo, range, serve } from '../support/site.ts';

const PAGES = range(40, (index) => `/p${index}`);
const NOTICE = '<title>Acme</title>We are down for maintenance.';

/** It is closed from its 15th page up to the page `last`, or for good. */
async function audit(closed, last, more = {}) {
  let isClosed = false;
  const page = (request) => {
    if (request.url === '/p15' && site.requestsFor('/p15').length === 1) isClosed = true;
    if (request.url === last) isClosed = false;
    if (isClosed) return closed(request);
    if (request.url === '/') return anchors(...PAGES.map((path) => `${path}#end`));
    return PAGES.includes(request.url) ? '<p id=end>text' : answer(404);
  };
  const site = await serve({ '*': page, ...more });
  const { report, having } = await census(site, { concurrency: 1 });
  const hidden = having('unsure').filter((path) => PAGES.includes(path));
  return { ...report, hidden };
}

describe.for([
  ['a notice in the place of each page', ({ url }) => `${NOTICE} Request ${url.replace(/\d/g, 'x')}y`, {}],
  ['redirects to a page of any name', () => movedTo('/x', 302), { '/x': 'Closed' }],
  ['redirects that say where they came from', ({ url }) => movedTo(`/x?from=${url}`, 307), {}],
  ['lasting redirects to a notice', () => movedTo('/x', 301), { '/x': NOTICE }],
])('a site that closes with %s', ([, closed, more]) => {
  test('is inconclusive if it stays closed', async () => {
    expect(await audit(closed, null, more)).toMatchObject({
      stoppedBy: 'unreachable',
      hidden: PAGES.slice(15).sort(),
      counts: { dead: 0 },
    });
  });

  test('does not pass off what it hid meanwhile', async () => {
    const { hidden, gaps, counts } = await audit(closed, '/p27', more);
    expect([hidden, gaps[0].reason, counts.dead]).toEqual([PAGES.slice(15, 27), 'maintenance', 0]);
  });
});

test('a page about maintenance, and a part that always redirects, are what they seem', async () => {
  const site = await serve({
    '/': anchors('/a', '/services', ...PAGES),
    '/a': 'text',
    '/services': 'Boiler maintenance',
    ...Object.fromEntries(PAGES.map((path) => [path, movedTo('/a', 302)])),
  });
  expect((await census(site)).report).toMatchObject({ complete: true, gaps: [], counts: { unsure: 0 } });
});

test('equal pages, moved pages and a part for members cost no request more', async () => {
  const parts = { same: 'text', old: movedTo('/'), members: movedTo('/login', 302) };
  const pages = Object.entries(parts).flatMap(([part, page]) => PAGES.map((path) => [`/${part}${path}`, page]));
  const site = await serve({
    '/': anchors(...pages.map(([path]) => path)),
    '/login': 'x',
    ...Object.fromEntries(pages),
  });
  await census(site);
  expect(site.log).toHaveLength(new Set(site.log.map(({ path }) => path)).size);
});
