import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, movedTo, range, serve } from '../support/site.ts';

const NOINDEX = '<meta name="robots" content="noindex,nofollow">';
const generator = (name) => `<meta name="generator" content="${name}">`;
const words = (number) => `<p>The story of w${[...String(number)].map((digit) => 'abcdefghij'[digit]).join('')}.</p>`;
const placesIn = ({ problems }) => problems.map(({ url, page }) => `${url} on ${page}`);
const viewsIn = ({ urls }) => urls.flatMap(({ url, reason }) => (reason === 'view' ? url : []));
const PAGES = range(12, (number) => `/p${number}`);

/** Twelve pages that each link to `viewOf` their path. `view` answers for all else. */
const siteWith = (viewOf, view, head = '') =>
  serve({
    '/': head + anchors(...PAGES),
    ...Object.fromEntries(
      PAGES.map((path, n) => [path, `${head}<title>${n}</title>${words(n)}${anchors(viewOf(path))}`]),
    ),
    '*': ({ url }) => (/p\d/.test(url) && !url.includes('probe') ? view(url) : answer(404)),
  });
const viewRequests = (site) => site.log.filter(({ path }) => /p\d/.test(path) && !PAGES.includes(path)).length;

describe('on a site of any make', () => {
  test.for([
    ['a history', (path) => `${path}?action=history`, () => NOINDEX + anchors('/removed')],
    ['a history in a script', (path) => `/wiki.cgi?name=${path.slice(1)};do=diff`, () => NOINDEX + anchors('/removed')],
    ['a history in the path', (path) => `${path}/history`, () => NOINDEX + anchors('/removed')],
    [
      'an old revision',
      (path) => `${path}?rev=3`,
      (url) => `<link rel=canonical href="${url.split('?')[0]}">${anchors('/removed')}`,
    ],
    ['a log-in link', (path) => `/login?next=${path}`, () => '<form><input type=password></form>'],
    ['a form behind a log-in', (path) => `${path}?action=edit`, () => movedTo('/login', 302)],
  ])('%s costs four requests, and raises nothing', async ([name, viewOf, view]) => {
    const site = await siteWith(viewOf, view);
    const result = await census(site);
    const pagesRead = name.includes('log-in') ? 0 : 4;
    expect([viewRequests(site), viewsIn(result).length, result.problems, result.report.gaps]).toEqual([
      4,
      12 - pagesRead,
      [],
      [],
    ]);
    expect([result.report.kinds.html, result.report.distinct.pages]).toEqual([13 + pagesRead, 13]);
    expect(result.report.advice['missing-title']).toBe(1);
  });

  test.for([
    ['may be indexed', (path) => `${path}?rev=B`, '', ''],
    ['names itself as canonical', (path) => `${path}?rev=B`, `${NOINDEX}<link rel=canonical href="?rev=B">`, ''],
    ['says noindex as all pages do', (path) => `${path}?rev=B`, NOINDEX, NOINDEX],
    ['says noindex, and is not named like a view', (path) => `${path}?part=2`, NOINDEX, ''],
    ['tells a history', (path) => `${path}/history`, '<meta name=robots content=noindex>', ''],
    [
      'compares products, and says noindex',
      (path) => `${path}?action=compare`,
      '<meta name=robots content=noindex>',
      '',
    ],
    ['is named like a sort order, and has other words', (path) => `${path}?sort=bubble`, '', ''],
  ])('a page that %s is read', async ([, viewOf, own, head]) => {
    const view = (url) => `${own}<h1>${url.replace(/\W/g, ' ')}</h1>${/p11/.test(url) ? anchors('/gone') : ''}`;
    const result = await census(await siteWith(viewOf, view, head));
    expect([placesIn(result), viewsIn(result)]).toEqual([[`/gone on ${viewOf('/p11')}`], []]);
  });

  const canonical = (url) => `<link rel=canonical href="${url}">`;

  test.for([
    ['a tab', (path) => `${path}?view=history`],
    ['another list', (path) => `${path}?sort=red`],
  ])('%s is read, though its canonical link leaves the query out', async ([, viewOf]) => {
    const view = (url) =>
      `${canonical(url.split('?')[0])}<title>${url}</title>More${/p11/.test(url) ? anchors('/gone') : ''}`;
    expect((await census(await siteWith(viewOf, view))).dead).toEqual(['/gone']);
  });

  test('pages are read, though all name the home page as canonical', async () => {
    const pages = range(8, (n) => [`/board.php?rev=${n}`, canonical('/') + words(n) + anchors(`/gone-${n}`)]);
    const site = await serve({ '/': anchors(...pages.map(([path]) => path)), ...Object.fromEntries(pages) });
    expect((await census(site)).dead).toHaveLength(8);
  });

  test.for([
    ['in a section that says noindex throughout', '/wiki/town', NOINDEX],
    ["in another section than a wiki's", '/about/town', ''],
  ])("a town's history %s is read", async ([, town, head]) => {
    const articles = PAGES.map((path) => `/wiki${path}`);
    const site = await serve({
      '/': anchors(...articles, town),
      ...Object.fromEntries(articles.map((path, n) => [path, words(n) + anchors(`${path}/history`)])),
      ...Object.fromEntries(articles.map((path) => [`${path}/history`, NOINDEX + anchors('/removed')])),
      [town]: head + anchors(`${town}/history`),
      [`${town}/history`]: `${head}Founded in 1204. ${anchors('/gone')}`,
    });
    expect((await census(site)).dead).toEqual(['/gone']);
  });

  test("a page's card for embedding is not requested", async () => {
    const site = await serve({ '/': '<link rel=alternate type="application/json+oembed" href="/card?of=1">Private' });
    const result = await census(site);
    expect([viewsIn(result), result.problems]).toEqual([['/card?of=1'], []]);
  });

  test('a dead link that is named like a view is dead on each page', async () => {
    const result = await census(
      await siteWith(
        (path) => `${path}?action=edit`,
        () => answer(404),
      ),
    );
    expect(result.dead).toHaveLength(12);
  });

  const listing = (more = () => '') =>
    serve({
      '/': `<title>Top</title>${anchors(...PAGES.map((path) => `${path}/`))}`,
      '*'({ url }) {
        const [, folder, query] = /^\/(p\d+)\/(\?.*)?$/.exec(url) ?? [];
        const rows = [`<li>first of ${words(folder?.slice(1))}`, '<li>second'];
        const sorts = anchors('?C=N;O=D', '?C=M;O=A', '?C=S;O=A');
        return folder
          ? `<title>Index of ${folder}</title>${sorts}${(query ? rows.reverse() : rows).join('')}${more(url)}`
          : answer(404);
      },
    });

  test("a listing's sort orders are views, and draw no advice", async () => {
    const result = await census(await listing());
    expect([viewsIn(result).length, result.rows('advice.jsonl'), result.report.distinct.pages]).toEqual([32, [], 13]);
  });

  test('sort orders that lead to something new are all read', async () => {
    const result = await census(
      await listing((url) => (url.includes('C=M') ? `<a href="only-${url.length}.txt"></a>` : '')),
    );
    expect([viewsIn(result), result.dead.length]).toEqual([[], 12]);
  });

  test('a short link is not requested, unless an editor has used it', async () => {
    const post = (id) => `<title>${id}</title><link rel=shortlink href="/?p=${id}">`;
    const site = await serve({
      '/': post(0) + anchors('/a', '/b'),
      '/a': post(1),
      '/b': post(2) + anchors('/?p=1'),
      '/?p=1': movedTo('/a'),
    });
    const result = await census(site);
    expect([viewsIn(result), result.row('/?p=1').outcome]).toEqual([['/?p=0', '/?p=2'], 'redirect']);
  });
});

