import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { exportReport, localFolder } from '../../shared/index.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { hasNoBrowser, renderedCensus, shell } from '../support/app.ts';
import { lacksOf } from '../support/archive.ts';
import { scratchFolder } from '../support/command.ts';
import { answer, movedTo, serve, typed } from '../support/site.ts';

/** ReplayWeb.page's engine. It is AGPL, and only this test may use it. */
const ENGINE = new URL('../../node_modules/@webrecorder/wabac/dist/sw.js', import.meta.url);
const PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

const APP = shell(`(async () => {
  const ask = async (id) => {
    const body = JSON.stringify({ query: '{ word }', variables: { id, tags: ['a b', 'c&d'] } });
    return (await fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body })).text();
  };
  const words = [await (await fetch('/words', { headers: { 'x-app': '1' } })).text(), await ask(1), await ask(2)];
  const picture = Object.assign(new Image(), { src: '/unlisted.gif' });
  await picture.decode();
  app.innerHTML = '<p>' + words.join(' ') + ' ' + picture.width + '</p>';
})()`);

const LOAD = `<script type="module">
  await navigator.serviceWorker.register('/sw.js');
  const { active } = await navigator.serviceWorker.ready;
  navigator.serviceWorker.onmessage = ({ data }) => { document.title = data.error ?? data.msg_type; };
  active.postMessage({ msg_type: 'addColl', name: 'copy', file: { sourceUrl: location.origin + '/site.wacz' } });
</script>`;

function inRanges(bytes) {
  return ({ headers }) => {
    const [, first, last] = /(\d+)-(\d*)/.exec(headers.range ?? '') ?? [];
    if (!first) return typed('application/zip', bytes, { 'accept-ranges': 'bytes' });
    const end = Math.min(Number(last || bytes.length), bytes.length - 1);
    const range = { 'content-range': `bytes ${first}-${end}/${bytes.length}` };
    return { status: 206, ...typed('application/zip', bytes.subarray(Number(first), end + 1), range) };
  };
}

test.skipIf(hasNoBrowser)(
  'with the site shut down, its copy replays with styles, pictures, a redirect and an app',
  async () => {
    const other = await serve({
      '/a.css': typed('text/css', '@import "b.css";'),
      '/b.css': typed('text/css', 'h1 { color: rgb(1, 2, 3) }'),
    });
    const site = await serve({
      '/': `<link rel="stylesheet" href="${other.origin}/a.css"><h1>Home</h1><img alt="" src="1.gif"><img alt="" src="2.gif"><a href="/old">On</a>`,
      '/old': movedTo('/app'),
      '/app': APP,
      '/words': ({ headers }) => typed('text/plain', headers['x-app'] ? 'fetched' : 'refused'),
      '/graphql': async (request) =>
        typed('text/plain', `word${JSON.parse(String(await request.toArray())).variables.id}`),
      ...Object.fromEntries(['/1.gif', '/2.gif', '/unlisted.gif'].map((path) => [path, typed('image/gif', PIXEL)])),
    });
    const { folder, report } = await renderedCensus(site, { archive: true });
    expect(report.archive).toMatchObject({ pages: 2, incompletePages: 0 });
    const path = join(scratchFolder(), 'site.wacz');
    await exportReport(localFolder(folder), path);
    site.close();
    other.close();

    const player = await serve({
      '/': LOAD,
      '/sw.js': typed('text/javascript', readFileSync(ENGINE)),
      '/site.wacz': inRanges(readFileSync(path)),
    });
    const browser = await chromium.launch({ executablePath: findBrowser() });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(player.origin);
    await page.waitForFunction(() => document.title === 'collAdded');
    await page.setContent(`<iframe src="/w/copy/mp_/${site.origin}/"></iframe>`);
    const frame = page.frames().at(-1);
    await frame.waitForSelector('h1');
    const shown = () => [
      getComputedStyle(document.querySelector('h1')).color,
      ...[...document.images].map(({ naturalWidth }) => naturalWidth),
    ];
    expect(await frame.evaluate(shown)).toEqual(['rgb(1, 2, 3)', 1, 1]);
    await frame.click('a');
    expect(await frame.textContent('#app p')).toBe('fetched word1 word2 1');
  },
);

test.skipIf(hasNoBrowser)('a page whose queries were not answered, or not stored, is not called whole', async () => {
  const site = await serve({
    '/': shell(`const ask = (path) =>
        fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"query":"{ word }"}' });
      Promise.allSettled([ask('/down'), ask('/large'), ask('/small'), fetch('/track', { method: 'POST', body: 'hit' })])
        .then(() => { app.textContent = 'Some words have come, and some have not.'; });`),
    '/down': answer(500),
    '/large': typed('text/plain', 'x'.repeat(1_100_000)),
    '/small': typed('text/plain', 'word'),
  });
  const kept = await renderedCensus(site, { archive: true, maxArchiveMb: 1 });
  expect(lacksOf(kept, site)).toEqual([
    '/,/,partly-rendered',
    '/,/down#POST,http-error',
    '/,/large#POST,archive-limit',
  ]);
  expect(kept.report.archive).toMatchObject({ pages: 1, incompletePages: 1 });
});
