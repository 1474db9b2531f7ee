import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { environmentsProxies } from '../../shared/fetch/connections/proxy-variables.ts';
import { census } from '../support/census.ts';
import { anchors, answer, serve } from '../support/site.ts';

const NAMES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY'];

function setVariables(values) {
  for (const name of NAMES) vi.stubEnv(name, values[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const proxyOf = (url) => environmentsProxies()(new URL(url))?.host ?? 'direct';

test.skipIf(process.platform === 'win32')('an empty variable is an unset one, in every combination', () => {
  for (let combination = 0; combination < 3 ** NAMES.length; combination++) {
    const pick = (name, place) =>
      [undefined, '', /^no/i.test(name) ? 'site.test' : `${name.toLowerCase()}.test`][
        Math.floor(combination / 3 ** place) % 3
      ];
    const values = Object.fromEntries(NAMES.map((name, place) => [name, pick(name, place)]));
    const given = (name) => values[name] || values[name.toUpperCase()];
    const expected = (proxy) => (!given('no_proxy') && proxy) || 'direct';
    setVariables(values);
    expect([proxyOf('http://site.test'), proxyOf('https://site.test')], JSON.stringify(values)).toEqual([
      expected(given('http_proxy')),
      expected(given('https_proxy') || given('http_proxy')),
    ]);
  }
});

test.each([
  ['*', 'http://site.test', 'direct'],
  ['other.test, Site.Test', 'http://www.site.test', 'direct'],
  ['.site.test', 'http://site.test', 'direct'],
  ['*.site.test', 'https://a.b.site.test:8443', 'direct'],
  ['site.test', 'http://website.test', 'proxy.test'],
  ['site.test:443', 'https://site.test', 'direct'],
  ['site.test:443', 'http://site.test', 'proxy.test'],
  ['[::1]', 'http://[::1]:8080', 'direct'],
  ['127.0.0.1', 'http://127.0.0.11', 'proxy.test'],
])('with NO_PROXY=%s, %s goes by %s', (exempt, url, route) => {
  setVariables({ http_proxy: 'proxy.test', no_proxy: exempt });
  expect(proxyOf(url)).toBe(route);
});

test('a proxy gets its password, and one that refuses it makes no link dead', async () => {
  const other = await serve({}, { host: '127.0.0.2' });
  const site = await serve({ '/': anchors(other.origin) });
  const isLetIn = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa('ann:p@ss')}`;
  const proxy = await serve({ '*': (request) => (isLetIn(request) ? 'x' : answer(407)) }, { host: '127.0.0.3' });
  const verdicts = [];
  for (const password of ['p%40ss', 'wrong']) {
    setVariables({ http_proxy: proxy.origin.replace('//', `//ann:${password}@`), no_proxy: '127.0.0.1' });
    const { outcome, reason } = (await census(site)).urls.find(({ url }) => url.startsWith(other.origin));
    verdicts.push([outcome, reason]);
  }
  expect(verdicts).toEqual([
    ['ok', null],
    ['unsure', 'proxy-failure'],
  ]);
});

test('a SOCKS5 proxy carries the crawl', async () => {
  const site = await serve({ '/': anchors('/a'), '/a': 'a page' });
  const ports = new Set();
  // RFC 1928: a greeting, then the address with the port last.
  const proxy = createServer(async (client) => {
    await once(client, 'data');
    client.write(Buffer.of(5, 0));
    const [wanted] = await once(client, 'data');
    const port = wanted.readUInt16BE(wanted.length - 2);
    ports.add(String(port));
    const server = connect(port, '127.0.0.1', () => client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0)));
    for (const end of [client, server]) end.on('error', () => {}).pipe(end === client ? server : client);
  });
  await once(proxy.listen(0, '127.0.0.3'), 'listening');
  onTestFinished(() => void proxy.close());
  setVariables({ http_proxy: `socks5://127.0.0.3:${proxy.address().port}` });
  expect((await census(site)).urls.map(({ outcome }) => outcome)).toEqual(['ok', 'ok']);
  expect([...ports]).toEqual([new URL(site.origin).port]);
});

test('each request through a proxy names its own host', async () => {
  const others = await Promise.all([serve({}, { host: '127.0.0.2' }), serve({}, { host: '127.0.0.4' })]);
  const site = await serve({ '/': anchors(...others.map(({ origin }) => origin)) });
  const proxy = await serve({ '*': 'x' }, { host: '127.0.0.3' });
  setVariables({ HTTP_PROXY: proxy.origin, HTTPS_PROXY: '', no_proxy: '', NO_PROXY: '127.0.0.1' });
  await census(site);
  expect(proxy.log.map(({ headers }) => `http://${headers.host}`).sort()).toEqual(others.map(({ origin }) => origin));
});
