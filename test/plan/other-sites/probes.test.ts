import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, crawl } from '../../../shared/index.ts';
import { isOfferedAt, probeBeside } from '../../../shared/plan/other-sites/addresses.ts';
import { census } from '../../support/census.ts';
import { readFolder, scratchFolder } from '../../support/command.ts';
import { anchors, answer, endless, movedTo, range, serve } from '../../support/site.ts';
import { HOME, page, prose, themed } from './site-kit.ts';

const PROBE = 'sitecensus-missing-page-probe';
const probesOf = (host) => host.log.flatMap(({ path }) => (path.includes(PROBE) ? path : []));
const linking = (host, paths) => anchors(...paths.map((path) => host.origin + path));
const audit = async (host, paths, settings = {}) => census(await serve({ '/': linking(host, paths) }), settings);
const advised = ({ rows }, rule) => rows('advice.jsonl').flatMap((row) => (row.rule === rule ? row.url : []));

describe('a made-up name', () => {
  test('is not asked for without a sign', async () => {
    const other = await serve({
      '/a': themed('Apples', prose('apples')),
      '/old/b': movedTo('/new/b'),
      '/c': movedTo('/d'),
      '/d': HOME,
      '/new/b': themed('Bees', prose('bees')),
      '/recipes/plum-jam': themed('Jams', prose('plums')),
    });
    await audit(other, ['/a', '/old/b', '/c', '/gone', '/recipes/plum-jam']);
    expect([probesOf(other), other.log.length]).toEqual([[], 7]);
  });

  test.for([
    ['two names show one page', ['/news/17', '/news/29'], 2],
    ['one page is linked in two ways', ['/news/17?from=a', '/news/17?from=b'], 0],
    ['a page of one name says nothing of it', ['/news/17'], 0],
  ])('is asked for only if names differ: %s', async ([, paths, suspected]) => {
    const other = await serve({ '*': themed('Lahti', 'Hups! Kokeile hakua.') });
    const { report } = await audit(other, paths);
    expect([report.counts.suspected, probesOf(other).length]).toEqual([suspected, Math.sign(suspected)]);
  });

  test('is asked for once in a folder, and in ten folders of a host', async () => {
    const other = await serve({ '/': HOME, '*': movedTo('/') });
    const paths = [...'abcdefghijklmno'].flatMap((folder) => [`/${folder}/one`, `/${folder}/two.html`]);
    const { report } = await audit(other, paths);
    expect(probesOf(other).sort()).toEqual([...'abcdefghij'].map((folder) => `/${folder}/${PROBE}`));
    expect([report.counts.suspected, report.gate.failed]).toEqual([30, 0]);
  });

  test('is not asked for again if it fails, nor at all if it is excluded', async () => {
    const other = await serve({ '/': HOME, '/old': movedTo('/'), '*': answer(503) });
    await audit(other, ['/old']);
    await audit(other, ['/old'], { exclude: ['*probe*'] });
    expect(probesOf(other)).toHaveLength(1);
  });

  test.for([
    ['/', `/${PROBE}`],
    ['/a/b.aspx?x=1', `/a/${PROBE}.aspx`],
    ['/a/b/', `/a/${PROBE}/`],
    ['/a/b/index.html', `/a/${PROBE}.html`],
    ['/blog/2014/05/post', `/blog/${PROBE}`],
    ['/view.php?lang=en&id=7', `/view.php?lang=en&id=${PROBE}`],
    ['/view.php?fbclid=7', `/${PROBE}.php`],
  ])('for %s is %s', ([path, probe]) => {
    expect(probeBeside(`https://a.test${path}`).url).toBe(`https://a.test${probe}`);
  });
});

test.for([
  ['https://www.tide.test/a', 'https://www.hugedomains.com/domain_profile.cfm?d=tide.test', true],
  ['https://tide.test/', 'https://www.afternic.com/forsale/tide.test', true],
  ['https://short.test/x', 'https://www.afternic.com/forsale/tide.test', false],
  ['https://tide.test/', 'https://www.godaddy.com/help/tide', false],
])('%s, sent to %s, is on offer: %s', ([url, target, isOffered]) => {
  expect(isOfferedAt(url, target)).toBe(isOffered);
});

test("the site's own redirect to a parked domain is suspected, and is no gap", async () => {
  const other = await serve({ '*': page('This domain is for sale', 'Make an offer') });
  const site = await serve({ '/': anchors('/partner'), '/partner': movedTo(`${other.origin}/`) });
  const result = await census(site);
  expect([result.row('/partner').suspected, result.report.gaps, advised(result, 'moved-link')]).toEqual([true, [], []]);
  expect(result.warc()).not.toContain('Make an offer');
});

test('dead and suspected links to other sites have an archived address in every file', async () => {
  const other = await serve({ '/': HOME, '/gone': answer(404), '*': movedTo('/') });
  const site = await serve({ '/': anchors('/own') + linking(other, ['/gone', '/lost', '/']) });
  const { text, urls, problems } = await census(site);
  const [gone, lost] = ['/gone', '/lost'].map((path) => `https://web.archive.org/web/*/${other.origin}${path}`);
  expect(urls.flatMap(({ archived }) => archived ?? [])).toEqual([gone, lost]);
  expect(problems.map(({ archived }) => archived)).toEqual([undefined, gone]);
  for (const file of ['urls.csv', 'problems.csv', 'report.html']) expect(text(file)).toContain(gone);
  for (const file of ['urls.csv', 'suspected.jsonl', 'report.html']) expect(text(file)).toContain(lost);
});

