import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { RENDER_FUNCTION } from '../../shared/aws/stack-deployment.ts';
import { playRound, ReplayRenderer } from '../../shared/render/replay.ts';

const resource = (body) => ({ status: 200, headers: {}, body: Buffer.from(body) });
const JOB = { url: 'http://site.example/', page: resource('<script></script>'), userAgent: '', timeoutMs: 1000 };
const { signal } = new AbortController();

/** Renders a page that is a function of `get`, which stands where a browser would. */
function renderInRounds(page, answer) {
  const seen = { rounds: 0, requests: [] };
  const browser = {
    async render({ url }, source, ending) {
      const get = async (path) =>
        (await source.load({ url: url + path, headers: {}, isCode: path.endsWith('.js') }))?.body;
      const html = await Promise.race([page(get), new Promise((resolve) => ending.addEventListener('abort', resolve))]);
      return { html: String(html), location: url, hadTrouble: false, triedStream: false, isUnsettled: false };
    },
  };
  const renderer = new ReplayRenderer((round) => {
    seen.rounds++;
    return playRound(round, browser);
  });
  const load = async ({ url }) => seen.requests.push(url) && resource(answer(url));
  return { seen, render: () => renderer.render(JOB, { load, isQueued: false }, signal) };
}

test("a page's requests are each made once, whatever their cache busters, and the next page is spared a round", async () => {
  const page = async (get) =>
    `${await get('app.js')} ${await Promise.all([get(`a?${Date.now()}`), get(`b?r=${0.1 + Math.random() / 2}`)])}`;
  const { seen, render } = renderInRounds(page, () => '网');
  expect([(await render()).html, seen.rounds, seen.requests.length]).toEqual(['网 网,网', 3, 3]);
  expect([(await render()).html, seen.rounds]).toEqual(['网 网,网', 5]);
});

test('a write that is refused does not share its answer with a read of the same URL', async () => {
  const browser = {
    async render({ url }, source, ending) {
      const loads = [undefined, ''].map((body) => source.load({ url, headers: {}, isCode: false, body }));
      const ended = new Promise((resolve) => ending.addEventListener('abort', () => resolve([])));
      const answers = await Promise.race([Promise.all(loads), ended]);
      const html = answers.map((answer) => answer?.body ?? 'refused').join();
      return { html, location: url, hadTrouble: false, triedStream: false, isUnsettled: false };
    },
  };
  const load = async ({ body }) => (body === undefined ? resource('read') : null);
  const renderer = new ReplayRenderer((round) => playRound(round, browser));
  expect(await renderer.render(JOB, { load, isQueued: false }, signal)).toMatchObject({ html: 'read,refused' });
});

test("a page's time to settle and to give its document fits in the function's, whatever the timeout", async () => {
  const limits = [];
  const browser = { render: async ({ timeoutMs }) => limits.push(timeoutMs) && { fault: 'render-failed' } };
  const renderer = new ReplayRenderer((round) => playRound(round, browser));
  for (const timeoutMs of [30_000, 3_600_000]) await renderer.render({ ...JOB, timeoutMs }, {}, signal);
  expect(limits).toEqual([30_000, 90_000]);
  expect(2 * limits[1]).toBeLessThan(1000 * RENDER_FUNCTION.seconds);
});

test('a page that wants more than a call can carry is too large', async () => {
  const { render } = renderInRounds(
    (get) => get('huge.js'),
    () => randomBytes(5_000_000),
  );
  expect(await render()).toEqual({ fault: 'too-large' });
});

test('a function that never stops asking, or answers nonsense, costs one page', async () => {
  for (const reply of [{ wanted: [] }, { html: 1 }, { fault: 'http-error' }]) {
    const renderer = new ReplayRenderer(async () => gzipSync(JSON.stringify(reply)).toString('base64'));
    expect(await renderer.render(JOB, {}, signal)).toMatchObject({ fault: 'render-failed' });
  }
});
