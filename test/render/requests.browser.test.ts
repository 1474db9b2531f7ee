import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { crawl } from '../../shared/index.ts';
import { hasNoBrowser, renderedCensus, shell } from '../support/app.ts';
import { crawlSite, readFolder, scratchFolder } from '../support/command.ts';
import { serveHttp2 } from '../support/http2-site.ts';
import { anchors, movedTo, range, serve, typed } from '../support/site.ts';

const afterAll = (calls) => shell(`Promise.allSettled([${calls}]).then(() => { app.textContent = 'net'; });`);
const get = (url, options = {}) => `fetch('${url}', ${JSON.stringify(options)})`;

describe.skipIf(hasNoBrowser)("the browser's requests", { timeout: 180_000 }, () => {
  test('keep to the limits, robots.txt, the patterns and the scope of secrets', async () => {
    const other = await serve({ '*': typed('text/plain') }, { host: '127.0.0.2' });
    const urls = [...range(8, (index) => `/data${index}`), '/private/x', '/robots/x', '/logout', '/away'];
    const site = await serve({
      '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /robots/'),
      '/': typed('text/html', afterAll(urls.map((url) => get(url))), { 'set-cookie': 'session=c00kie' }),
      '/away': movedTo(`${other.origin}/landed`),
      '*': () => new Promise((resolve) => setTimeout(resolve, 100, typed('text/plain'))),
    });
    const headers = { authorization: 'Bearer s3cr3t' };
    const settings = { concurrency: 2, exclude: ['/private/*'], include: ['/'], external: false, headers };
    const { report } = await renderedCensus(site, settings);
    expect([report.words.net, site.mostInFlight]).toEqual([1, 2]);
    expect(site.log.filter(({ path }) => /^\/(private|robots|logout)(\/|$)/.test(path))).toEqual([]);
    expect(site.requestsFor('/data0')[0].headers).toMatchObject({ ...headers, cookie: 'session=c00kie' });
    expect(other.log.map(({ path, headers }) => [path, headers.authorization, headers.cookie])).toEqual([
      ['/landed', undefined, undefined],
    ]);
  });

  test('take no secret to another site, though a redirect or the page repeats it', async () => {
    const other = await serve(
      { '*': typed('text/plain', '', { 'access-control-allow-origin': '*' }) },
      { host: '127.0.0.2' },
    );
    const page = afterAll([
      `fetch('/away' + location.search)`,
      get(`${other.origin}/echo?key=h3aderh3ader`, { headers: { 'x-key': 'h3aderh3ader' } }),
    ]);
    const away = ({ url }) => movedTo(`${other.origin}${url}`);
    const site = await serve({ '*': (request) => (request.url.startsWith('/away') ? away(request) : page) });
    const settings = { headers: { 'x-key': 'h3aderh3ader' }, sitemap: false };
    await renderedCensus(site, settings, { path: '/?token=s3cr3ts3cr3t' });
    expect(site.log.map(({ path }) => path)).toContain('/away?token=s3cr3ts3cr3t');
    expect(new Set(other.log.map(({ path }) => path.slice(0, 5)))).toEqual(new Set(['/away', '/echo']));
    expect(JSON.stringify(other.log.map(({ path, headers }) => [path, headers]))).not.toMatch(/s3cr3t|h3ader/);
  });

  test('a view whose script is missing is a gap, unless a link says so', async () => {
    const menu = `app.innerHTML = '<a href="/">net</a> ${'word '.repeat(20)}';`;
    const site = await serve({
      '/': anchors('/lazy', '/named'),
      '/lazy': shell(`${menu} import('/view.js')`),
      '/named': `${shell(menu)}<script src="gone.js"></script>`,
    });
    const { report, dead } = await renderedCensus(site);
    expect([dead, report.gaps]).toMatchObject([['/gone.js'], [{ reason: 'partly-rendered', count: 1 }]]);
  });

  test('waiting for a turn does not use up the time-out', async () => {
    const site = await serve({ '/': afterAll(range(16, (index) => get(`/data${index}`))), '*': typed('text/plain') });
    const { report } = await renderedCensus(site, { rate: 4, timeout: 3, sitemap: false });
    expect([report.words.net, report.gaps]).toEqual([1, []]);
  });

  test('only read: of all other methods, just a GraphQL query is sent', async () => {
    const post = (path, body) => get(path, { method: 'POST', body: JSON.stringify(body) });
    const bodies = [];
    const site = await serve({
      '/': afterAll([
        post('/query', { query: '{ pages }' }),
        post('/mutation', { query: 'mutation { wipe }' }),
        post('/post', { name: 'x' }),
        get('/delete', { method: 'DELETE' }),
        get('/get', { headers: { 'x-http-method-override': 'DELETE', 'x-api-version': '2' } }),
        `navigator.sendBeacon('/beacon', 'x')`,
        `setTimeout(() => Object.assign(app.appendChild(document.createElement('form')), { method: 'post', action: '/form' }).submit(), 300)`,
      ]),
      '/query': async (request) => typed('text/plain', String(bodies.push(String(await request.toArray())))),
    });
    const { report } = await renderedCensus(site, { sitemap: false });
    const asked = site.log.filter(({ path }) => !/robots|probe/.test(path));
    expect(asked.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(['GET /', 'GET /get', 'POST /query']);
    expect(bodies).toEqual(['{"query":"{ pages }"}']);
    expect(Object.keys(site.requestsFor('/get')[0].headers).filter((name) => name.startsWith('x-'))).toEqual([
      'x-api-version',
    ]);
    expect(report.gaps).toMatchObject([{ reason: 'partly-rendered' }]);
  });

  test("a query's body arrives over HTTP/2 too", async () => {
    const query = get('/query', { method: 'POST', body: '{"query":"{ net }"}' });
    const page = shell(`${query}.then((reply) => reply.json()).then(({ query }) => { app.textContent = query; });`);
    const echo = async (request) => (request.url === '/' ? page : String(await request.toArray()));
    const site = await serveHttp2(echo, { isHttp1Refused: true });
    expect((await crawlSite(site, ['--word', 'net'], { env: site.env })).report.words.net).toBe(1);
  });

  test('a shared script is fetched once, also with more pages than may wait for the browser', async () => {
    const paths = range(36, (index) => `/page${index}`);
    const page = '<script type="module" src="/app.js"></script><body>';
    const site = await serve({
      ...Object.fromEntries(paths.map((path) => [path, page])),
      '/': anchors(...paths),
      '/app.js': movedTo('/v2/app.js'),
      '/v2/app.js': typed('text/javascript', `import './view.js';`),
      '/v2/view.js': typed(
        'text/javascript',
        `await fetch(location.href + '.json'); document.body.innerHTML = '<a href="/">net</a>';`,
      ),
    });
    const { report } = await renderedCensus(site, { concurrency: 2 });
    expect([report.words.net, site.requestsFor('/v2/view.js').length]).toEqual([36, 1]);
  });

  test('with the guard on, nothing that a page does reaches a private address', async () => {
    const server = await serve({ '*': typed('text/javascript', '') });
    const target = server.origin;
    const udp = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => void udp.close());
    await once(udp, 'listening');
    const datagrams = [];
    udp.on('message', (message) => datagrams.push(message));

    const inWorker = `try { importScripts('${target}/import'); } catch {}
      const socket = new WebSocket('${target.replace('http', 'ws')}/worker-socket');
      Promise.allSettled([fetch('${target}/from-worker'), new Promise((done) => (socket.onclose = done))]).then(() => postMessage(1));`;
    const attempts = {
      fetch: `fetch('${target}/fetch', { mode: 'no-cors' })`,
      socket: `new WebSocket('${target.replace('http', 'ws')}/socket')`,
      // The page is waited for until it shows a link, which it does once its workers have tried everything.
      worker: `new SharedWorker('/worker.js');
        Promise.all(['/worker.js', URL.createObjectURL(new Blob([${JSON.stringify(inWorker)}]))]
          .map((url) => new Promise((done) => (new Worker(url).onmessage = done))))
          .then(() => { app.innerHTML = '<a href="/">tried</a>'; setTimeout(() => {}, 1000); })`,
      frame: `app.innerHTML = '<iframe src="${target}/frame"></iframe><object data="${target}/object"></object>'`,
      redirect: `fetch('/moved')`,
      navigation: `location.href = '${target}/navigation'`,
      hints: `app.innerHTML = ['preconnect', 'prefetch', 'prerender'].map((rel) => '<link rel=' + rel + ' href="${target}/hint">').join('')`,
      webrtc: `const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
        peer.createDataChannel(''); peer.setLocalDescription()`,
    };
    // A folder's crawl starts on no private address, so it may request none.
    const folder = scratchFolder();
    const write = (name, text) => writeFileSync(join(folder, name), text);
    for (const [name, script] of Object.entries(attempts))
      write(`${name}.html`, shell(`document.body.append('net'); ${script}; setTimeout(() => {}, 1000);`));
    write('index.html', anchors(...Object.keys(attempts).map((name) => `${name}.html`)));
    write('worker.js', inWorker);
    write('_redirects', `/moved ${target}/redirect 302\n`);

    const census = await crawl({ urls: [folder], words: ['net', 'tried'] }, { out: join(scratchFolder(), 'out') });
    expect(census.report.words).toEqual({ net: Object.keys(attempts).length, tried: 1 });
    expect([server.connections, datagrams]).toEqual([0, []]);
    expect(readFolder(census.folder).row(`${target}/navigation`).reason).toBe('private-address');
  });
});
