import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { constants } from 'node:http2';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { crawlSite } from '../support/command.ts';
import { serveHttp2, trustedCertificate } from '../support/http2-site.ts';
import { anchors, endless, range, serve } from '../support/site.ts';

const ONLY_HTTP2 = { isHttp1Refused: true };
const PAGES = range(40, (n) => `/p${n}`);
const crawl = (site, ...args) => crawlSite(site, ['--word', 'net', ...args], { env: site.env });
const withHome =
  (respond, links = PAGES) =>
  (request, response) =>
    request.url === '/' ? anchors(...links) : respond(request, response);
const seen = ({ report }) => [report.words.net, report.counts.dead, report.counts.unsure];
const versions = (site) => [...new Set(site.log.map(({ version }) => version))];

test.each([
  [100, 1],
  [2, 8],
  [1, 8],
])('with %i streams a connection, the concurrency is used and not passed', async (maxConcurrentStreams, most) => {
  const page = withHome(() => sleep(100, 'net'));
  const site = await serveHttp2(page, { ...ONLY_HTTP2, settings: { maxConcurrentStreams } });
  expect(seen(await crawl(site))).toEqual([40, 0, 0]);
  expect([versions(site), site.mostInFlight]).toEqual([['2.0'], 8]);
  expect(site.connections).toBeLessThanOrEqual(most);
});

test.skipIf(spawnSync('nginx', ['-v']).status !== 0)(
  'nginx, which ends each connection early, is read whole',
  async () => {
    const { folder, env } = trustedCertificate();
    const pages = range(400, (n) => `p${n}.html`);
    for (const page of pages) writeFileSync(join(folder, page), `net <!--${'.'.repeat(30_000)}--> net`);
    writeFileSync(join(folder, 'index.html'), anchors(...pages));
    const spare = await serve({}, { host: '127.0.0.2' });
    spare.close();
    const { host, port } = new URL(spare.origin);
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
    writeFileSync(
      join(folder, 'nginx.conf'),
      `daemon off; master_process off; pid pid; error_log errors; events {}
    http { ${temporary.join(' ')} access_log off; server {
      listen ${host} ssl http2; ssl_certificate site.pem; ssl_certificate_key site.key; root .;
      keepalive_requests 20; http2_max_concurrent_streams 3;
      if ($server_protocol != HTTP/2.0) { return 426; } } }`,
    );
    const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf'], { stdio: 'ignore' });
    onTestFinished(() => void nginx.kill());
    await vi.waitFor(async () => await once(connect(Number(port), '127.0.0.2').end(), 'connect'), 10_000);
    expect(seen(await crawl({ origin: `https://${host}`, env }))).toEqual([800, 0, 0]);
  },
);

test('cutting off unwanted bodies spares the other streams, and passes no limit', async () => {
  const video = endless('video/mp4');
  const links = PAGES.flatMap((path) => [path, `${path}-video`]);
  const page = (request, response) => (request.url.endsWith('video') ? video(request, response) : sleep(30, 'net'));
  const site = await serveHttp2(withHome(page, links), ONLY_HTTP2);
  expect(seen(await crawl(site, '--concurrency', '4'))).toEqual([40, 0, 0]);
  expect([site.log.filter(({ path }) => path.startsWith('/p')).length, site.mostInFlight]).toEqual([80, 4]);
  expect(site.connections).toBeLessThan(20);
});

test.each([
  ['a GOAWAY', ({ session, id }) => session.goaway(0, id), true],
  ['a GOAWAY with an error', ({ session }) => session.goaway(constants.NGHTTP2_ENHANCE_YOUR_CALM), false],
  ['a refused stream', (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM), false],
  ['a cancelled stream', (stream) => stream.close(constants.NGHTTP2_CANCEL), false],
  ['a dropped connection', ({ session }) => session.destroy(), false],
])('%s now and then changes no verdict', async (_, upset, answers) => {
  let asked = 0;
  const page = ({ stream }) => {
    if (++asked % 9 !== 0) return sleep(10, 'net');
    upset(stream);
    return answers && 'net';
  };
  const result = await crawl(await serveHttp2(withHome(page), ONLY_HTTP2));
  expect([seen(result), result.code]).toEqual([[40, 0, 0], 0]);
});

const cutShort = (code) => (_, response) =>
  void response.writeHead(200, { 'content-type': 'text/html' }).write('half', async () => {
    await sleep(20);
    response.stream.destroy(code ? new Error('broken') : undefined);
  });

