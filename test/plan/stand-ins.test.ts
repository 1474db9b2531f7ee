import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { casesOf, seeded } from '../support/random.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

const FORM = '<title>Sign in</title><form><input name=u><input type=password></form>';
const NOTICE = '<title>Acme</title><h1>We are down for maintenance</h1>';
const CHALLENGE = '<title>Just a moment...</title>Verify you are human.<script>window._cf_chl_opt={}</script>';
const word = (number) => `page w${[...String(number)].map((digit) => 'abcdefghij'[digit]).join('')} of the site`;
const PATHS = range(20, (number) => `/p${number}`);
const healthy = () => ({ '/': anchors(...PATHS), ...Object.fromEntries(PATHS.map((path, n) => [path, word(n)])) });
const everywhere = (page) => ({ '/robots.txt': answer(404), '*': page });
const gapsOf = ({ gaps }) => gaps.map(({ reason, count }) => `${count} ${reason}`);

/** The report, also of a crawl that throws since it saw nothing. */
async function audit(site, settings = {}, options = {}) {
  const out = join(scratchFolder(), 'out');
  await census(site, settings, { out, ...options }).catch((error) => expect(error.message).toContain('report.html'));
  return readFolder(out, site.origin);
}

describe('a closed site is inconclusive', () => {
  test.for([
    ['a notice for every URL', everywhere(NOTICE)],
    ['a notice in German, as its only page', { '/': '<p>Wegen Wartungsarbeiten geschlossen.' }],
    ['a notice in Chinese', { '/': '<p>系统维护中' }],
    [
      'a notice that links to help and terms',
      { '/': NOTICE + anchors('/help', '/terms'), '/help': 'x', '/terms': 'y' },
    ],
    [
      'a notice in its usual menus',
      {
        '/robots.txt': answer(404),
        '*': `<nav>${anchors(...PATHS)}${' menu'.repeat(300)}</nav><main>${NOTICE}</main>`,
      },
    ],
    ['a notice that only its title names', { '/': '<title>Maintenance | Acme</title>Come back later.' }],
    ['a long notice', { '/': `${NOTICE} ${range(50, word).join(' ')}` }],
    [
      'pages that say to log in',
      { '/': `<title>Login required</title>${anchors('/login', '/a')}`, '/a': 'Login required for A', '/login': FORM },
    ],
    ['a redirect to a notice', { '/': movedTo('/closed', 302), '/closed': NOTICE }],
    ['a refresh to a log-in form', { '/': '<meta http-equiv=refresh content="0;url=/door">', '/door': FORM }],
    ['a log-in form', { '/': FORM + anchors('/forgot'), '/forgot': 'x' }],
    ['a log-in that asks for a name first', { '/': movedTo('/login?next=/', 302), '/login?next=/': 'Your name' }],
    ['a challenge with status 200', everywhere(CHALLENGE)],
  ])('behind %s', async ([, pages]) => {
    expect((await audit(await serve(pages))).report).toMatchObject({ stoppedBy: 'unreachable', counts: { dead: 0 } });
  });

  test.for([
    [
      'a trade in maintenance',
      { '/': `<title>Boiler maintenance</title>Call us. ${anchors('/about')}`, '/about': 'x' },
    ],
    ['a gardener', { '/': '<title>Smith Garden Maintenance</title>We mow lawns.' }],
    ['a tool with a password field', { '/': 'How strong is it? <input type=password>' }],
    ['a form that asks for a sum', { '/': '<form><input name=e>Verify you are human: 2+2 <input name=c></form>' }],
    ['a home page with a log-in form', { '/': FORM + anchors('/menu'), '/menu': 'Soup' }],
    ['an announcement', { '/': `We will be down for maintenance on Sunday. ${anchors('/shop')}`, '/shop': 'Hats' }],
    ['a page that links to its log-in', { '/': `My notes ${anchors('/login')}`, '/login': FORM }],
    ['one page, and 404 for the rest', { '/': 'This is all that there is.' }],
    ['an article on challenges', { '/': '<title>Bots</title>They say: verify you are human.' }],
    ['a contact form with a challenge', { '/': '<form><textarea></textarea>Verify you are human</form>' }],
  ])('but not %s', async ([, pages]) => {
    expect((await audit(await serve(pages))).report).toMatchObject({ complete: true, gaps: [] });
  });

  test('and any other page for every URL is a gap', async () => {
    const { report } = await audit(await serve(everywhere('Suljettu')));
    expect([report.complete, gapsOf(report)]).toEqual([true, ['1 same-page']]);
    const linking = { ...everywhere(`Tulossa pian ${anchors('/privacy')}`), '/privacy': word(1) };
    expect(gapsOf((await audit(await serve(linking))).report)).toEqual(['1 same-page']);
  });
});

