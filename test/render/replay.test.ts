import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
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
      return { html: String(html), location: url, hadTrouble: false, isUnsettled: false };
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
