import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { check, resume } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { seeded } from '../support/random.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

const WORDS = ['checkout', 'products', 'delete', 'private', 'reports'];
const TOKENS = ['q7Zk+9aB/x2Lm4/Pq8+Tz1w=', 'tok9f8e7d6c5b4a3210', 'eyJhbGc1.eyJzdWIi0.Sfl9KxwRJ', 'z9y8 x7&w6"v5u4'];
const hex = (character) => character.charCodeAt(0).toString(16);
const IN_URL = [
  encodeURIComponent,
  (value) => encodeURIComponent(encodeURIComponent(value)),
  (value) => value.replace(/\W/g, (one) => `%${hex(one)}`),
  (value) => value.replace(/./g, (one) => `%${hex(one).toUpperCase()}`),
  (value) => encodeURIComponent(value).replaceAll('%20', '+'),
  encodeURI,
];
const asHtml = (value) => value.replace(/\W/g, (one) => `&#x${hex(one)};`);
const asJson = (value) => JSON.stringify(value).slice(1, -1).replaceAll('/', '\\/');
const spellingsOf = (value) => [value, asHtml(value), asJson(value), ...IN_URL.map((spell) => spell(value))];

/** The ways to make `value` a secret. Each crawl has a log-in besides, but for the last. */
const LOGGED_IN = { 'x-user': '1' };
const WAYS = {
  header: (value) => ({ headers: { ...LOGGED_IN, 'x-extra': value } }),
  bearer: (value) => ({ headers: { ...LOGGED_IN, 'x-authorization': `Bearer ${value}` } }),
  cookie: (value) => ({ headers: { ...LOGGED_IN, cookie: `lang=en; c=${encodeURIComponent(value)}; consent=true` } }),
  password: (value) => ({ headers: LOGGED_IN, login: `me:${encodeURIComponent(value)}@` }),
  "site's cookie": (value) => ({ headers: LOGGED_IN, setCookie: `sid=${encodeURIComponent(value)}` }),
  "site's JSON cookie": (value) => ({ headers: LOGGED_IN, setCookie: `s=${encodeURIComponent(`{"${value}":1}`)}` }),
  "visitor's cookie": (value) => ({ setCookie: `sid=${encodeURIComponent(value)}` }),
};

