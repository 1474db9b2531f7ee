import { expect, onTestFinished, test } from 'vitest';
import { chromium, openScreens } from '../console/open-screens.ts';
import { scratchFolder } from '../support/command.ts';
import { nameOf, startConsole } from '../support/console.ts';
import { anchors } from '../support/site.ts';
import { call, crawlOnStack, deployed, ended, PATIENTLY, serveSite } from './stack.ts';

test.skipIf(!deployed || !chromium)(
  'the same screens add a site to a stack, run it and accept a problem, which its later runs obey',
  async () => {
    const site = await serveSite({ '/': anchors('/law/', '/gone'), '/law/': anchors('/law/lost') });
    const app = await startConsole(scratchFolder(), ['--remote', deployed.open.apiUrl]);
    const ui = await openScreens(app);
    onTestFinished(() => Promise.all([ui.close(), app.stop()]));
    const [{ page }, at] = [ui, `/sites/${nameOf(site)}`];
    page.setDefaultTimeout(PATIENTLY.timeout);

    await page.getByLabel('Address of a site').fill(site.origin);
    await ui.button('Add site').click();
    await ui.see('Run the site to see its problems');
    await ui.button(`Run now: ${nameOf(site)}`).click();
    await page.getByRole('heading', { name: '2 dead links' }).waitFor();
    await ui.menu('Problems');
    await ui.button('Accept: /gone').click();
    await ui.answer('Accept', { Reason: 'It comes back' });
    await ui.texts('tbody .target .url').toEqual(['/law/lost']);
    expect((await app.get(`${at}/search?q=go`)).files).toHaveLength(2);

    await app.call('PATCH', at, {
      cron: '@yearly',
      owners: { law: ['/law/*'] },
      settings: { headers: { 'x-key': 's3cret' } },
    });
    const { body: kept } = await call('GET', at);
    expect(kept).toMatchObject({ accept: [{ reason: 'It comes back' }], owners: { law: ['/law/*'] }, loggedIn: true });
    expect([JSON.stringify(kept).includes('s3cret'), (await app.get(at)).nextRun]).toEqual([
      false,
      expect.stringMatching(/-01-01T/),
    ]);

    // As its schedule starts it, with no console in between.
    const fired = await ended((await call('POST', `${at}/runs`)).body.id);
    expect([fired.summary.gate, site.log.at(-1).headers['x-key']]).toMatchObject([
      { accepted: 1, failed: 1 },
      's3cret',
    ]);
    const { problems } = await crawlOnStack(site);
    expect(problems.map(({ url, owner, accepted }) => [url, owner, accepted])).toEqual([
      ['/gone', undefined, true],
      ['/law/lost', 'law', undefined],
    ]);

    // For a moment the console's list may still show the last run as under way.
    await expect.poll(async () => (await app.call('DELETE', `${at}?runs=true`)).status, PATIENTLY).toBe(204);
    expect([(await call('GET', at)).status, (await call('GET', `/crawls/${fired.id}`)).status]).toEqual([404, 404]);
    expect([ui.noise, app.complaints()]).toEqual([[], '']);
  },
);
