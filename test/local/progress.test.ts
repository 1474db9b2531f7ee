import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, resume } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, answer, movedTo, range, serve, typed } from '../support/site.ts';

/** `most` has the highest figures that a status line would have shown. */
function statusLine() {
  const most = { done: 0, dead: 0 };
  const onProgress = ({ done, dead }) =>
    Object.assign(most, { done: Math.max(most.done, done), dead: Math.max(most.dead, dead) });
  return { most, onProgress };
}

const PAGES = Object.fromEntries(range(30, (n) => [`/p${n}`, `page ${n}`]));
const home = (...more) => anchors(...more, ...Object.keys(PAGES));

test('a crawl that begins again counts each URL once', async () => {
  // The file keeps its size and time, so its tag hides the edit.
  const validators = { etag: '"5eabf2a0-15"', 'last-modified': 'Fri, 01 May 2020 09:57:52 GMT' };
  const file = (link) => (request) =>
    request.headers['if-none-match'] ? answer(304, validators) : typed('text/html', anchors(link), validators);
  const site = await serve({ '/': home('/a'), '/a': file('/old'), '/old': 'old', ...PAGES });
  const { folder } = await census(site);
  Object.assign(site.pages, { '/a': file('/new'), '/old': undefined });
  site.log.length = 0;
  const { most, onProgress } = statusLine();
  await census(site, {}, { baseline: folder, onProgress });
  expect([site.requestsFor('/p9').length, most]).toEqual([2, { done: 33, dead: 1 }]);
});

test('a crawl that is resumed counts each URL once', async () => {
  const site = await serve({ '/': home('/gone'), ...PAGES });
  const [out, stop] = [join(scratchFolder(), 'out'), new AbortController()];
  const stopping = { signal: stop.signal, onProgress: ({ done }) => done >= 12 && stop.abort() };
  await crawl({ urls: [site.origin], concurrency: 1 }, { out, clock: fakeClock(), ...stopping });
  const { most, onProgress } = statusLine();
  await resume(out, { clock: fakeClock(), onProgress });
  expect(most).toEqual({ done: 32, dead: 1 });
});

test('a dead page that is also reached by a redirect with a cookie counts once', async () => {
  const door = movedTo('/gone', 302, { 'set-cookie': 'a=1' });
  const site = await serve({ '/': home('/door', '/gone'), '/door': door, ...PAGES });
  const { most, onProgress } = statusLine();
  await census(site, {}, { onProgress });
  expect(most).toEqual({ done: 33, dead: 1 });
});
