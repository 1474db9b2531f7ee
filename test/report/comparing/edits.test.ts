import { expect, test } from 'vitest';
import { diffReports, localFolder } from '../../../shared/index.ts';
import { passagesBetween } from '../../../shared/stored/diff/passages.ts';
import { stored } from '../../stored/fixtures.ts';
import { census } from '../../support/census.ts';
import { fakeClock } from '../../support/clock.ts';
import { runCommand } from '../../support/command.ts';
import { asPdf, pdf } from '../../support/documents.ts';
import { anchors, answer, range, serve, typed } from '../../support/site.ts';

const PATHS = ['/', '/a', '/b', '/c', '/d'];
const prose = (path) => `<p>This is the page at ${path.slice(1) || 'home'}. It tells of its own subject.</p>`;
const pagesOf = (make) => Object.fromEntries(PATHS.map((path) => [path, make(path)]));
const edited = (run) => run.rows('changes.jsonl').flatMap(({ change, url }) => (change === 'edited' ? url : []));

/** Crawls one site again and again, each time a week later and against the run before. */
async function weekly(pages, settings = {}) {
  const [site, clock] = [await serve(pages), fakeClock()];
  let last = await census(site, settings, { clock });
  const next = async (changed) => {
    Object.assign(site.pages, changed);
    await clock.sleep(7 * 86_400_000);
    last = await census(site, settings, { clock, baseline: last.folder });
    return last;
  };
  return { site, first: last, next };
}

async function differences(older, newer, typedUrl = undefined) {
  const found = [];
  for await (const one of diffReports(localFolder(older), localFolder(newer), typedUrl))
    found.push({ ...one, url: new URL(one.url).pathname });
  return found;
}

test.each([
  [
    'marked',
    (menu, own) =>
      `<title>${menu}</title><nav>${anchors(...PATHS)} ${menu}</nav><main>${own}</main><footer>${menu}</footer>`,
  ],
  [
    'not marked',
    (menu, own) => `<title>${menu}</title><div>${anchors(...PATHS)} ${menu}</div><div>${own}</div><div>${menu}</div>`,
  ],
])('a menu that is %s edits no page, and a sentence edits its own', async (_, page) => {
  const build = (menu, fee) =>
    pagesOf((path) => page(menu, prose(path) + (path === '/a' ? `<p>The fee is ${fee} pounds. Pay at once.` : '')));
  const { first, next } = await weekly(build('Autumn', 'ninety'));
  const second = await next(build('Winter term', 'twelve'));
  expect([edited(second), second.report.changes.edited, second.report.gate.failed]).toEqual([['/a'], 1, 0]);
  expect(PATHS.map((path) => second.row(path).editedAt)).toEqual([null, second.report.startedAt, null, null, null]);
  const passage = { before: 'The fee is ninety pounds.', after: 'The fee is twelve pounds.' };
  expect(await differences(first.folder, second.folder)).toEqual([
    { url: '/a', change: 'edited', passages: expect.arrayContaining([passage]) },
  ]);
  expect(second.text('report.html')).toMatch(/1 edited.*Longest unedited/s);
});

test('the same edit in the marked content of every page edits them all', async () => {
  const build = (fee) => pagesOf((path) => `${anchors(...PATHS)}<main>${prose(path)} The fee is ${fee}.</main>`);
  expect(edited(await (await weekly(build(9))).next(build(12)))).toEqual(PATHS);
});

test('the date of an edit is handed on, also past a run that could not read the page', async () => {
  const { next } = await weekly({ '/': anchors('/a', '/b'), '/a': 'One', '/b': 'Stays' }, { store: false });
  const { startedAt } = (await next({ '/a': 'Two' })).report;
  for (const page of ['Two', answer(401), 'Two', answer(401)]) {
    const run = await next({ '/a': page });
    expect([edited(run), run.row('/a').editedAt]).toEqual([[], startedAt]);
  }
  const last = await next({ '/a': 'Three' });
  expect([edited(last), last.row('/a').editedAt, last.report.startedAt > startedAt]).toEqual([
    ['/a'],
    last.report.startedAt,
    true,
  ]);
});

