import { expect, test } from 'vitest';
import { AddressGuard, rangesForStart } from '../../shared/fetch/address-guard.ts';
import { Exchange } from '../../shared/fetch/exchange.ts';
import { faultOf } from '../../shared/fetch/faults.ts';
import { Fetcher } from '../../shared/fetch/fetcher.ts';
import { Network } from '../../shared/fetch/network.ts';
import { twinOrigins } from '../../shared/fetch/request-headers.ts';
import { Semaphore } from '../../shared/fetch/semaphore.ts';
import { verdictOf } from '../../shared/model/verdict.ts';
import { compileGlob } from '../../shared/url/glob.ts';
import { isPublicAddress } from '../../shared/url/public-address.ts';
import { toStartUrl } from '../../shared/url/start-url.ts';
import { fakeClock } from '../support/clock.ts';
import { serve } from '../support/site.ts';

const get = (url) => ({ url: new URL(url), method: 'GET', headers: {}, need: () => 'none' });
const coded = (code) => Object.assign(new Error(code), { code });

test('only globally routed addresses are public', () => {
  const hidden =
    '127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255';
  const hiddenV6 = '::1 :: fe80::1 fd00:ec2::254 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: ff02::1';
  expect(`${hidden} ${hiddenV6}`.split(' ').filter(isPublicAddress)).toEqual([]);
  expect(['8.8.8.8', '2606:4700::1', '::ffff:8.8.8.8', '64:ff9b::808:808'].every(isPublicAddress)).toBe(true);
});

test('a private start URL opens private ranges, but not link-local ones', async () => {
  expect(await rangesForStart(['http://8.8.8.8/'])).toEqual([]);
  const guard = new AddressGuard(await rangesForStart(['http://127.0.0.1/']));
  expect(
    ['10.0.0.1', '::ffff:127.0.0.2', '169.254.169.254', 'fe80::1'].map((address) => guard.allows(address)),
  ).toEqual([true, true, false, false]);
});

test.each(['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]'])(
  'without an allow-list nothing reaches %s',
  async (host) => {
    const site = await serve({ '/': 'x' });
    const network = new Network({ allowedRanges: [], settings: { timeout: 5, concurrency: 1 } });
    const request = get(site.origin.replace('127.0.0.1', host));
    const exchange = new Exchange(request, 5000, new Semaphore(1), fakeClock());
    network.send(request, exchange);
    expect([(await exchange.answer).fault, site.connections]).toEqual(['private-address', 0]);
    await network.close();
  },
);

test('a shortage on our side makes no link dead', () => {
  for (const code of [
    'EMFILE',
    'ENOBUFS',
    'EADDRNOTAVAIL',
    'ENETUNREACH',
    'EAI_AGAIN',
    'ETIMEDOUT',
    'ECONNRESET',
    'NEW',
  ]) {
    expect(verdictOf({ cause: faultOf(coded(code)) }).outcome, code).toBe('unsure');
  }
  const several = (...codes) => faultOf(new AggregateError(codes.map(coded)));
  expect([several('ECONNREFUSED', 'ENETUNREACH'), several('ECONNREFUSED', 'ETIMEDOUT')]).toEqual([
    'connection-refused',
    'timeout',
  ]);
});

test.each([
  [true, 'host-not-found'],
  [false, 'local-network'],
])('"no such host" is believed only while other names resolve: %s', async (resolves, fault) => {
  const fetcher = new Fetcher({
    // No test may ask a real name server.
    transport: { send: (_, exchange) => exchange.fail(faultOf(coded('ENOTFOUND'))) },
    clock: fakeClock(),
    timeoutMs: 100,
    toOtherSites: 1,
    signal: new AbortController().signal,
    allowance: () => ({ steps: [1], spacingMs: 0, lastStart: 0 }),
    hasAnswered: () => false,
    canariesFor: () => [],
    brake: () => undefined,
    namesResolve: async () => resolves,
  });
  expect((await fetcher.fetch(get('http://gone.test/'), { isSite: false })).fault).toBe(fault);
});

test('secrets go to https and www twins, never down to http', () => {
  expect(twinOrigins('http://a.test')).toEqual([
    'http://a.test',
    'http://www.a.test',
    'https://a.test',
    'https://www.a.test',
  ]);
  expect(twinOrigins('https://www.a.test:8443')).toEqual(['https://www.a.test:8443', 'https://a.test:8443']);
});

test.each([
  ['example.com', 'https://example.com/'],
  [' Example.com/A?b#c ', 'https://example.com/A?b'],
  ['localhost:3000/docs', 'http://localhost:3000/docs'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['me:word@example.com', 'https://example.com/'],
  ['HTTP://example.com', 'http://example.com/'],
  ['mailto:me@example.com', undefined],
  ['file:///etc', undefined],
  ['javascript:alert(1)', undefined],
  ['two words', undefined],
])('the start URL %j is %s', (typed, url) => {
  expect(toStartUrl(typed)?.url).toBe(url);
});

test.each([
  ['/a*', '/a/b/c', true],
  ['/a', '/ab', false],
  ['*.pdf', '/x.pdf?v', false],
  ['/a*a', '/a', false],
  ['/a?b', '/axb', false],
  [`${'*a'.repeat(50)}*b`, 'a'.repeat(8000), false],
])('glob %#', (pattern, text, matches) => {
  expect(compileGlob(pattern)(text)).toBe(matches);
});