test.for([200, 202, 404, 500])('a challenge with status %i is unsure, on any site', async (status) => {
  const wall = { ...typed('text/html', CHALLENGE), status };
  const other = await serve({ '/': wall }, { host: '127.0.0.2' });
  const { report } = await audit(await serve({ '/': anchors('/a', other.origin), '/a': wall }));
  expect(report.reasons).toMatchObject({ dead: {}, unsure: { 'bot-wall': 2 } });
});

test.for([
  [3, 1, {}, 'unreachable'],
  [3, 2, {}, null],
  [2, 0, {}, null],
  [3, 1, { accept: ['/wall*'] }, null],
])(
  '%i pages behind a wall, beside the start page and %i more, with %j: %s',
  async ([walled, seen, settings, stoppedBy]) => {
    const pages = Object.fromEntries([
      ...range(walled, (n) => [`/wall${n}`, CHALLENGE]),
      ...range(seen, (n) => [`/p${n}`, word(n)]),
      ...range(5, (n) => [`/${n}.png`, typed('image/png')]),
    ]);
    const site = await serve({ '/': anchors(...Object.keys(pages)), ...pages });
    expect((await audit(site, settings)).report.stoppedBy).toBe(stoppedBy);
  },
);

describe('beside its baseline, a site', () => {
  async function turnedInto(pages, settings = {}) {
    const site = await serve(healthy());
    const { folder } = await census(site);
    site.pages = pages;
    return audit(site, settings, { baseline: folder });
  }
  const but = (count, page) => ({
    ...healthy(),
    ...Object.fromEntries(PATHS.slice(0, count).map((path) => [path, page])),
  });

  test.for([
    ['shows one page everywhere', everywhere('Suljettu')],
    ['shows it on most pages', but(11, 'Suljettu')],
    ['shows it with a new id each time', but(11, () => `Suljettu ${crypto.randomUUID()}`)],
    ['sends most pages to one', { ...but(11, movedTo('/x', 302)), '/x': 'Suljettu' }],
    ['gives plain text for most', but(11, typed('text/plain', 'Suljettu'))],
    ['links to none, which all fail', { '/': 'Suljettu', '/robots.txt': answer(404), '*': answer(401) }],
  ])('has collapsed if it %s', async ([, pages]) => {
    expect((await turnedInto(pages)).report.whyInconclusive).toMatch(
      /of the baseline's 21 pages now show one and the same/,
    );
  });

  test.for([
    ['are gone', { '/': 'The end' }],
    ['have moved for good', { '/': 'The end', ...Object.fromEntries(PATHS.map((path) => [path, movedTo('/')])) }],
  ])('has shrunk if its pages %s', async ([, pages]) => {
    expect((await turnedInto(pages)).report).toMatchObject({ complete: true, gaps: [], changes: { removed: 20 } });
  });

  test('has a gap where most pages answer and are no longer linked', async () => {
    const { report } = await turnedInto({ ...healthy(), '/': anchors('/p0') });
    expect([report.complete, gapsOf(report)]).toEqual([true, ['19 unlinked']]);
  });

  test('has a gap, and no more, where most pages were merged for good', async () => {
    const { report } = await turnedInto(but(15, movedTo('/p19')));
    expect([report.complete, gapsOf(report), report.counts.unsure]).toEqual([true, ['15 same-page'], 0]);
  });

  test('has no gap where its pages were all read under new names', async () => {
    const page = ({ url }) => healthy()[url.split('?')[0]] ?? answer(404);
    const { report } = await turnedInto({ '/': anchors(...PATHS.map((path) => `${path}?v=2`)), '*': page });
    expect([report.complete, report.gaps]).toEqual([true, []]);
  });

  test('has a gap where a few pages have become one', async () => {
    const { report, having } = await turnedInto(but(2, 'Suljettu'));
    expect([report.complete, gapsOf(report), having('unsure')]).toEqual([true, ['2 same-page'], ['/p0', '/p1']]);
  });

  test('is whole after a redesign, a merger of two pages, or with a narrower reach', async () => {
    const redesigned = Object.fromEntries(
      Object.entries(healthy()).map(([path, page]) => [path, `<h1>Acme</h1>${page}`]),
    );
    const reports = [
      await turnedInto(redesigned),
      await turnedInto(but(2, movedTo('/p9'))),
      await turnedInto(healthy(), { include: ['/p1'] }),
    ];
    expect(reports.map(({ report }) => [report.complete, report.gaps])).toEqual(Array(3).fill([true, []]));
  });
});

