import { createServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock } from '../../shared/model/clock.ts';
import { census } from '../support/census.ts';
import { anchors, answer, endless, movedTo, range, serve, typed } from '../support/site.ts';

const OTHER = { host: '127.0.0.2' };
const linkedFromHome = (pages) => ({ '/': anchors(...Object.keys(pages)), ...pages });
const verdicts = ({ urls }) => Object.fromEntries(urls.slice(1).map((row) => [row.url, row.reason ?? row.outcome]));

function failing(times, fault) {
  let asked = 0;
  return (request) => (asked++ < times ? fault(request) : 'fine');
}

async function rawServer(reply) {
  const server = createServer((socket) =>
    socket.on('error', () => {}).once('data', (data) => socket.end(reply(String(data)))),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  return { origin: `http://127.0.0.1:${server.address().port}` };
}

test('only a GET can show that a link is dead', async () => {
  const onHead = (reply) => (request) => (request.method === 'HEAD' ? reply(request) : typed('application/pdf'));
  const site = await serve(
    linkedFromHome({
      ...Object.fromEntries(
        [403, 404, 405, 500, 501].map((status) => [`/${status}.pdf`, onHead(() => answer(status))]),
      ),
      '/drops.pdf': onHead((request) => void request.socket.destroy()),
      '/misleads.pdf': onHead(() => movedTo('/gone')),
    }),
  );
  const { dead, report } = await census(site);
  expect([dead, report.kinds.pdf]).toEqual([[], 7]);
});

test('passing faults are tried again, and Retry-After is waited for', async () => {
  const site = await serve(
    linkedFromHome({
      '/busy': failing(1, () => answer(429, { 'retry-after': '1' })),
      '/flaky': failing(2, () => answer(503)),
      '/reset': failing(1, (request) => void request.socket.destroy()),
      '/always-reset': (request) => void request.socket.destroy(),
      '/down': answer(500),
      '/busy-all-day': answer(429, { 'retry-after': '86400' }),
      '/closed-all-day': answer(503, { 'retry-after': new Date(Date.now() + 864e5).toUTCString() }),
    }),
  );
  expect(verdicts(await census(site))).toEqual({
    '/busy': 'ok',
    '/flaky': 'ok',
    '/reset': 'ok',
    '/always-reset': 'connection-lost',
    '/down': 'http-error',
    '/busy-all-day': 'rate-limited',
    '/closed-all-day': 'retry-later',
  });
  const [first, second] = site.requestsFor('/busy');
  expect(second.time - first.time).toBeGreaterThanOrEqual(1000);
  // Three tries, then seven gentle ones, since the site has proved flaky.
  expect(['/down', '/busy-all-day'].map((path) => site.requestsFor(path).length)).toEqual([3 + 7, 1]);
});

test('a host that says 429 is slowed down until everything is read', async () => {
  let lastServed = -Infinity;
  let refusals = 0;
  const limited = () => {
    if (site.clock.elapsed() - lastServed < 40) return answer(429, {}, String(refusals++));
    lastServed = site.clock.elapsed();
    return 'fine';
  };
  const site = await serve(linkedFromHome(Object.fromEntries(range(40, (n) => [`/p${n}`, limited]))));
  const { report } = await census(site);
  expect([report.kinds.html, report.counts.unsure]).toEqual([41, 0]);
  expect(refusals).toBeLessThan(30);
});

test('refusals and bot walls on other sites are unsure; on the site itself a refusal is dead', async () => {
  const challenge = '<title>Just a moment...</title>';
  const pages = {
    '/401': answer(401),
    '/403': answer(403),
    '/999': answer(999),
    '/header': answer(503, { 'cf-mitigated': 'challenge' }),
    '/page': answer(503, { 'content-encoding': 'gzip' }, gzipSync(challenge)),
    '/accepted': answer(202, { 'x-amzn-waf-action': 'challenge' }),
    '/410': answer(410),
  };
  const other = await serve(pages, OTHER);
  const links = [...Object.keys(pages).map((path) => other.origin + path), '/forbidden', '/walled'];
  const site = await serve({
    '/': anchors(...links),
    '/forbidden': answer(403),
    '/walled': answer(403, {}, challenge),
  });
  const { report, having } = await census(site);
  expect(report.reasons.unsure).toEqual({ 'access-denied': 3, 'bot-wall': 4 });
  expect(having('dead')).toEqual(['/forbidden', `${other.origin}/410`]);
});

test('cookies are kept along a redirect chain', async () => {
  const needs = (name, otherwise) => (request) => (request.headers.cookie?.includes(name) ? `net ${name}` : otherwise);
  const setting = (name, to) => movedTo(to, 302, { 'set-cookie': `${name}=1; Path=/` });
  const site = await serve({
    '/': anchors('/self', '/bounce', '/door', '/stubborn'),
    '/self': needs('self', setting('self', '/self')),
    '/bounce': needs('bounce', movedTo('/setter', 302)),
    '/setter': setting('bounce', '/bounce'),
    '/door': setting('door', '/room'),
    '/room': needs('door', answer(403)),
    '/stubborn': setting('stubborn', '/stubborn'),
  });
  const { having, report, urls } = await census(site, { words: ['net'] });
  expect([having('ok'), having('redirect'), having('dead')]).toEqual([
    ['/', '/bounce', '/room', '/self'],
    ['/door', '/setter'],
    ['/stubborn'],
  ]);
  expect([report.words.net, urls.length]).toEqual([3, 7]);
});

test('packed pages are read, and damaged ones are not passed as fine', async () => {
  const packed = (coding, body) => typed('text/html', body, { 'content-encoding': coding });
  const site = await serve(
    linkedFromHome({
      '/gzip': packed('GZIP', gzipSync('net')),
      '/br': packed('br', brotliCompressSync('net')),
      '/zlib': packed('deflate', deflateSync('net')),
      '/raw': packed('deflate', deflateRawSync('net')),
      '/both': packed('gzip, br', brotliCompressSync(gzipSync('net'))),
      '/mislabelled': packed('UTF-8', 'net'),
      '/big-headers': typed('text/html', 'net', { 'content-security-policy': 'a.example '.repeat(8000) }),
      '/not-gzip': packed('gzip', 'net net'),
      '/half-gzip': packed('gzip', gzipSync('net '.repeat(99)).subarray(0, 20)),
      '/cut': (_, response) =>
        void response
          .writeHead(200, { 'content-type': 'text/html', 'content-length': 99 })
          .write('net', () => response.destroy()),
    }),
  );
  const { report, having } = await census(site, { words: ['net'] });
  expect([report.words.net, having('unsure')]).toEqual([7, ['/cut', '/half-gzip', '/not-gzip']]);
  expect(report.reasons.unsure).toEqual({ 'damaged-body': 3 });
});

test('replies that never come, never end or unpack without end are cut off', async () => {
  const drip = (type) => (_, response) => {
    const timer = setInterval(() => response.write('.'), 100);
    response.on('close', () => clearInterval(timer)).writeHead(200, { 'content-type': type });
  };
  const bomb = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1e6))));
  // A fake clock cannot tell when a reply that drips has begun to arrive.
  const slow = await serve(
    linkedFromHome({ '/silent': () => undefined, '/drip': drip('text/html'), '/radio': drip('audio/mpeg') }),
  );
  expect(verdicts(await census(slow, { timeout: 1 }, { clock: systemClock }))).toEqual({
    '/silent': 'timeout',
    '/drip': 'timeout',
    '/radio': 'ok',
  });

  const large = await serve(
    linkedFromHome({
      '/endless': endless('text/html'),
      '/declared': endless('text/html', { length: 6e7 }),
      '/bomb': typed('text/html', bomb, { 'content-encoding': 'gzip' }),
    }),
  );
  expect(verdicts(await census(large))).toEqual({
    '/endless': 'too-large',
    '/declared': 'too-large',
    '/bomb': 'too-large',
  });
});