const MEMBER = { headers: { cookie: 'session=a-long-secret' } };

test("what a member is shown amid the content is no edit, in that run or in the guest's next", async () => {
  const build = (button, rule, staff) => ({
    '/': `<main>${anchors('/a', '/staff', '/rules.pdf')}</main>`,
    '/a': `<main><h1>Apples</h1>Many. ${button}<h2>Kinds</h2>Few. ${button}</main>`,
    '/staff': staff ?? `<main>Rota. ${button}</main>`,
    '/rules.pdf': asPdf(pdf([{ lines: [rule] }])),
  });
  const site = await serve(build('<button>Edit</button>', 'No dogs.'));
  const member = await census(site, MEMBER);
  Object.assign(site.pages, build('', 'No cats.', answer(401)));
  const guest = await census(site, {}, { baseline: member.folder });
  expect([edited(guest), guest.row('/a').editedAt]).toEqual([['/rules.pdf'], null]);
  expect(guest.report.notes).toContainEqual(expect.stringContaining('so no page counts as edited'));
  for (const pair of [
    [member.folder, guest.folder],
    [guest.folder, member.folder],
  ]) {
    const [page, ...others] = await differences(...pair);
    expect([page.url, page.change, page.note]).toEqual(['/a', 'unknown', expect.stringContaining('logged in')]);
    expect(JSON.stringify(page.passages)).toContain('Edit');
    expect(others.filter(({ change }) => change === 'edited')).toMatchObject([{ url: '/rules.pdf' }]);
  }
  Object.assign(site.pages, build('', 'No cats.'), { '/a': '<main>Pears</main>' });
  expect(edited(await census(site, {}, { baseline: guest.folder }))).toEqual(['/a']);
});

test("a staging site behind a password shows its edits against the live site's run", async () => {
  const live = await census(await serve({ '/': '<main>The fee is 9.</main>' }));
  const headers = { authorization: 'Basic c3RhZ2luZzpzZWNyZXQ=' };
  const staging = await census(
    await serve({ '/': '<main>The fee is 12.</main>' }),
    { headers },
    { baseline: live.folder },
  );
  expect([staging.report.loggedIn, edited(staging)]).toEqual([true, ['/']]);
  expect(await differences(live.folder, staging.folder)).toMatchObject([{ change: 'edited' }]);
});

test("until an edit is seen, the date is the page's own or the sitemap's", async () => {
  const pages = {
    '/': anchors('/meta', '/data', '/listed', '/late', '/none'),
    '/meta': '<meta property="article:modified_time" content="2019-05-01T12:00:00+0200">Meta',
    '/data': '<script type="application/ld+json">{"@graph": [{"dateModified": "2018-03-04"}]}</script>Data',
    '/listed': 'Listed',
    '/late': '<meta name="last-modified" content="2999-01-01">Late',
    '/none': 'None',
  };
  const sitemap = (date) => (request) => {
    const loc = (path) => `<loc>http://${request.headers.host}${path}</loc>`;
    const lastmod = `<lastmod>\n${date}\n</lastmod>`;
    return typed(
      'text/xml',
      `<urlset><url>${loc('/meta')}${lastmod}</url><url>${loc('/none')}</url><url>${lastmod}${loc('/listed')}</url></urlset>`,
    );
  };
  const { first, next } = await weekly({ ...pages, '/sitemap.xml': sitemap('2017-01-02') }, { render: 'never' });
  const dates = (run) => Object.keys(pages).map((path) => run.row(path).editedAt?.slice(0, 13));
  expect(dates(first)).toEqual([undefined, '2019-05-01T10', '2018-03-04T00', '2017-01-02T00', undefined, undefined]);
  expect(first.text('report.html')).toMatch(/id="unedited".*\/listed.*2 Jan 2017.*\/data.*\/meta/s);
  const second = await next({ '/sitemap.xml': sitemap('2020-01-02'), '/meta': `${pages['/meta']} and more` });
  expect([second.row('/meta').editedAt, second.row('/listed').editedAt]).toEqual([
    second.report.startedAt,
    '2020-01-02T00:00:00.000Z',
  ]);
});

