import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, recheck } from '../../shared/index.ts';
import { loadCheck } from '../../shared/local/list-file.ts';
import { parseCheck } from '../../shared/read/list/parse-check.ts';
import { stored } from '../stored/fixtures.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, movedTo, serve } from '../support/site.ts';

test("--base-url moves the rows and targets that name the first row's host, and no others", () => {
  const text =
    'https://me:pw@live.example/a#x,https://www.live.example/b\nhttp://live.example/c,https://other.example/\nhttps://other.example/d,\n/e,/f';
  const { list, secrets, settings } = parseCheck({ text }, { baseUrl: 'http://staging.example:8080' });
  expect(list.rows.map(({ url, target }) => [url, target])).toEqual([
    ['http://staging.example:8080/a', 'http://staging.example:8080/b'],
    ['http://staging.example:8080/c', 'https://other.example/'],
    ['https://other.example/d', undefined],
    ['http://staging.example:8080/e', '/f'],
  ]);
  expect([secrets.logins, settings.urls]).toEqual([{}, ['http://staging.example:8080/']]);
});

test("a report's CSV files are lists without targets, of the report's site", async () => {
  const other = await serve();
  const site = await serve({ '/': anchors(`${other.origin}/x`, '/a', '/old'), '/old': movedTo('/new'), '/new': 'New' });
  const { folder } = await census(site);
  [site.pages['/a'], other.pages['/x'], site.pages['/old']] = ['Apples', 'There', 'Back'];
  for (const name of ['problems.csv', 'advice.csv', 'urls.csv']) {
    const { report } = await check(join(folder, name), {}, { out: join(scratchFolder(), 'out') });
    expect([name, report.gate.failed, report.startUrls]).toEqual([name, 0, [`${site.origin}/`]]);
  }
});

test("the site of a report's file is that of its pages, also where every row is another site's", async () => {
  const [other, staging] = [await serve(), await serve({ '/': 'Home' })];
  const site = await serve({ '/': anchors(`${other.origin}/x`) });
  const file = join((await census(site)).folder, 'problems.csv');
  const run = async (settings) => {
    const out = join(scratchFolder(), 'out');
    const { report } = await check(file, settings, { out });
    return [report.startUrls, report.gate.failed, (await recheck(out)).remaining.map(({ url }) => url)];
  };
  expect(await run({ baseUrl: staging.origin })).toEqual([[`${staging.origin}/`], 1, [`${other.origin}/x`]]);
  other.pages['/x'] = 'There';
  expect(await run({})).toEqual([[`${site.origin}/`], 0, []]);
});

test.each([
  ['report/problems.csv', '800cd96'],
  ['report/urls.csv', '800cd96'],
  ['list/list.csv', 'c372565'],
])('so is %s of %s', async (path, release) => {
  const { list } = await loadCheck(stored(path, release), {});
  expect(new Set(list.rows.map(({ target }) => target))).toEqual(new Set([undefined]));
});
