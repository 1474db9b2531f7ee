import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { check, crawl, readLocalReport } from '../../shared/index.ts';
import { isAlike } from '../../shared/report/likeness.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { anchors, answer, movedTo, serve } from '../support/site.ts';

function workIn(folder = scratchFolder()) {
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
}

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

const comparedWith = ({ report }) => report.changes?.baseline.id;
const faultySite = () => serve({ '/': anchors('/a#nowhere', '/b', '/gone'), '/a': 'a page', '/b': anchors('/') });

test.each([
  [{ include: ['/a*'] }],
  [{ exclude: ['/b'] }],
  [{ maxDepth: 5 }],
  [{ external: false }],
  [{ headers: { cookie: 'session=made0up0value' } }],
  [{ path: '/b' }],
])('a run with %j and one without are not compared', async ({ path = '/', ...more }) => {
  workIn();
  const { origin } = await faultySite();
  const [plain, other] = [{ urls: [origin] }, { urls: [origin + path], ...more }];
  const [first, second] = [await crawl(plain), await crawl(other)];
  expect([second, await crawl({ ...plain, words: ['net'] }), await crawl(other)].map(comparedWith)).toEqual([
    undefined,
    first.report.id,
    second.report.id,
  ]);
  const inOut = (settings) => crawl({ ...settings, quiet: true }, { out: 'out' });
  const runs = [await inOut(plain), await inOut(other), await inOut(other)];
  expect(runs.map(comparedWith)).toEqual([undefined, undefined, runs[1].report.id]);
});

test('a folder is known by its real place, whatever its name or address', async () => {
  workIn();
  write({ 'shop/public/index.html': 'Shop', 'blog/public/index.html': 'Blog' });
  symlinkSync('blog/public', 'current');
  const [blog, shop] = [await crawl({ urls: ['blog/public'] }), await crawl({ urls: ['shop/public'] })];
  const again = await crawl({ urls: ['current'], baseUrl: 'https://blog.example/', external: true });
  expect([shop, again].map(comparedWith)).toEqual([undefined, blog.report.id]);
  expect(JSON.stringify(again.report)).not.toContain(process.cwd());
});

test('a report of an earlier release serves unless something in it speaks against that', async () => {
  const report = await readLocalReport('test/stored/format-1/report');
  const { include, exclude, external } = report.settings;
  const like = (more = {}, loggedIn = false) => ({
    settings: parseSettings({ urls: report.startUrls, include, exclude, external, ...more }).settings,
    loggedIn,
    mounts: [{ url: 'http://site.localhost/', path: 'public' }],
  });
  expect([like(), like({}, true), like({ maxDepth: 1 })].map((run) => isAlike(report, run))).toEqual([
    true,
    true,
    false,
  ]);

  workIn();
  write({ 'shop/public/index.html': 'Shop', 'blog/public/index.html': 'Blog' });
  const { report: blog, folder } = await crawl({ urls: ['blog/public'] });
  writeFileSync(join(folder, 'report.json'), JSON.stringify({ ...blog, place: undefined, loggedIn: undefined }));
  const runs = [await crawl({ urls: ['shop/public'] }), await crawl({ urls: ['blog/public'] })];
  expect(runs.map(comparedWith)).toEqual([undefined, blog.id]);
});

const rewrite = (change) => (path) => writeFileSync(path, change(readFileSync(path, 'utf8')));
const lastLineLost = rewrite((text) => text.replace(/.*\n$/, ''));

test.each([
  ['urls.jsonl', 'missing', rmSync],
  ['urls.jsonl', 'short of a line', lastLineLost],
  ['urls.jsonl', 'torn far into the file', rewrite((text) => `${text}${' \n'.repeat(3e6)}{"url":`)],
  ['urls.jsonl', 'of another shape', rewrite((text) => text.replace('"foundOn":null', '"foundOn":7'))],
  ['problems.jsonl', 'short of a line', lastLineLost],
  ['advice.jsonl', 'zeroed', rewrite((text) => '\0'.repeat(text.length))],
  ['report.json', 'torn', rewrite((text) => text.slice(0, 100))],
])('a run whose %s is %s is passed over, with a note', async (name, _, spoil) => {
  workIn();
  const settings = { urls: [(await faultySite()).origin] };
  const [sound, damaged] = [await crawl(settings), await crawl(settings)];
  spoil(join(damaged.folder, name));
  const next = await crawl(settings);
  expect([comparedWith(next), next.report.changes.newlyDead]).toEqual([sound.report.id, 0]);
  expect(next.report.notes).toEqual([expect.stringMatching(`${damaged.report.id} was passed over.*${name}`)]);
});

test('--no-baseline compares with nothing and reuses no page, as a flag, a key and an option', async () => {
  const cwd = scratchFolder();
  const unchanging = ({ headers }) =>
    answer(headers['if-none-match'] ? 304 : 200, { etag: '"a"', 'content-type': 'text/html' }, 'a page');
  const site = await serve({ '/': anchors('/a'), '/a': unchanging });
  writeFileSync(join(cwd, 'afresh.yaml'), 'baseline: false');
  const run = async (...args) =>
    JSON.parse((await runCommand(['crawl', site.origin, '--json', ...args], { cwd })).stdout);
  await run();
  const first = await run('--out', 'out');
  cpSync(join(cwd, 'out'), join(cwd, 'first'), { recursive: true });
  workIn(cwd);
  const reports = [
    await run('--no-baseline'),
    await run('--no-baseline', '--out', 'out'),
    await run('--config', 'afresh.yaml'),
    (await crawl({ urls: [site.origin] }, { baseline: false })).report,
  ];
  for (const { changes, unchanged, trend } of reports)
    expect([changes, unchanged, trend.length]).toEqual([undefined, undefined, 1]);
  expect(site.log.filter(({ headers }) => headers['if-none-match'])).toEqual([]);
  expect((await run('--config', 'afresh.yaml', '--baseline', 'first')).changes.baseline.id).toBe(first.id);
});

test('a dead row that is taken out of a list is removed, and not fixed', async () => {
  workIn();
  const { origin } = await serve({ '/a': 'a page' });
  write({ 'list.txt': `${origin}/a\n${origin}/gone\n` });
  await check('list.txt');
  write({ 'list.txt': `${origin}/a\n` });
  expect((await check('list.txt')).report.changes).toMatchObject({ fixed: 0, removed: 1 });
});

test('a row that newly ends at a wrong target is news, once', async () => {
  workIn();
  const site = await serve({ '/old': movedTo('/new'), '/new': 'a page', '/other': 'another' });
  write({ 'list.csv': `${site.origin}/old,/new\n` });
  await check('list.csv');
  site.pages['/old'] = movedTo('/other');
  const details = [{ text: `${site.origin}/old` }];
  expect((await check('list.csv')).news.items).toMatchObject([{ headline: '1 new wrong target', details }]);
  expect((await check('list.csv')).news).toBeUndefined();
});