describe('a program that is known', () => {
  test.for([
    [
      'MediaWiki 1.39',
      [
        '/w/index.php?title=Spezial:Anmelden&returnto=A',
        '/wiki/Spezial:Zuf%C3%A4llige_Seite',
        '/w/index.php?title=A&oldid=3',
      ],
      [
        '/wiki/Spezial:Alle_Seiten',
        '/wiki/Kategorie:A',
        '/w/index.php?title=Kategorie:A&pagefrom=M',
        '/wiki/Special:FilePath/a.png',
      ],
    ],
    [
      'DokuWiki',
      ['/doku.php?id=b&do=index', '/doku.php?id=b&idx=ns', '/a?do=revisions', '/a?rev=1700000000', '/feed.php'],
      ['/doku.php?id=a&do=index', '/doku.php?id=a&idx=ns', '/doku.php?id=a', '/lib/exe/fetch.php?media=a.png'],
    ],
    ['WordPress 6.1', ['/a/?replytocom=2', '/wp-json/wp/v2/posts/1'], ['/?p=2', '/page/2/']],
    [
      'gitweb/2.39',
      ['/?p=a.git;a=commit;h=1f', '/?p=a.git;a=tree;h=1f;hb=2e', '/?p=a.git;a=blob;f=b;hb=HEAD'],
      ['/?p=a.git;a=summary', '/?p=a.git;a=blob;f=b;h=3d;hb=HEAD', '/?p=a.git;a=blob_plain;f=a.png'],
    ],
    [
      'cgit v1.2.3',
      ['/a.git/atom/?h=main', '/a.git/log/src', '/a.git/tree/b?id=1f', '/a.git/plain/b'],
      ['/a.git/tree/log/b', '/a.git/about/', '/a.git/plain/a.png', '/blog/log/'],
    ],
  ])('%s has its views left out unasked', async ([name, views, content]) => {
    const site = await serve({ '/': generator(name) + anchors(...content, ...views) });
    const result = await census(site);
    expect([viewsIn(result).sort(), result.dead]).toEqual([views.toSorted(), content.toSorted()]);
  });

  test.for([
    ['/lib/exe/css.php?t=dokuwiki', '/doku.php?id=a&do=media'],
    ['/w/load.php?lang=en&modules=site.styles&only=styles', '/wiki/Special:Random'],
    ['/wp-content/themes/a/style.css', '/wp-json/wp/v2/posts/1'],
  ])('is known without a generator by %s', async ([styles, view]) => {
    const site = await serve({ '/': `<link rel=stylesheet href="${styles}">${anchors(view)}` });
    expect(viewsIn(await census(site))).toEqual([view]);
  });

  test('a private wiki is closed, though it shows an empty list of its pages', async () => {
    const form = `${generator('DokuWiki')}<form><input type=password></form>${anchors('/?do=index')}`;
    const site = await serve({ '/': form, '/?do=index': `${generator('DokuWiki')}<h1>Sitemap</h1>${words(1)}` });
    expect((await census(site)).report.whyInconclusive).toContain('log-in form');
  });

  test("a view that another program's page links to is checked", async () => {
    const view = '/index.php?title=A&oldid=3';
    const site = await serve({ '/': generator('MediaWiki') + anchors(view, '/blog'), '/blog': anchors(view) });
    expect((await census(site)).dead).toEqual([view]);
  });
});