test('a page that looks like an error is held against a made-up name in its folder', async () => {
  const site = await serve({
    '/': anchors('/blog/real', '/blog/gone', '/shop/gone/', '/docs/404'),
    '/blog/real': word(1),
    '/docs/404': '<title>What 404 means</title>Not found.',
    '*': ({ url }) =>
      ({ blog: 'Page not found', shop: `Artikel ${url} nicht gefunden` })[url.split('/')[1]] ?? answer(404),
  });
  const { urls, report } = await audit(site);
  expect([urls.flatMap(({ url, suspected }) => (suspected ? url : [])), report.gaps]).toEqual([
    ['/blog/gone', '/shop/gone/'],
    [],
  ]);
});

test('a healthy site is asked at most three more questions, however many of its pages look odd', async () => {
  const odd = range(10, (n) => [
    [`/errors${n}/404`, `<title>Error 404, part ${n}</title>Not found`],
    [`/copy${n}`, 'One text that many pages rightly have.'],
    [`/leaf${n}/`, word(n)],
  ]).flat();
  const site = await serve({ '/': anchors(...odd.map(([path]) => path)), ...Object.fromEntries(odd) });
  const { report } = await audit(site);
  // Beside its URLs: robots.txt, the sitemap and one made-up name.
  expect([site.log.length - report.counts.urls - 3, report.counts.unsure, report.complete]).toEqual([3, 0, true]);
});

test('copies of a page under its own name, or with a canonical link, are no gap', async () => {
  const copies = ['/v1/guide', '/v2/guide.html', '/v3/guide/', '/v3/guide/?print=1'].map((path) => [path, word(1)]);
  const aliases = ['/a', '/b', '/c'].map((path) => [path, `<link rel=canonical href=/z>${word(2)}`]);
  const pages = Object.fromEntries([...copies, ...aliases, ['/z', word(2)]]);
  expect((await audit(await serve({ '/': anchors(...Object.keys(pages)), ...pages }))).report.gaps).toEqual([]);
});

test.for([
  ['/?p=', () => 'Tietokantavirhe, yritä uudelleen', ['4 same-page']],
  ['/index.php?title=', () => 'Tietokantavirhe, yritä uudelleen', ['4 same-page']],
  ['/contact?about=', () => 'One form for every product.', []],
  ['/form.php?back=/p', () => 'One form for every page.', []],
  ['/station', (n) => `<title>Weather</title>On 2026-01-0${n + 1} it was 1${n}.5 degrees.`, []],
  ['/product', (n) => `<title>Shop</title>${word(n)}: temporarily unavailable`, []],
])('the pages at %sN have the gaps that they should', async ([stem, page, gaps]) => {
  const pages = Object.fromEntries(range(4, (n) => [stem + n, page(n)]));
  expect(gapsOf((await audit(await serve({ '/': anchors(...Object.keys(pages)), ...pages }))).report)).toEqual(gaps);
});

