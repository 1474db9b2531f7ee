import { hash, randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { recheck } from '../../shared/index.ts';
import { ChainCookies, memoryVault, startCookies } from '../../shared/worker/cookies.ts';
import { census } from '../support/census.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

test("the cookies of a start URL and its redirects go to the site alone, merged with the user's", async () => {
  const otherPort = await serve({ '*': 'x' });
  const links = anchors('/a', '/shop/b', `${otherPort.origin}/c`);
  const site = await serve({
    '/': movedTo('/home', 302, { 'set-cookie': ['hop=1', 'gone=1'] }),
    '/home': typed('text/html', links, { 'set-cookie': ['s=new', 'cart=2; Path=/shop', 'gone=; Max-Age=0'] }),
    '/a': typed('text/html', anchors('/d'), { 'set-cookie': 'later=1' }),
  });
  await census(site, { headers: { cookie: 's=old; mine=3' } });
  const sent = (server, path) => server.requestsFor(path)[0].headers.cookie?.split('; ').sort();
  expect(sent(site, '/d')).toEqual(['hop=1', 'mine=3', 's=new']);
  expect(sent(site, '/shop/b')).toEqual(['cart=2', 'hop=1', 'mine=3', 's=new']);
  expect([sent(otherPort, '/c'), site.requestsFor('/home').length]).toEqual([undefined, 1]);
});

test('cookies and Accept headers make no log-in', async () => {
  const home = typed('text/html', '<a rel=nofollow href="/edit">Edit</a>', { 'set-cookie': 's=1' });
  const result = await census(await serve({ '/': home, '/edit': 'x' }), { headers: { 'Accept-Language': 'de' } });
  expect(result.having('ok')).toEqual(['/', '/edit']);
});

test('Domain and Secure hold after the vault', async () => {
  const [vault, start] = [memoryVault(), new ChainCookies(null)];
  await start.take(
    ['host=1', 'wide=1; Domain=example.com', 'tls=1; Secure', 'far=1; Domain=com'],
    'https://example.com/',
  );
  await start.saveIn(vault, 0);
  const later = new ChainCookies(await startCookies([0], [], vault, null));
  const urls = ['https://example.com/', 'http://example.com/', 'https://www.example.com/'];
  expect(urls.map((url) => later.addTo({}, url, true).cookie)).toEqual([
    'host=1; wide=1; tls=1',
    'host=1; wide=1',
    'wide=1',
  ]);
});

test('a page that is asked for again, to see that the site is up, has its cookie and token', async () => {
  const site = await serve({
    '/?token=s3cr3t': typed('text/html', anchors('/staff'), { 'set-cookie': 's=1' }),
    '*': answer(403),
  });
  expect((await census(site, {}, { path: '/?token=s3cr3t' })).dead).toEqual(['/staff']);
  expect(site.log.filter(({ path }) => path.includes('redacted'))).toEqual([]);
});

test.each([
  ['intranet', 'intranet', 'a=1', undefined],
  ['intranet', '.INTRANET', 'a=1', undefined],
  ['test', 'test', 'a=1', undefined],
  ['github.io', 'github.io', 'a=1', undefined],
  ['wiki.intranet', 'wiki.intranet', 'a=1', 'a=1'],
  ['wiki.localhost', 'wiki.localhost', 'a=1', 'a=1'],
  ['wiki.intranet', 'intranet', undefined, undefined],
])('%s sets a cookie for the domain %s', async (host, domain, toItself, toSubdomain) => {
  const [cookies, vault] = [new ChainCookies(null), memoryVault()];
  await cookies.take([`a=1; Domain=${domain}`], `http://${host}/`);
  await vault.write(0, '[]');
  await cookies.saveIn(vault, 0);
  for (const jar of [cookies.fork(), new ChainCookies(await startCookies([0], [], vault, null))]) {
    const sentTo = (name) => jar.addTo({}, `http://${name}/a`, true).cookie;
    expect([sentTo(host), sentTo(`sub.${host}`)]).toEqual([toItself, toSubdomain]);
  }
});

describe('a page that needs the cookie of a page before it', () => {
  const having =
    (cookie, page, status = 404) =>
    (request) =>
      request.headers.cookie?.includes(cookie) ? page : answer(status);
  const setting = (cookie, ...links) => typed('text/html', anchors(...links), { 'set-cookie': `${cookie}; Path=/` });
  const ITEM = `An item ${anchors('/item/photo', '/item/gone')}`;
  const SHOP = { '/': anchors('/shop'), '/item': having('s=1', ITEM), '/item/photo': having('s=1', 'A photo') };
  const entered = (to) => movedTo(to, 302, { 'set-cookie': 's=1; Path=/' });

  test.each([
    ['that page', { '/shop': setting('s=1', '/item') }],
    ["that page, which changes the start page's", { '/': setting('s=0', '/shop'), '/shop': setting('s=1', '/item') }],
    ['a redirect to itself', { '/shop': ({ headers }) => (headers.cookie ? anchors('/item') : entered('/shop')) }],
    ['a redirect to another', { '/shop': entered('/shelf'), '/shelf': anchors('/item') }],
    ['a page further up', { '/shop': setting('s=1', '/old'), '/old': movedTo('/shelf'), '/shelf': anchors('/item') }],
    ['a page that needs one itself', { '/shop': setting('t=1', '/in'), '/in': having('t=1', setting('s=1', '/item')) }],
    ['that page, and it says 403', { '/shop': setting('s=1', '/item'), '/item': having('s=1', ITEM, 403) }],
    [
      'a page further up, and both say 500',
      {
        '/shop': setting('s=1', '/in'),
        '/in': having('s=1', anchors('/item'), 500),
        '/item': having('s=1', ITEM, 500),
      },
    ],
    ['that page, and it says 500', { '/shop': setting('s=1', '/item'), '/item': having('s=1', ITEM, 500) }],
  ])('is read if the cookie comes from %s', async (_, pages) => {
    const result = await census(await serve({ ...SHOP, ...pages }));
    expect([result.dead, result.row('/item/photo').outcome]).toEqual([['/item/gone'], 'ok']);
  });

  test('is read at the end of a long way, on which each page renews another cookie', async () => {
    const lesson = (n) => [`/${n}`, having('s=1', setting(`xsrf=${n}`, n < 24 ? `/${n + 1}` : '/item'))];
    const site = await serve({ ...SHOP, '/shop': setting('s=1', '/0'), ...Object.fromEntries(range(25, lesson)) });
    const { dead, row } = await census(site);
    expect([dead, row('/item').neededCookies, row('/shop').neededCookies]).toEqual([['/item/gone'], true, undefined]);
    expect([site.requestsFor('/shop').length, site.requestsFor('/20').length]).toEqual([3, 3]);
  });

  test.each([0, 5])('is read if a session id is valid once, with %i dead links before it', async (deadLinks) => {
    const sessions = new Map();
    const inSession = (page) => (request) => {
      const session = sessions.get(request.headers.cookie) ?? {};
      sessions.delete(request.headers.cookie);
      const id = `id=${randomUUID()}`;
      sessions.set(id, session);
      const body = page(session);
      return answer(body ? 200 : 404, { 'content-type': 'text/html', 'set-cookie': `${id}; Path=/` }, body ?? '');
    };
    const gone = range(deadLinks, (n) => `/gone${n}`);
    const site = await serve({
      '/': inSession(() => anchors('/shop')),
      '/shop': inSession((session) => Object.assign(session, { isIn: true }) && anchors(...gone, '/a', '/b')),
      '/a': inSession(() => anchors(...range(40, (n) => `/item/a${n}`))),
      '/b': inSession(() => anchors(...range(40, (n) => `/item/b${n}`))),
      '*': (request) => inSession(({ isIn }) => (isIn && request.url.startsWith('/item/') ? 'An item' : null))(request),
    });
    const result = await census(site);
    expect([result.dead, result.having('ok').length]).toEqual([gone, 84]);
  });

  test('does not have a page downloaded once for each of its many dead links', async () => {
    const site = await serve({ '/': anchors('/shop'), '/shop': setting('s=1', ...range(1000, (n) => `/gone${n}`)) });
    expect((await census(site)).dead).toHaveLength(1000);
    expect(site.requestsFor('/shop')).toHaveLength(2 + 32);
  });

  test.each(['/shop', '/'])('is dead if the cookie only gets a visitor sent back to %s', async (path) => {
    const site = await serve({ ...SHOP, '/shop': setting('s=1', '/item'), '/item': having('s=1', movedTo(path, 302)) });
    expect((await census(site)).dead).toEqual(['/item']);
  });

  test('leads to no request outside --include', async () => {
    const guide = ({ headers }) => (headers.cookie ? movedTo('/de/guide', 302) : setting('seen=1', '/docs/gone'));
    const site = await serve({ '/docs/': anchors('de'), '/docs/de': setting('l=de', 'guide'), '/docs/guide': guide });
    const { dead } = await census(site, { include: ['/docs/**'] }, { path: '/docs/' });
    expect([dead, site.requestsFor('/de/guide')]).toEqual([['/docs/gone'], []]);
  });

  test('is read by recheck too, and so is a new link to one', async () => {
    const shelf = anchors('/item', '/shelf/gone');
    const site = await serve({ ...SHOP, '/shop': setting('s=1', '/shelf'), '/shelf': shelf });
    const { folder } = await census(site);
    Object.assign(site.pages, { '/item': having('s=1', anchors('/new')), '/new': having('s=1', 'New') });
    const { fixed, remaining, unreadPages } = await recheck(folder, { clock: site.clock });
    const paths = [fixed, remaining].map((problems) => problems.map(({ url }) => new URL(url).pathname));
    expect([...paths, unreadPages]).toEqual([['/item/gone'], ['/shelf/gone'], []]);
  });

  test('is read in the crawl after an unchanged page has begun to set it', async () => {
    const unchanged = (body, more) => {
      const etag = `"${hash('md5', body)}"`;
      return ({ headers }) => (headers['if-none-match'] ? answer(304) : typed('text/html', body, { etag, ...more }));
    };
    const [shop, shelf] = [anchors('/shelf'), anchors('/item')];
    const site = await serve({ ...SHOP, '/shop': unchanged(shop), '/shelf': unchanged(shelf), '/item': 'Open' });
    const { folder } = await census(site);
    Object.assign(site.pages, { '/shop': unchanged(shop, { 'set-cookie': 's=1' }), '/item': having('s=1', 'Mine') });
    expect((await census(site, {}, { baseline: folder })).dead).toEqual([]);
  });

  test('is downloaded with it, before a newly dead link is blamed on its copy', async () => {
    const [body, seen] = [anchors('/photo'), []];
    const item = ({ headers }) => {
      if (!headers.cookie) return answer(404);
      seen.push(headers['if-none-match'] ? 304 : 200);
      return answer(
        seen.at(-1),
        { 'content-type': 'text/html', etag: `"${hash('md5', body)}"` },
        seen.at(-1) === 200 ? body : '',
      );
    };
    const site = await serve({ ...SHOP, '/shop': setting('s=1', '/item'), '/item': item, '/photo': 'A photo' });
    const { folder } = await census(site);
    delete site.pages['/photo'];
    expect([(await census(site, {}, { baseline: folder })).dead, seen]).toEqual([['/photo'], [200, 304, 200]]);
  });

  test('is dead where no page on the way sets it', async () => {
    const site = await serve({ ...SHOP, '/': anchors('/shop', '/item'), '/shop': setting('s=1') });
    expect([(await census(site)).dead, site.requestsFor('/item').length]).toEqual([['/item'], 1]);
  });

  test('costs one shared visit and one for each dead link, and none where the start page has set it', async () => {
    const gone = ['/a', '/b', '/c'];
    const requestsWith = async (home) => {
      const site = await serve({ '/': home, '/shop': setting('s=1', '/fine', ...gone), '/fine': 'ok' });
      expect((await census(site)).dead).toEqual(gone);
      return ['/shop', '/fine', '/a'].map((path) => site.requestsFor(path).length);
    };
    expect(await requestsWith(anchors('/shop'))).toEqual([5, 1, 3]);
    expect(await requestsWith(setting('s=1', '/shop'))).toEqual([1, 1, 1]);
  });

  test('is read in the next crawl too, although a 304 sets no cookie', async () => {
    const body = anchors('/item');
    const etag = `"${hash('md5', body)}"`;
    const shop = ({ headers }) =>
      headers['if-none-match'] ? answer(304) : typed('text/html', body, { etag, 'set-cookie': 's=1' });
    const site = await serve({ ...SHOP, '/shop': shop });
    const { folder } = await census(site);
    const next = await census(site, {}, { baseline: folder });
    expect([next.dead, next.row('/item').outcome]).toEqual([['/item/gone'], 'ok']);
    // A newly dead link would have the page downloaded after all.
    expect(site.requestsFor('/item').map(({ headers }) => headers.cookie)).toEqual([
      undefined,
      's=1',
      undefined,
      's=1',
    ]);
  });
});
