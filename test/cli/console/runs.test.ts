import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../../support/command.ts';
import { addOwnedSite, consoleOfFile, nameOf, SOON } from '../../support/console.ts';
import { asPdf, pdf, uri } from '../../support/documents.ts';
import { anchors, movedTo, serve } from '../../support/site.ts';

const { app, cwd } = await consoleOfFile();
const { site, at, first } = await addOwnedSite(app);

async function siteAfter(there, args) {
  const { id } = JSON.parse((await runCommand([...args, '--json'], { cwd })).stdout);
  await expect.poll(async () => (await app.get(there)).last?.id, SOON).toBe(id);
  return app.get(there);
}

test('a run that a limit cut calls nothing fixed that it did not see, and only a setting removes old runs', async () => {
  const second = await app.run(nameOf(site));
  await app.call('PATCH', at, { settings: { maxUrls: 1 } });
  const cut = await app.run(nameOf(site));
  const { lists } = await app.get(`${at}/changes?from=${first.id}&run=${cut.id}`);
  expect([lists.fixed.total, lists.unseen.total]).toEqual([0, 4]);
  expect((await app.get(`${at}/problems`)).whyPartial).toMatch(/URL limit/);

  await app.call('PATCH', at, { keepRuns: 2 });
  expect((await app.get(at)).runs.map(({ id }) => id)).toEqual([cut.id, second.id]);
  expect(existsSync(join(first.location, 'report.json'))).toBe(false);
});

test("a command's run that saw less does not stand for the site, and calls nothing fixed or removed", async () => {
  const other = await serve({ '/': anchors('/news/'), '/news/': anchors('/story'), '/story': anchors('/gone') });
  const there = `/sites/${nameOf(other)}`;
  const after = (...args) => siteAfter(there, args);
  const { current: whole } = await after('crawl', other.origin);
  writeFileSync(join(cwd, 'list.txt'), `${other.origin}/news/\n`);
  for (const args of [
    ['check', 'list.txt'],
    ['crawl', other.origin, '--max-urls=2'],
  ])
    expect(await after(...args)).toMatchObject({ current: { id: whole.id }, last: { isPart: true } });
  const narrow = ['crawl', other.origin, '--exclude=/news/*'];
  const { current, last, trend } = await after(...narrow);
  expect([current.id, trend.length]).toEqual([whole.id, 1]);
  const pair = `from=${whole.id}&run=${last.id}`;
  const { lists } = await app.get(`${there}/changes?${pair}`);
  const { differences } = await app.get(`${there}/edits?${pair}`);
  expect([lists.fixed.total, lists.unseen.total, differences]).toEqual([0, 1, []]);

  await app.call('PATCH', there, { settings: { exclude: ['/news/*'] } });
  expect((await app.get(there)).current.id).toBe(last.id);
});

test("a crawl from a page that leads nowhere, or under a lower limit than the site's, is a part", async () => {
  const other = await serve({ '/': anchors('/story'), '/story': anchors('/gone'), '/offer': 'Half price' });
  const there = `/sites/${nameOf(other)}`;
  await app.call('PATCH', there, { settings: { urls: [other.origin], maxUrls: 5000 } });
  const whole = await app.run(nameOf(other));
  await siteAfter(there, ['crawl', other.origin, '--max-urls=1']);
  const { current, last, trend } = await siteAfter(there, ['crawl', `${other.origin}/offer`]);
  expect([current.id, trend.length]).toEqual([whole.id, 1]);
  const pair = `from=${whole.id}&run=${last.id}`;
  const { lists } = await app.get(`${there}/changes?${pair}`);
  const { differences } = await app.get(`${there}/edits?${pair}`);
  expect([lists.fixed.total, lists.unseen.total, differences]).toEqual([0, 1, []]);
});

test('the same command goes on standing for a site that has outgrown its limit', async () => {
  const pages = { '/': anchors('/a'), '/a': 'A', '/b': 'B', '/c': 'C' };
  const other = await serve(pages);
  const [there, args] = [`/sites/${nameOf(other)}`, ['crawl', other.origin, '--max-urls=3']];
  await siteAfter(there, args);
  pages['/'] = anchors('/a', '/b', '/c');
  const { current, last } = await siteAfter(there, args);
  expect([current.id, last.stoppedBy]).toEqual([last.id, 'max-urls']);
});

test('a report that is written over shows its own documents, and an unread document has no link fixed', async () => {
  const pages = { '/': anchors('/a.pdf'), '/b.pdf': asPdf(pdf([{ lines: ['Fees'] }])) };
  const other = await serve(pages);
  pages['/a.pdf'] = asPdf(pdf([{ lines: ['Apply'], links: [uri(`${other.origin}/gone`)] }]));
  const there = `/sites/${nameOf(other)}`;
  const args = ['crawl', other.origin, '--out', join('sitecensus-reports', 'latest')];
  await siteAfter(there, args);
  expect((await app.get(`${there}/documents`)).total).toBe(1);
  pages['/'] = anchors('/a.pdf', '/b.pdf');
  const { current } = await siteAfter(there, args);
  expect((await app.get(`${there}/documents`)).total).toBe(2);

  const { last } = await siteAfter(there, ['crawl', other.origin, '--no-documents']);
  const { lists } = await app.get(`${there}/changes?from=${current.id}&run=${last.id}`);
  expect([last.isPart, lists.fixed.total, lists.unseen.total]).toEqual([true, 0, 1]);
});

test('what a site hides from a guest is neither fixed, removed nor edited', async () => {
  const pages = { '/': anchors('/staff', '/draft', '/news'), '/staff': anchors('/a'), '/draft': anchors('/b') };
  const other = await serve(pages);
  const there = `/sites/${nameOf(other)}`;
  await app.call('PATCH', there, { settings: { urls: [other.origin], headers: { 'X-Key': 'a-long-secret' } } });
  const member = await app.run(nameOf(other));
  Object.assign(pages, { '/': `${pages['/']} Log in`, '/staff': movedTo('/'), '/news': 'News' });
  delete pages['/draft'];
  await app.call('PATCH', there, { settings: { headers: null } });
  const pair = `from=${member.id}&run=${(await app.run(nameOf(other))).id}`;
  const { lists } = await app.get(`${there}/changes?${pair}`);
  expect([lists.fixed.items.map(({ url }) => url), lists.unseen.total]).toEqual([[`${other.origin}/news`], 2]);
  expect((await app.get(`${there}/edits?${pair}`)).differences).toMatchObject([
    { change: 'added' },
    { url: `${other.origin}/`, change: 'unknown' },
  ]);
});

test('the trend counts dead links, as the verdict does', async () => {
  const other = await serve({ '/': anchors('/old', '/known'), '/old': movedTo('/gone') });
  const there = `/sites/${nameOf(other)}`;
  await app.call('POST', '/sites', { address: other.origin });
  await app.call('POST', `${there}/acceptances`, { url: `${other.origin}/known`, reason: 'Known' });
  const { counts } = await app.run(nameOf(other));
  const { trend, standing } = (await app.get('/sites')).sites.find(({ name }) => name === nameOf(other));
  expect([counts.dead > 1, trend[0].dead, standing.verdict]).toEqual([true, 1, '1 dead link']);
});