describe('an anchor on another site', () => {
  const MANUAL = page('Manual', `${prose('tides', 2000)}<h2 id="new">New</h2><a name="é"></a>`);
  const SCRIPT = '<script src="/a.js"></script>';

  test('is lost only where the anchors can be known', async () => {
    const other = await serve({
      '/manual': MANUAL,
      '/moved': movedTo('/manual'),
      '/merged': movedTo('/manual#new'),
      '/gated': movedTo('/manual', 302),
      '/counted': `${MANUAL}${SCRIPT}<a href="#tab">Tab</a><a id="user-content-usage"></a>`,
      '/app': `<div id="root"></div>${SCRIPT}`,
      '/headings': `${prose('tides')}<h2>Old</h2>${SCRIPT}`,
      '/endless': endless('text/html'),
      '/cut': (_, response) => {
        response.writeHead(200, { 'content-type': 'text/html' }).write(prose('tides'), () => response.destroy());
      },
    });
    const lost = ['/manual#old', '/moved#older', '/counted#old'];
    const found = ['/manual#new', '/manual#%C3%A9', '/moved#new', '/counted#tab', '/counted#usage', '/manual#top'];
    const unknown = ['/merged', '/gated', '/app', '/headings', '/endless', '/cut'].map((path) => `${path}#old`);
    const result = await audit(other, [...lost, ...found, ...unknown, '/manual#L10', '/manual#a=1']);
    expect(advised(result, 'lost-anchor')).toEqual(lost.map((path) => other.origin + path));
    expect([result.problems, result.report.counts.unsure, other.requestsFor('/counted').length]).toEqual([[], 0, 1]);
  });

  test('is checked although its page was first linked without it', async () => {
    const other = await serve({ '/manual': MANUAL });
    const chain = Object.fromEntries(range(3, (index) => [`/p${index}`, anchors(`/p${index + 1}`)]));
    const site = await serve({
      '/': anchors('/p0') + linking(other, ['/manual']),
      ...chain,
      '/p3': linking(other, ['/manual#old', '/manual#new']),
    });
    expect(advised(await census(site), 'lost-anchor')).toEqual([`${other.origin}/manual#old`]);
  });

  test('is not looked for without fragments, so only the start of the page is read', async () => {
    const other = await serve({ '/manual': MANUAL });
    expect(advised(await audit(other, ['/manual#old'], { fragments: false }), 'lost-anchor')).toEqual([]);
  });
});

test("a folder's links to other sites are judged alike", async () => {
  const other = await serve({ '/': HOME, '*': movedTo('/') });
  const folder = scratchFolder();
  writeFileSync(join(folder, 'index.html'), linking(other, ['/lost', '/#old']));
  const result = readFolder(
    (await crawl({ urls: [folder], baseUrl: `${(await serve()).origin}/docs/` }, { out: join(scratchFolder(), 'out') }))
      .folder,
  );
  expect([result.report.counts.suspected, advised(result, 'lost-anchor')]).toEqual([1, [`${other.origin}/#old`]]);
});

test("a list's rows on other sites are judged alike", async () => {
  const [site, other] = [await serve({ '/': HOME }), await serve({ '/': HOME, '*': movedTo('/') })];
  const text = [`${site.origin}/`, `${other.origin}/lost`, `${other.origin}/#old`].join('\n');
  const result = readFolder((await check({ text }, {}, { out: join(scratchFolder(), 'out') })).folder);
  expect([result.report.counts.suspected, advised(result, 'lost-anchor')]).toEqual([1, [`${other.origin}/#old`]]);
});

describe('a site that is only a placeholder', () => {
  test.for([
    page('Coming Soon', '<h1>Coming soon</h1>'),
    page('Acme', '<p>Our website is under construction.</p><a href="/contact">Contact</a>'),
    page('Welcome to nginx!', '<h1>Welcome to nginx!</h1><a href="/manual">Manual</a>'),
    page('Apache2 Debian Default Page: It works', prose('configuration')),
    page('acme.test', '<h1>This domain is for sale</h1>'),
    '<h1>It works!</h1>',
  ])('is closed: %#', async (home) => {
    const why = await census(await serve({ '/': home, '/contact': 'Write to us' })).then(
      ({ report }) => report.whyInconclusive,
      ({ message }) => message,
    );
    expect(why).toContain('a placeholder for a site');
  });

  test.for([
    [page('The Tides', 'Our new album is coming soon, with ten songs.')],
    [page('Coming soon', anchors('/films'))],
    [anchors('/a', '/b', '/c')],
  ])('is not one that has more to show: %#', async ([home]) => {
    const stubs = { '/a': 'Coming soon', '/b': 'Coming soon', '/c': 'Coming soon' };
    const { report } = await census(await serve({ '/': home, '/films': prose('films'), ...stubs }));
    expect(report).toMatchObject({ complete: true, gaps: [] });
  });
});