test.each([
  ['asks for HTTP/1.1', ({ stream }) => stream.close(constants.NGHTTP2_HTTP_1_1_REQUIRED)],
  ['resets each body', cutShort(constants.NGHTTP2_INTERNAL_ERROR)],
  ['never answers', () => {}],
])('a server whose HTTP/2 %s is read over HTTP/1.1', async (_, broken) => {
  const page = withHome(() => 'net');
  const site = await serveHttp2((request, response) => (request.stream ? broken : page)(request, response));
  site.server.prependListener('request', (request) => {
    // The site's first requests meet the fault too.
    if (request.stream && request.url === '/robots.txt') request.url = '/first';
  });
  expect(seen(await crawl(site, '--timeout', '2'))).toEqual([40, 0, 0]);
  expect(site.log.filter(({ version }) => version === '2.0').length).toBeLessThan(6);
});

test('a server that offers HTTP/2 and speaks only HTTP/1.1 is read', async () => {
  const { tls, env } = trustedCertificate();
  const plain = createServer(({ url }, response) =>
    response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end('net'),
  );
  const server = createTlsServer({ ...tls, ALPNProtocols: ['h2', 'http/1.1'] }, (socket) =>
    plain.emit('connection', socket),
  );
  await once(server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => void server.close());
  expect(seen(await crawl({ origin: `https://127.0.0.2:${server.address().port}`, env }))).toEqual([1, 0, 0]);
});

test.each([ONLY_HTTP2, { allowHTTP1: false }])('broken pages are not judged by HTTP/1.1: %j', async (options) => {
  const broken = {
    '/reset': ({ stream }) => stream.close(constants.NGHTTP2_INTERNAL_ERROR),
    '/cut': cutShort(constants.NGHTTP2_INTERNAL_ERROR),
    '/quietly-cut': cutShort(constants.NGHTTP2_NO_ERROR),
  };
  const page = (request, response) => (broken[request.url] ?? (() => sleep(50, 'net')))(request, response);
  const result = await crawl(await serveHttp2(withHome(page, [...Object.keys(broken), ...PAGES]), options));
  expect(seen(result)).toEqual([40, 0, 3]);
  expect(result.report.reasons.unsure).toEqual({ 'connection-lost': 1, 'damaged-body': 2 });
});

test('large bodies of no stated length are whole, though they wait for their turns', async () => {
  const paths = PAGES.slice(0, 12);
  const large = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).write(' '.repeat(2_050_000));
    response.end('net');
  };
  const site = await serveHttp2(withHome(large, paths), { ...ONLY_HTTP2, maxSessionMemory: 100 });
  expect(seen(await crawl(site, '--concurrency', '12'))).toEqual([12, 0, 0]);
  expect(site.log.filter(({ path }) => paths.includes(path))).toHaveLength(12);
});

test("the user's headers are sent, and the archive holds plain HTTP", async () => {
  const site = await serveHttp2(
    (_, response) => {
      response.setHeader('link', ['</a>; rel=x', '</b>; rel=y']);
      response.setHeader('x-name', 'caf\xe9');
      return 'net';
    },
    { ...ONLY_HTTP2, use: 'elsewhere' },
  );
  const headers = ['Host: elsewhere.test', 'TE: gzip', 'Accept-Language: de-CH'];
  const warc = (await crawl(site, ...headers.flatMap((header) => ['--header', header]))).warc();
  expect(site.log.at(-1).headers).toMatchObject({ ':authority': 'elsewhere.test', 'accept-language': 'de-CH' });
  expect(warc).toContain('\r\n\r\nHTTP/1.1 200 OK\r\nlink: </a>; rel=x\r\nlink: </b>; rel=y\r\nx-name: caf\xe9\r\n');
  expect(warc).not.toMatch(/^:/m);
});

test("HTTP/2 goes through a proxy's tunnel", async () => {
  const site = await serveHttp2(
    withHome(() => 'net'),
    ONLY_HTTP2,
  );
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    const server = connect(site.server.address().port, '127.0.0.2', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [client, server]) end.on('error', () => {}).pipe(end === client ? server : client);
  });
  await once(proxy.listen(0, '127.0.0.3'), 'listening');
  onTestFinished(() => void proxy.close());
  Object.assign(site.env, { https_proxy: `127.0.0.3:${proxy.address().port}`, no_proxy: '', NO_PROXY: '' });
  expect([seen(await crawl(site)), versions(site)]).toEqual([[40, 0, 0], ['2.0']]);
  expect(tunnels).toEqual(range(site.connections, () => new URL(site.origin).host));
});