test.each([
  ['HTTP/1.0 without a length', 'HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n'],
  ['bare line feeds', 'HTTP/1.0 200 OK\nContent-Type: text/html\n\n'],
  [
    'a folded header and no reason phrase',
    'HTTP/1.1 200\r\nContent-Type: text/html;\r\n charset=utf-8\r\nConnection: close\r\n\r\n',
  ],
])('an old server is understood: %s', async (_, head) => {
  const site = await rawServer((request) => head + (request.startsWith('GET / ') ? anchors('/a', '/b') : 'net'));
  const { report } = await census(site, { words: ['net'] });
  expect([report.kinds.html, report.words.net]).toEqual([3, 2]);
});

test('a missing host and a refused connection are dead, each with its own reason', async () => {
  const closed = await serve({}, OTHER);
  closed.close();
  const site = await serve({
    '/': anchors('http://nowhere.invalid/', ...range(30, (index) => `${closed.origin}/${index}`)),
  });
  expect((await census(site)).report.reasons.dead).toEqual({ 'host-not-found': 1, 'connection-refused': 30 });
});

test('a host that never answers is not waited for once per link', async () => {
  const silent = await serve({ '*': () => site.clock.hang() }, OTHER);
  const site = await serve({ '/': anchors(...range(100, (index) => `${silent.origin}/${index}`)) });
  expect((await census(site)).report.reasons.unsure).toEqual({ timeout: 100 });
  expect(silent.log.length).toBeLessThan(10);
});

test('many hanging URLs do not hide the rest of a host that is up', async () => {
  const hanging = Object.fromEntries(range(10, (index) => [`/hangs${index}`, () => site.clock.hang()]));
  const site = await serve(linkedFromHome({ ...hanging, '/fine': 'x', '/gone': answer(404) }));
  const { dead, report } = await census(site);
  expect([dead, report.kinds.html, report.counts.unsure]).toEqual([['/gone'], 2, 10]);
});

test('a site that goes down during the crawl makes no link dead', async () => {
  const site = await serve({
    '/': anchors('/a'),
    '/a': (_, response) => void response.end(`<html>${anchors('/b', '/c', '/d')}`, site.close),
  });
  const { report } = await census(site);
  expect([report.counts.dead, report.counts.unsure]).toEqual([0, 3]);
});
