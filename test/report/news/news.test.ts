import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, crawl } from '../../../shared/index.ts';
import { chatServer } from '../../support/chat.ts';
import { fakeClock } from '../../support/clock.ts';
import { scratchFolder } from '../../support/command.ts';
import { asPdf, pdf } from '../../support/documents.ts';
import { anchors, answer, range, serve } from '../../support/site.ts';

const NAMES = ['ash', 'birch', 'cedar', 'elm', 'fir', 'larch', 'maple', 'oak', 'pine'];
const PATHS = NAMES.map((name) => `/${name}`);

/** A site of ten pages that has had its first run. `again` gives the next one's headlines. */
async function watched(first = {}) {
  const pages = Object.fromEntries(NAMES.map((name) => [`/${name}`, name]));
  const site = await serve({ '/': anchors(...PATHS, '/old'), ...pages });
  const out = join(scratchFolder(), 'out');
  const run = (more = {}, options = {}) =>
    crawl(
      { urls: [site.origin], words: ['casino', 'oak'], quiet: true, ...more },
      { out, clock: fakeClock(), ...options },
    );
  const again = async (more = {}, options = {}) =>
    (await run(more, options)).news?.items.map(({ headline }) => headline) ?? [];
  expect(await again(first)).toEqual([]);
  return { site, run, again };
}

test('a newly dead link is news once, with its place, unless it is accepted', async () => {
  const { site, run, again } = await watched();
  site.pages['/oak'] = `oak ${anchors('/known', '/broken')}`;
  const details = [{ text: `${site.origin}/broken`, fault: '404 Not found', page: `${site.origin}/oak` }];
  expect((await run({ accept: ['/known'] })).news.items).toEqual([
    { kind: 'newly-dead', headline: '1 newly dead link', details, total: 1 },
  ]);
  expect(await again()).toEqual([]);
});

test('the first 20 are named', async () => {
  const { site, run } = await watched();
  site.pages['/oak'] = `oak ${anchors(...range(25, (n) => `/gone${n}`))}`;
  const [{ details, total }] = (await run()).news.items;
  expect([details.length, total]).toEqual([20, 25]);
});

test.each([
  [1, []],
  [2, ['2 of 10 pages lost']],
])('a site that loses %i of 10 pages gives %j', async (lost, headlines) => {
  const { site, again } = await watched();
  site.pages['/'] = anchors(...PATHS.slice(lost));
  expect(await again()).toEqual(headlines);
});

test('pages that are cut off, excluded, unsure, accepted or renamed are not lost', async () => {
  const four = PATHS.slice(0, 4);
  const change = (make) => (pages) => Object.assign(pages, Object.fromEntries(four.map((path) => [path, make(path)])));
  const rename = (pages) => {
    for (const path of four) pages[`${path}-tree`] = pages[path];
    pages['/'] = anchors(...four.map((path) => `${path}-tree`), ...PATHS.slice(4));
  };
  for (const [settings, edit] of [
    [{ maxUrls: 3 }],
    [{ exclude: four }],
    [{}, change(() => answer(401))],
    [{ accept: four }, change(() => answer(404))],
    [{}, rename],
  ]) {
    const { site, again } = await watched();
    edit?.(site.pages);
    expect(await again(settings), JSON.stringify(settings)).toEqual([]);
  }
});

test('a word is news when it first appears, and not when it is first counted', async () => {
  const { site, run, again } = await watched();
  site.pages['/ash'] = 'casino oak';
  const { news } = await run({ words: ['casino', 'oak', 'elm'] });
  expect(news.items).toMatchObject([{ kind: 'new-word', details: [{ text: 'casino' }] }]);
  expect(await again()).toEqual([]);
});

test.each([
  [true, ['1 word seen for the first time']],
  [false, []],
])('a word that first appears in a document, where the baseline had documents: %s', async (documents, headlines) => {
  const { site, again } = await watched({ documents });
  site.pages['/ash'] = anchors('/offer.pdf');
  site.pages['/offer.pdf'] = asPdf(pdf([{ lines: ['casino oak'] }]));
  expect(await again()).toEqual(headlines);
  expect(await again()).toEqual([]);
});

test('an inconclusive audit is news and claims no more; a cancelled one is none', async () => {
  const { site, again } = await watched();
  expect(await again({}, { signal: AbortSignal.abort() })).toEqual([]);
  for (const path of [...PATHS, '/old']) site.pages[path] = answer(429, { 'retry-after': '3600' });
  expect(await again()).toEqual(['the audit failed']);
});

test('a site that a limit always cuts has news too', async () => {
  const { site, again } = await watched({ maxUrls: 5 });
  site.pages['/ash'] = answer(404);
  expect(await again({ maxUrls: 5 })).toEqual(['1 newly dead link']);
});

test("another site's report in the folder is no baseline", async () => {
  const { again } = await watched();
  expect(await again({ urls: [(await serve({ '/': anchors('/gone') })).origin] })).toEqual([]);
});

test('a list keeps its baseline, and loses no pages, when another host comes first in it', async () => {
  const [site, other] = [await serve({ '/a': 'a' }), await serve()];
  const [list, out] = [join(scratchFolder(), 'list.txt'), scratchFolder()];
  const run = (...urls) => {
    writeFileSync(list, urls.join('\n'));
    return check(list, { quiet: true }, { out, clock: fakeClock() });
  };
  await run(`${site.origin}/a`);
  const { news } = await run(`${other.origin}/gone`, `${site.origin}/a`);
  expect(news?.items).toMatchObject([{ kind: 'newly-dead', details: [{ text: `${other.origin}/gone` }] }]);
});

test("a run that throws is posted, without the start URL's secrets", async () => {
  const [site, chat] = [await serve(), await chatServer()];
  site.close();
  const urls = [`${site.origin.replace('//', '//ann:pa55word@')}/?api_key=k3yk3yk3y`];
  const run = (more = {}) => crawl({ urls, notify: chat.url, ...more }, { out: scratchFolder(), clock: fakeClock() });
  await expect(run()).rejects.toThrow();
  await expect(run({ concurrency: 0 })).rejects.toThrow('concurrency');
  expect(chat.heard).toEqual([{ text: expect.stringContaining(`\`${site.origin}/\`\n\nThe audit failed:`) }]);
  expect(chat.heard[0].text).not.toMatch(/pa55word|k3yk3y/);
});