describe('a link that is marked as missing', () => {
  const RED = '/index.php?title=VPN&action=edit&redlink=1';
  const red = `<a href="${RED}" class="new">VPN</a>`;
  const FORM = `${NOINDEX}Write it. ${anchors('/help-for-authors')}`;

  test.for([
    ['opens a form', { [RED]: FORM }],
    ['leads to a missing page', { [RED]: movedTo('/wiki/VPN', 302) }],
    ['leads to the log-in', { [RED]: movedTo('/login', 302), '/login': '<form><input type=password></form>' }],
    ['may not be requested', { '/robots.txt': answer(200, {}, 'User-agent: *\nDisallow: /index.php') }],
  ])('is dead if it %s', async ([, pages]) => {
    const { problems, report } = await census(await serve({ '/': red, ...pages }));
    expect([problems, report.gaps]).toMatchObject([[{ url: RED, page: '/', reason: 'marked-missing' }], []]);
  });

  test('is dead also if an unmarked link has had it read', async () => {
    const site = await serve({
      '/': anchors('/vpn', '/a'),
      '/vpn': 'Not written yet.',
      '/a': '<a href="/vpn" class="wikilink2" rel="nofollow">VPN</a>',
    });
    expect((await census(site)).row('/vpn')).toMatchObject({ outcome: 'dead', reason: 'marked-missing' });
  });

  test.for([
    ['the page has been written since', { '/': red, [RED]: movedTo('/wiki/VPN', 302), '/wiki/VPN': words(1) }],
    [
      'the page names itself',
      {
        '/': `${generator('DokuWiki')}<a href="/vpn" class="wikilink2">VPN</a>`,
        '/vpn': `${generator('DokuWiki')}<link rel=canonical href="/vpn">${words(1)}`,
      },
    ],
    ['it is a tab', { '/': `${generator('MediaWiki')}<nav>${red}</nav><li id="ca-talk">${red}</li>` }],
    ['it is a category', { '/': `${generator('MediaWiki')}<div id="catlinks"><ul><li>${red}</ul></div>` }],
    ["it is a user's page", { '/': generator('MediaWiki') + red.replace('"new"', '"new mw-userlink"') }],
    ['the class means something else', { '/': '<a class="new" href="/shop?item=1">New</a>', '/shop?item=1': words(1) }],
  ])('is not dead if %s', async ([, pages]) => {
    expect((await census(await serve(pages))).problems).toEqual([]);
  });
});