/** A site that repeats `value` in every kind of place, and settings whose patterns name a part of it. */
function generate({ pick, chance }, value, origin, other) {
  const spelt = () => pick(IN_URL)(value);
  const part = /^[a-z\d]{4}/i.exec(value)[0];
  const urlIn = (folder) => pick([`/${folder}/${spelt()}`, `/${folder}/${spelt()}/7`, `/${folder}/?k=${spelt()}`]);
  const links = (...urls) => anchors(...urls.map(asHtml));
  const page = (html, headers = {}) =>
    pick([
      typed('text/html', html, headers),
      typed('text/html', gzipSync(html), { ...headers, 'content-encoding': 'gzip' }),
      typed('text/html', Buffer.from(`\ufeff${html}`, 'utf16le'), headers),
    ]);
  const live = range(4, () => urlIn('live'));
  const refused = ['robots', 'excluded', 'accepted', 'gone'].flatMap((folder) => [urlIn(folder), urlIn(folder)]);
  const [orphan, target] = [urlIn('orphan'), urlIn('target')];
  const home = `<title>Of ${asHtml(value)}</title><script type="application/json">"${asJson(value)}"</script>
    ${links(...live, ...refused, '/moved', '/refresh', `/anchor#${encodeURIComponent(value)}`, `/live/#${encodeURIComponent(value)}`)}
    ${links(`/drop?${encodeURIComponent(value)}=1`, '/drop', `${other}/gone`)} <a href="/s/9">${asHtml(value)}</a> net`;
  const text = (name) => `<title>${asHtml(value)}</title>The ${name} page says ${asHtml(value)} ${links(pick(live))}`;
  const rules = IN_URL.map((spell) => `Disallow: /robots/*${chance(0.5) ? spell(value) : part}`).join('\n');
  const pages = {
    '/': page(home, { link: `<${urlIn('live')}>; rel=preload` }),
    '/robots.txt': typed(
      'text/plain',
      `User-agent: *\n${rules}\nSitemap: ${origin}/map?k=${encodeURIComponent(value)}`,
    ),
    [`/map?k=${encodeURIComponent(value)}`]: typed(
      'text/xml',
      `<urlset><url><loc>${origin}${orphan.replaceAll('&', '&amp;')}</loc></url></urlset>`,
    ),
    '/moved': movedTo(target),
    '/refresh': page('Moved', { refresh: `0;url=${urlIn('gone')}` }),
    '/anchor': page(`<h1 id="${asHtml(value)}">Here</h1>`),
    ...Object.fromEntries([...live, orphan, target, '/live/', '/drop', '/s/9'].map((url, at) => [url, page(text(at))])),
  };
  const settings = {
    words: ['net', part],
    exclude: [`/excluded/*${part}*`],
    accept: [{ url: `/accepted/*${part}*` }],
    dropParams: [`${part}*`],
  };
  return { pages, settings };
}

/** All that a folder holds, unpacked. Scratch files have robots.txt in Base64. */
function everythingIn(folder, { withRobots = true } = {}) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const contents = files.map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  const texts = contents.map((bytes) => (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString('latin1'));
  const encoded = withRobots ? texts.flatMap((text) => text.match(/VXNlci1hZ2VudD[\w+/]+/g) ?? []) : [];
  return [...texts, ...encoded.map((robots) => Buffer.from(robots, 'base64'))].join('\n').replaceAll('\0', '');
}

const CASES = Object.keys(WAYS).flatMap((way, at) => range(2, (round) => ({ way, seed: 2 * at + round })));

test.for(CASES)(
  'a $way changes no request, verdict or count, and is not written (seed $seed)',
  async ({ way, seed }) => {
    const random = seeded(seed);
    const value = seed % 2 ? random.pick(WORDS) : TOKENS[(seed / 2) % TOKENS.length];
    const [site, other] = [await serve(), await serve({}, { host: '127.0.0.2' })];
    const { pages, settings } = generate(random, value, site.origin, other.origin);
    const { headers, login = '', setCookie } = WAYS[way](value);
    const run = async (hasSecret, options = {}) => {
      const home = { ...pages['/'], headers: { ...pages['/'].headers, 'set-cookie': setCookie } };
      Object.assign(site, { log: [], pages: hasSecret && setCookie ? { ...pages, '/': home } : pages });
      const given = hasSecret
        ? { headers, urls: [site.origin.replace('//', `//${login}`)] }
        : { headers: headers && LOGGED_IN };
      const { folder, report, urls } = await census(site, { ...settings, ...given }, options);
      const { counts, kinds, reasons, words, passed, gaps, notes } = report;
      const requests = site.log.map(({ method, path }) => `${method} ${path}`).sort();
      const rows = urls.map(({ outcome, reason, status, inlinks }) => [outcome, reason, status, inlinks].join()).sort();
      return { folder, seen: { requests, rows, counts, kinds, reasons, words, passed, gaps: gaps?.length, notes } };
    };
    const [plain, secret] = [await run(false), await run(true)];
    expect(secret.seen).toEqual(plain.seen);
    expect(plain.seen.requests.length).toBeGreaterThan(8);

    const stop = new AbortController();
    const onProgress = ({ done }) => done >= 8 && stop.abort();
    const interrupted = await run(true, { signal: stop.signal, onProgress });
    // robots.txt is read before the site has set a cookie.
    const written = everythingIn(secret.folder) + everythingIn(interrupted.folder, { withRobots: !setCookie });
    // A report has such words of its own.
    const isSecret = headers && seed % 2 === 0 && (way !== "site's JSON cookie" || /^\w+$/.test(value));
    if (isSecret) expect(spellingsOf(value).filter((spelling) => written.includes(spelling))).toEqual([]);
    else if (!headers) expect(written).not.toMatch(/__redacted|set-cookie/);
  },
);

test('an ordinary word is hidden, and a link that has it is checked on any host', async () => {
  const other = await serve({}, { host: '127.0.0.2' });
  const site = await serve({ '/': `On staging ${anchors(`${other.origin}/staging/gone`)}` });
  const { report, folder } = await census(site, { headers: { 'x-env': 'staging' } });
  expect([report.counts.externalDead, other.requestsFor('/staging/gone').length > 0]).toEqual([1, true]);
  expect(everythingIn(folder)).not.toContain('staging');
});

test('a cookie that a later page sets and repeats is requested, and written nowhere', async () => {
  const site = await serve({
    '/': anchors('/cart'),
    '/cart': typed('text/html', `c4rt9f8e7d ${anchors('/a?c=c4rt9f8e7d')}`, { 'set-cookie': 'cart=c4rt9f8e7d' }),
    '/a?c=c4rt9f8e7d': 'x',
  });
  const { report, folder } = await census(site, { headers: LOGGED_IN });
  expect([report.kinds.html, everythingIn(folder).includes('c4rt9f8e7d')]).toEqual([3, false]);
});

test('a crawl goes on with a renewed secret', async () => {
  const stop = new AbortController();
  const site = await serve({
    '/': anchors('/a?k=0ld%2Fk3y', '/not/0ld%2Fk3y'),
    '/a?k=0ld%2Fk3y': () => void stop.abort(),
    '/a?k=n3w%2Fk3y': 'x',
    '*': answer(404),
  });
  const settings = { headers: { 'x-key': '0ld/k3y' }, exclude: ['/not/0ld*'] };
  const { folder } = await census(site, settings, { signal: stop.signal });
  await resume(folder, { headers: { 'x-key': 'n3w/k3y' }, clock: fakeClock() });
  const { report, dead } = readFolder(folder, site.origin);
  expect([report.kinds.html, dead, report.reasons.skipped]).toEqual([2, [], { excluded: 1 }]);
});

test('a cookie that repeats a part of the start URL does not give that URL a second name', async () => {
  const path = '/?ref=n3ws4you';
  const site = await serve({ [path]: typed('text/html', anchors(path), { 'set-cookie': 'ref=n3ws4you' }) });
  expect((await census(site, { headers: LOGGED_IN }, { path })).urls).toHaveLength(1);
});

test('a baseline compares though it spelt a secret otherwise, wrote it in pieces, or did not hide it', async () => {
  const site = await serve({ '/': ({ headers }) => anchors(`/gone?k=${headers['x-key']}`, '/staging/gone') });
  const withKey = (key, options = {}) => census(site, { headers: { 'x-key': key, 'x-env': 'staging' } }, options);
  const { folder, dead, text } = await withKey('a1b2c3d4e5');
  const [key, word] = [/=(__\w+)/, /\/(__\w+)/].map((pattern) => pattern.exec(dead.join(' '))[1]);
  for (const name of ['urls.jsonl', 'problems.jsonl'])
    writeFileSync(join(folder, name), text(name).replaceAll(word, 'staging').replaceAll(key, `${key}%2Bx`));
  const next = await withKey('a1b2/c3d4e5=', { baseline: folder });
  expect(next.report.changes).toMatchObject({ added: 0, removed: 0, newlyDead: 0 });
  expect(everythingIn(next.folder)).not.toContain('staging');
});

test("a row's target may spell its token otherwise than the redirect does", async () => {
  const site = await serve({ '/old': movedTo('/new?token=ab%2bcd%3d'), '*': 'x' });
  const rows = [{ url: `${site.origin}/old`, target: '/new?token=ab%2Bcd%3D' }];
  const { folder } = await check(rows, {}, { out: join(scratchFolder(), 'out') });
  expect(readFileSync(join(folder, 'problems.jsonl'), 'utf8')).toBe('');
});
