import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { again, MAY, WORDS } from '../support/next-crawl.ts';
import { casesOf, seeded } from '../support/random.ts';
import { anchors, answer, range, serve, typed } from '../support/site.ts';
import { askedFor, tagged } from '../support/validating.ts';

const SECOND = Date.parse(MAY) / 1000;
const dateOf = (second) => new Date(1000 * second).toUTCString();
const nginx = (body, second) => ({
  etag: `"${second.toString(16)}-${Buffer.byteLength(body).toString(16)}"`,
  'last-modified': dateOf(second),
});

function conditional(body, validators, headers = {}) {
  return ({ headers: asked }) => {
    const isSame = validators.etag
      ? asked['if-none-match'] === validators.etag
      : Date.parse(asked['if-modified-since']) >= Date.parse(validators['last-modified']);
    return isSame ? answer(304, validators) : typed('text/html', body, { ...validators, ...headers });
  };
}

/** By a page's path, body, number and last edit, and the site's last release. */
const VALIDATORS = {
  'a digest': ({ body }) => ({ etag: `"${hash('md5', body)}"` }),
  "nginx's, with real times": ({ body, number, edited }) => nginx(body, SECOND + 100 * edited + number),
  "nginx's, with a pinned time": ({ body }) => nginx(body, SECOND),
  "nginx's, with two pinned times": ({ body, number }) => nginx(body, SECOND + (number % 2)),
  "Apache's, with a pinned time": ({ body }) => ({
    etag: `"${body.length.toString(16)}-${(1e6 * SECOND).toString(16)}"`,
    'last-modified': MAY,
  }),
  'a digest of pinned time and size': ({ body }) => ({ etag: `"${hash('md5', `${SECOND} ${body.length}`)}"` }),
  "a post's date": ({ number }) => ({ 'last-modified': dateOf(SECOND + number) }),
  "a post's id": ({ path }) => ({ etag: `W/"${hash('sha1', path)}"` }),
  'one tag for the site': () => ({ etag: 'W/"cdn"' }),
  'one tag for a release': ({ release }) => ({ etag: `"r${release}"` }),
};

test.for(Object.keys(VALIDATORS))('after any edit the next crawl equals a fresh one: %s', async (name) => {
  let saved = 0;
  for (let seed = 0; seed < casesOf(3); seed++) {
    const random = seeded(seed + name.length);
    const size = 4 + random.below(20);
    // All paths are as long, so that most edits keep a page's size. Those past `size` are dead.
    const path = (number) => (number === 0 ? '/' : `/p${10 + number}`);
    const target = () => path(1 + random.below(size + 2));
    const pages = range(size, (number) => ({ number, edited: 0, word: 'old', links: range(3, target) }));
    let [release, sheet] = [0, 'a'];
    const site = await serve({
      '*'(request) {
        if (request.url === `/${sheet}.css`) return typed('text/css', 'a{}');
        const page = pages.find(({ number, isGone }) => path(number) === request.url && !isGone);
        if (!page) return answer(404);
        const own =
          page.number === 0
            ? anchors(...pages.slice(1).map(({ number }) => path(number)))
            : `<link rel=stylesheet href=/${sheet}.css>`;
        const body = `<title>${request.url.slice(2)}</title>${own}${page.word} ${anchors(...page.links)}`;
        return conditional(body, VALIDATORS[name]({ ...page, path: request.url, body, release }))(request);
      },
    });
    let last = await census(site, WORDS);
    for (let round = 0; round < 2; round++) {
      const page = pages[1 + random.below(size - 1)];
      page.edited = ++release;
      random.pick([
        () => page.links.splice(random.below(3), 1, target()),
        () => page.links.push(`/new${release}`),
        () => Object.assign(page, { word: 'new' }),
        () => Object.assign(page, { isGone: true }),
        () => {
          sheet = 'bc'[round];
          for (const each of pages) each.edited = release;
        },
      ])();
      last = await again(site, last);
      saved += last.report.unchanged;
    }
  }
  expect(saved > 0).toBe(['a digest', "nginx's, with real times"].includes(name));
});

describe('a change that even a good validator hides', () => {
  const file = (body, number, headers = {}) => conditional(body, nginx(body, SECOND + number), headers);
  const home = (text, headers = {}) => file(`${text} ${anchors('/a')}`, 0, headers);

  test.each([
    { 'content-type': 'text/html; charset=koi8-r' },
    { 'x-robots-tag': 'noindex' },
    { link: '</>; rel=canonical' },
    { refresh: '0; url=/gone' },
  ])('is seen if the whole server now sends %j, and the crawl after that asks conditionally again', async (headers) => {
    const site = await serve({ '/': home('one'), '/a': file('<title>é</title>', 1) });
    const first = await census(site);
    Object.assign(site.pages, { '/': home('one', headers), '/a': file('<title>é</title>', 1, headers) });
    const second = await again(site, first);
    expect([second.asked, second.report.unchanged]).toEqual([['GET'], 0]);
    expect((await again(site, second)).asked[0]).toBe('conditional');
  });

  test('is seen if the start page shows it', async () => {
    const site = await serve({ '/': home('one'), '/a': file('old', 1) });
    const first = await census(site);
    Object.assign(site.pages, { '/': home('two'), '/a': file('new', 1) });
    expect((await again(site, first)).report.words).toEqual({ old: 0, new: 1 });
  });

  test('is seen if a tested page shows it, and at most a tenth are tested', async () => {
    const paths = range(40, (n) => `/${n}`);
    const pagesWith = (word) => Object.fromEntries(paths.map((path, n) => [path, file(`${word} ${n}`, n + 1)]));
    const site = await serve({ '/': anchors(...paths), ...pagesWith('old') });
    const first = await census(site);
    expect((await again(site, first)).report.unchanged).toBeGreaterThanOrEqual(36);
    Object.assign(site.pages, pagesWith('new'));
    expect((await again(site, first)).report).toMatchObject({ words: { old: 0, new: 40 }, unchanged: 0 });
  });

  test('blames no link that the page has lost, and leaves no trace of it', async () => {
    const site = await serve({ '/': home('one'), '/a': file(anchors('/old'), 1), '/old': 'here' });
    const first = await census(site);
    Object.assign(site.pages, { '/a': file(anchors('/new'), 1), '/old': undefined, '/new': 'here' });
    const next = await again(site, first);
    expect([next.dead, next.row('/old'), next.report.changes]).toMatchObject([
      [],
      undefined,
      { newlyDead: 0, added: 1 },
    ]);
  });
});

test('a page is downloaded in full before a newly dead link is blamed on it, and not for a known one', async () => {
  const pages = { '/a': tagged(anchors('/goes')), '/b': tagged(anchors('/gone')), '/goes': 'here' };
  const site = await serve({ '/': anchors('/a', '/b'), ...pages });
  const first = await census(site);
  site.pages['/goes'] = undefined;
  const next = await again(site, first);
  expect([next.asked, askedFor(site, '/b'), next.dead]).toEqual([
    ['conditional', 'GET'],
    ['conditional'],
    ['/goes', '/gone'],
  ]);
});
