import { describe, expect, test } from 'vitest';
import { shell } from '../support/app.ts';
import { crawlSite, runCommand } from '../support/command.ts';
import { anchors, typed } from '../support/site.ts';
import { call, crawlOnStack, deployed, serveSite } from './stack.ts';

const VIEWS = { '': anchors('#/guide', '#/retired', '/spin'), '#/guide': `net ${anchors('/manual.zip')}` };
const APP = {
  '/': '<div id="app"></div><script src="/app.js"></script>',
  '/app.js': typed(
    'text/javascript',
    `fetch('/views.json?t=' + Date.now()).then((reply) => reply.json())
      .then((views) => { app.innerHTML = views[location.hash] ?? '<a href="#/">Not found</a>'; });`,
  ),
  '/spin': shell('for (;;);'),
  '*': ({ url }) =>
    url.startsWith('/views.json') ? typed('application/json', JSON.stringify(VIEWS)) : { status: 404, body: '' },
};

describe.skipIf(!deployed?.rendering)('a stack with the render option', () => {
  test("reads an app and its routes, with the worker's own requests", async () => {
    const site = await serveSite(APP);
    const args = ['--word', 'net', '--timeout', '15', '--header', 'Authorization: Bearer s3cr3t'];
    const { code, report, problems, row, folder } = await crawlSite(site, [
      ...args,
      '--remote',
      deployed.rendering.apiUrl,
    ]);
    expect(problems.map(({ url, page }) => [url, page])).toEqual([['/manual.zip', '/#/guide']]);
    expect([code, report.words.net, row('/').rendered, row('/#/retired').suspected]).toEqual([1, 1, true, true]);
    expect(row('/spin').reason).toBe('render-failed');
    expect(site.log.filter(({ headers }) => headers.authorization !== 'Bearer s3cr3t')).toEqual([]);
    expect((await runCommand(['words', folder, 'net'])).stdout).toBe('1\tnet\n');
  });
});

describe.skipIf(!deployed)('a stack without it', () => {
  test('says what a page needs, and refuses to render always', async () => {
    const site = await serveSite({ '/': anchors('/app'), '/app': shell('') });
    expect((await crawlOnStack(site)).row('/app')).toMatchObject({ outcome: 'unsure', reason: 'needs-browser' });
    await expect(crawlSite(site, ['--remote', deployed.open.apiUrl], { path: '/app' })).rejects.toThrow('render: true');
    const { status, body } = await call('POST', '/crawls', { urls: [site.origin], render: 'always' });
    expect([status, body.message]).toEqual([400, expect.stringContaining('render: true')]);
  });
});
