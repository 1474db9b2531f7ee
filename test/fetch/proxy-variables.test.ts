import { request } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasProxy, proxyAgent } from '../../shared/fetch/proxy-variables.ts';
import { census } from '../support/census.ts';
import { anchors, serve } from '../support/site.ts';

const NAMES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY'];

function setVariables(values) {
  for (const name of NAMES) vi.stubEnv(name, values[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.skipIf(process.platform === 'win32')('an empty variable is an unset one, in every combination', async () => {
  const site = await serve({ '*': 'direct' });
  const proxy = await serve({ '*': 'proxied' }, { host: '127.0.0.3' });
  for (let combination = 0; combination < 3 ** NAMES.length; combination++) {
    const pick = (name, place) =>
      [undefined, '', /^no/i.test(name) ? '127.0.0.1' : proxy.origin][Math.floor(combination / 3 ** place) % 3];
    const values = Object.fromEntries(NAMES.map((name, place) => [name, pick(name, place)]));
    const isSet = (name) => Boolean(values[name] || values[name.toUpperCase()]);
    setVariables(values);
    const dispatcher = proxyAgent({ proxyTunnel: false });
    const route = await (await request(site.origin, { dispatcher })).body.text();
    await dispatcher.destroy();
    expect([route, hasProxy()], JSON.stringify(values)).toEqual([
      isSet('http_proxy') && !isSet('no_proxy') ? 'proxied' : 'direct',
      isSet('http_proxy') || isSet('https_proxy'),
    ]);
  }
});

test('each request through a proxy names its own host', async () => {
  const others = await Promise.all([serve({}, { host: '127.0.0.2' }), serve({}, { host: '127.0.0.4' })]);
  const site = await serve({ '/': anchors(...others.map(({ origin }) => origin)) });
  const proxy = await serve({ '*': 'x' }, { host: '127.0.0.3' });
  setVariables({ HTTP_PROXY: proxy.origin, HTTPS_PROXY: '', no_proxy: '', NO_PROXY: '127.0.0.1' });
  await census(site);
  expect(proxy.log.map(({ headers }) => `http://${headers.host}`).sort()).toEqual(others.map(({ origin }) => origin));
});