const STAND_INS = [
  'Sivusto on tilapäisesti suljettu. Yritä myöhemmin uudelleen.',
  '<title>ขออภัย</title>เว็บไซต์ปิดปรับปรุงชั่วคราว',
  '<title>عذرا</title><p>الموقع مغلق مؤقتا</p><img src="/logo.png" alt="">',
  `<title>Velkommen</title><p>${range(400, word).join(' ')}`,
  '',
  FORM,
  NOTICE,
  CHALLENGE,
];

test('a run that misses a dead link has a gap or is inconclusive, whichever page takes the place of others', async () => {
  const silent = [];
  let misses = 0;
  const runs = casesOf(64);
  for (let seed = 0; seed < runs; seed++) {
    const random = seeded(seed);
    const hasBaseline = random.chance(0.5);
    const sections = range(2 + random.below(3), (section) => range(3 + random.below(4), (n) => `/s${section}/p${n}`));
    const leaves = sections.flat();
    const holder = random.pick(leaves);
    const pages = {
      '/': word(0) + anchors(...sections.map((_, section) => `/s${section}/`)),
      '/logo.png': typed('image/png'),
      ...Object.fromEntries(sections.map((paths, section) => [`/s${section}/`, word(section + 1) + anchors(...paths)])),
      ...Object.fromEntries(leaves.map((path, n) => [path, word(n + 10) + anchors(path === holder ? '/gone' : '/')])),
    };
    const site = await serve(pages);
    const baseline = hasBaseline ? (await census(site)).folder : undefined;

    // One page alone can't be told from an edit, nor two without a baseline from a page with two names.
    const others = leaves.filter((path) => path !== holder);
    const some = [holder, ...others.filter((_, n) => n < (hasBaseline ? 1 : 2) || random.chance(0.3))];
    const [extent, isHidden] = random.pick([
      ['all', (path) => path !== '/robots.txt'],
      [
        'all but the start page',
        (path) => path !== '/robots.txt' && path !== '/' && sections.length + Number(hasBaseline) > 2,
      ],
      ['a folder', (path) => path.startsWith(holder.slice(0, 4))],
      ['some', (path) => some.includes(path)],
    ]);
    const standIn = STAND_INS[seed % STAND_INS.length];
    const [manner, shown] = random.pick([
      ['in place', () => standIn],
      [
        'with an id',
        () => (standIn === '' || standIn.length > 600 ? standIn : `${standIn} ref-${random.below(2 ** 24)}`),
      ],
      ['by a redirect', () => movedTo('/elsewhere', 302)],
    ]);
    site.pages = {
      '/elsewhere': standIn,
      '*': ({ url }) => (isHidden(url) && url !== '/logo.png' ? shown() : (pages[url] ?? answer(404))),
    };
    const { report, dead } = await audit(site, {}, { baseline });
    if (dead.includes('/gone')) continue;
    misses++;
    if (report.complete && report.gaps.length === 0)
      silent.push(`${seed}: ${extent}, ${manner}, baseline: ${hasBaseline}`);
  }
  expect([silent, misses > 0.75 * runs]).toEqual([[], true]);
});

test('a file that wants the Referer of its page is not dead, and a page is sent none', async () => {
  const guarded =
    (type) =>
    ({ headers }) =>
      headers.referer === `${site.origin}/a` ? typed(type) : answer(403);
  const site = await serve({
    '/': anchors('/a'),
    '/a': `<img src="/a.jpg" alt=""><img src="/thumb?id=1" alt="">${anchors('/a.zip')}`,
    '/a.jpg': guarded('image/jpeg'),
    '/thumb?id=1': guarded('image/jpeg'),
    '/a.zip': guarded('application/zip'),
  });
  expect([(await audit(site)).dead, site.requestsFor('/a')[0].headers.referer]).toEqual([[], undefined]);
});