test('a replaced document is edited, and the command shows what differs', async () => {
  const file = (...lines) => asPdf(pdf([{ lines }]));
  const { site, first, next } = await weekly({
    '/': `${anchors('/a.pdf', '/b.pdf', '/old', '/new', '/locked')} ${prose('/')}`,
    '/a.pdf': file('Rules.', 'No dogs.'),
    '/b.pdf': file('Stays'),
    '/old': 'Old text',
    '/locked': 'Open',
  });
  const second = await next({
    '/a.pdf': file('Rules.', 'No cats.'),
    '/old': answer(404),
    '/new': 'New \x1b[2J text',
    '/locked': answer(401),
  });
  expect(edited(second)).toEqual(['/a.pdf']);
  const run = async (...args) =>
    JSON.parse(
      JSON.stringify(await runCommand(['diff', first.folder, second.folder, ...args])).replaceAll(site.origin, ''),
    );
  expect(await run()).toEqual({
    code: 0,
    stdout:
      'edited /a.pdf\n- No dogs.\n+ No cats.\n\nremoved /old\n\nadded /new\n\nunknown /locked\n  The newer crawl did not read it.\n',
    stderr: '1 file edited, 1 added, 1 removed. 1 file could not be compared.\n',
  });
  expect((await run('/new')).stdout).toBe('added /new\n+ New  [2J text\n');
  expect(await differences(first.folder, second.folder, '/b.pdf')).toEqual([]);
  await expect(differences(first.folder, second.folder, '/nowhere')).rejects.toThrow(
    'no page or document that either crawl read',
  );
});

test("an earlier release's report at another address is compared by its archive, and makes no page look edited", async () => {
  const site = await serve({
    '/': anchors('/about.html'),
    '/about.html': '<title>About</title><p>The net, and the crab in the net.</p>',
  });
  const run = await census(site, {}, { baseline: stored('report') });
  expect([run.report.changes.edited, run.report.notes]).toEqual([
    0,
    expect.arrayContaining([expect.stringContaining('sitecensus diff')]),
  ]);
  const passages = [{ before: 'The net, and the fish in the net.', after: 'The net, and the crab in the net.' }];
  for (const release of ['800cd96', 'c372565'])
    expect(await differences(stored('stack/report', release), run.folder)).toContainEqual({
      url: '/about.html',
      change: 'edited',
      passages,
    });
  expect(await differences(stored('report'), stored('stack/report', 'c372565'), '/about.html')).toEqual([]);
});

test.each([
  ['One. Three.', 'One. Two. Three.', [['', 'Two.']]],
  ['One. It is old', 'One. It is', [['It is old', 'It is']]],
  ['第一句。费用是九十元。第三句。', '第一句。费用是十二元。第三句。', [['费用是九十元。', '费用是十二元。']]],
  ['Made at 10:01. A cat.', 'Made at 11:47. A dog.', [['A cat.', 'A dog.']]],
  [
    `${'a '.repeat(99)}cat${' b'.repeat(99)}`,
    `${'a '.repeat(99)}dog${' b'.repeat(99)}`,
    [['cat', 'dog'].map((word) => `…${'a '.repeat(29)}${word}${' b'.repeat(30)}…`)],
  ],
])('a passage is its sentence, or part of a long one: %#', (before, after, passages) => {
  expect(passagesBetween(before, after).map(Object.values)).toEqual(passages);
});

test('a text that is rewritten throughout still gives what was put in', () => {
  const text = (word) => range(900, (index) => `${word}${index}`).join(' ');
  expect(passagesBetween(`Same. ${text('a')}`, `Same. ${text('b')}`)).toEqual([
    { before: text('a'), after: text('b') },
  ]);
});
