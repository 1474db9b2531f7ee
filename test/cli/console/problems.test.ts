import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFolder, runCommand } from '../../support/command.ts';
import { addOwnedSite, consoleOfFile, nameOf, SOON } from '../../support/console.ts';
import { anchors, answer, movedTo, serve } from '../../support/site.ts';

const { app, cwd } = await consoleOfFile();
const { site, at, first, linkOf, urlsIn } = await addOwnedSite(app);

test("the command obeys the site's acceptances and owners, and its report joins the site", async () => {
  await app.call('POST', `${at}/acceptances`, { url: `${site.origin}/med/lost-scalpel`, reason: 'On order' });
  await (await linkOf('law'))('POST', `${at}/acceptances`, { url: `${site.origin}/shared-loss`, reason: 'Not ours' });
  const accepted = await app.call('POST', `${at}/acceptances`, {
    url: `${site.origin}/web-loss`,
    reason: 'Soon',
    until: '2999-01-01',
  });
  const { stdout } = await runCommand(['crawl', site.origin, '--json'], { cwd });
  const { id, changes } = JSON.parse(stdout);
  const { problems } = readFolder(join(cwd, 'sitecensus-reports', nameOf(site), id), site.origin);
  expect(problems.map(({ url, owner, acceptedBecause = '' }) => `${url} ${owner} ${acceptedBecause}`).sort()).toEqual([
    '/law/lost-syllabus law ',
    '/med/lost-scalpel medicine On order',
    '/shared-loss law Not ours',
    '/shared-loss medicine ',
    '/shared-loss webmasters ',
    '/web-loss webmasters Soon',
  ]);
  expect(changes.baseline.id).toBe(first.id);
  expect((await runCommand(['list'], { cwd })).stdout.split('\n')[1]).toContain(join(nameOf(site), id));

  await expect.poll(async () => (await app.get(at)).current.id, SOON).toBe(id);
  await app.call('DELETE', `${at}/acceptances`, accepted.body);
  expect(urlsIn(await app.get(`${at}/problems`))).toContain('/web-loss');
});

test('an acceptance covers one link, and a lesser problem only until the link dies', async () => {
  const pages = {
    '/': anchors('/gone*', '/gone-too', '/old', '/target', '/shy', '/older', '/shyer', '/ok#lost'),
    '/ok': 'Fine',
    '/old': movedTo('/target'),
    '/older': movedTo('/other-target'),
    '/shy': answer(401),
    '/shyer': answer(401),
  };
  const other = await serve(pages);
  const there = `/sites/${nameOf(other)}`;
  await app.call('POST', '/sites', { address: other.origin });
  await app.run(nameOf(other));
  const accept = (path, more = {}) =>
    app.call('POST', `${there}/acceptances`, { url: other.origin + path, reason: 'Known', ...more });
  for (const path of ['/gone*', '/target', '/older']) await accept(path);
  for (const path of ['/shy', '/shyer', '/ok#lost']) await accept(path, { unlessDead: true });
  const open = async () =>
    (await app.get(`${there}/problems`)).problems.map(({ url }) => url.slice(other.origin.length)).sort();
  expect(await open()).toEqual(['/gone-too', '/old']);

  delete pages['/shy'];
  const { problems } = readFolder((await app.run(nameOf(other))).location, other.origin);
  const expected = ['/gone-too', '/old', '/shy'];
  expect([await open(), problems.flatMap(({ url, accepted }) => (accepted ? [] : url)).sort()]).toEqual([
    expected,
    expected,
  ]);
  expect((await app.get(`${there}/problems?type=unsure`)).total).toBe(0);
});

test('a dead start URL is a problem, though no page links to it', async () => {
  const other = await serve({ '/': 'Home' });
  await app.call('PATCH', `/sites/${nameOf(other)}`, {
    settings: { urls: [other.origin, `${other.origin}/lost-start`] },
  });
  await app.run(nameOf(other));
  expect((await app.get(`/sites/${nameOf(other)}/overview`)).verdict).toBe('1 dead link');
});

test("a message names the fields under Settings, and not the command's flags", async () => {
  const closed = await serve({ '/': answer(401) });
  await app.call('POST', '/sites', { address: closed.origin });
  await app.run(nameOf(closed));
  expect((await app.get(`/sites/${nameOf(closed)}`)).last.error).toContain(
    'send one with the setting “Headers”, or use the setting “Log-in page”.',
  );

  const open = await serve({ '/docs/a.html': anchors('/'), '/': 'Home' });
  const there = `/sites/${nameOf(open)}`;
  await app.call('PATCH', there, { settings: { urls: [`${open.origin}/docs/a.html`], store: false } });
  await app.run(nameOf(open));
  expect((await app.get(`${there}/overview`)).report.notes.join()).toContain('add the setting “Crawl only”');
  expect((await app.get(`${there}/search?q=a`)).message).toMatch(/with the setting “Store pages” turned off\.$/);
});
