import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRenderer, TABS } from '../../shared/render/browser-renderer.ts';
import { type Chromium, launchChromium } from '../../shared/render/chromium.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { Tab } from '../../shared/render/tab.ts';
import { hasNoBrowser, renderedCensus, shell } from '../support/app.ts';
import { anchors, serve } from '../support/site.ts';

// The browser has no network, so nothing is sent here. Browsers trust the name, which Cache Storage needs.
const ORIGIN = 'http://www.site.localhost';
const { signal } = new AbortController();

const resource = (type, body, headers = {}) => ({
  status: 200,
  headers: { 'content-type': type, ...headers },
  body: Buffer.from(body),
});
/** The page shows the value that its script returns. Until then a timer keeps it from settling. */
const showing = (script) =>
  shell(`let held; (function hold() { held = setTimeout(() => fetch('/hold?' + performance.now()).finally(() => app.firstChild || hold()), 300); })();
    (async () => { ${script} })().catch(String).then((value) => {
      clearTimeout(held);
      app.innerHTML = '<a href="/"></a>';
      app.firstChild.textContent = JSON.stringify(value ?? null);
    });`);
const jobOf = (script, path = '/deep/page', timeoutMs = 60_000) => ({
  url: ORIGIN + path,
  page: resource('text/html', showing(script)),
  userAgent: 'test',
  timeoutMs,
});
const sourceOf = (answer = () => null) => ({
  isQueued: false,
  load: async ({ url }) => answer(url.slice(ORIGIN.length)),
});
const shown = ({ html, fault }) =>
  fault ?? JSON.parse(/<a href="\/">(.*?)<\/a>/.exec(html)[1].replaceAll('&quot;', '"'));

const STORE = `
  const store = () => {
    for (const cookie of ['plain=1', 'deep=1; path=/deep', 'wide=1; domain=site.localhost; max-age=999', 'apart=1; secure; partitioned'])
      document.cookie = cookie;
    localStorage.left = sessionStorage.left = name = globalThis.left = 'left';
    new BroadcastChannel('all').postMessage('left');
    indexedDB.open('left');
  };
  store();
  setInterval(store, 5);
  for (const event of ['pagehide', 'visibilitychange']) addEventListener(event, store);
  addEventListener('pagehide', () => fetch('/left', { keepalive: true }));
  history.pushState('left', '', '?left');
  navigator.locks.request('left', () => new Promise(() => {}));
  await (await caches.open('left')).put('/left', new Response('left'));
  await (await navigator.storage.getDirectory()).getFileHandle('left', { create: true });
  await navigator.storageBuckets.open('left');`;
const LOOK = `
  const heard = [];
  new BroadcastChannel('all').onmessage = ({ data }) => heard.push(data);
  await new Promise((done) => setTimeout(done, 100));
  return {
    heard,
    cookies: document.cookie,
    local: Object.keys(localStorage),
    session: Object.keys(sessionStorage),
    name,
    global: globalThis.left ?? '',
    history: [history.length, history.state, document.referrer, navigation.entries().map(({ url }) => url)],
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    buckets: await navigator.storageBuckets.keys(),
    locks: (await navigator.locks.query()).held.map(({ name }) => name),
  };`;

describe.skipIf(hasNoBrowser)('a kept tab', { timeout: 180_000 }, () => {
  let chromium: Chromium;
  let tab: Tab;
  let untouched: object;
  const look = async (where, source = sourceOf()) => shown(await where.render(jobOf(LOOK), source, signal));
  async function visit(where, job, source = sourceOf()) {
    const value = shown(await where.render(job, source, signal));
    return { value, isKept: await where.clear(job) };
  }

  beforeAll(async () => {
    chromium = await launchChromium({ path: findBrowser() });
    tab = new Tab(chromium.connection, jobOf(''));
    untouched = (await visit(tab, jobOf(LOOK))).value;
  }, 120_000);
  afterAll(() => chromium?.close(), 60_000);

  test('gives nothing of a page to the tab beside it, or to the next page', async () => {
    const stored = shown(await tab.render(jobOf(STORE + LOOK), sourceOf(), signal));
    expect(Object.keys(stored)).toEqual(Object.keys(untouched));
    for (const [kind, value] of Object.entries(untouched)) expect([kind, stored[kind]]).not.toEqual([kind, value]);
    expect(await look(new Tab(chromium.connection, jobOf('')))).toEqual(untouched);

    expect(await tab.clear(jobOf(''))).toBe(true);
    const asked = [];
    const source = sourceOf((path) => void asked.push(path));
    expect(await visit(tab, jobOf(LOOK), source)).toEqual({ value: untouched, isKept: true });
    expect(asked).not.toContain('/left');
  });

  test('asks again for what the last page was allowed to cache', async () => {
    const job =
      jobOf(`await new Promise((onload) => document.head.append(Object.assign(document.createElement('script'), { src: '/a.js', onload })));
      return [version, (await import('/b.js')).default, await (await fetch('/c')).text()];`);
    for (const version of [1, 2]) {
      const bodies = { '/a.js': `var version = ${version}`, '/b.js': `export default ${version}`, '/c': `${version}` };
      const source = sourceOf((path) =>
        resource('text/javascript', bodies[path] ?? '', { 'cache-control': 'max-age=999, immutable' }),
      );
      expect(await visit(tab, job, source)).toEqual({ value: [version, version, `${version}`], isKept: true });
    }
  });

  test('draws frames, at full size', async () => {
    const job = jobOf(`await new Promise(requestAnimationFrame);
      app.style.marginTop = '600px';
      const [{ isIntersecting }] = await new Promise((tell) => new IntersectionObserver(tell).observe(app));
      return [innerWidth, innerHeight, isIntersecting];`);
    expect(await visit(tab, job)).toEqual({ value: [1280, 720, true], isKept: true });
  });

  test('is the same desktop on every machine', async () => {
    const queries = ['display-mode: browser', 'prefers-color-scheme: light', 'hover: hover'];
    const job =
      jobOf(`return [navigator.userAgent, screen.width, outerWidth, document.visibilityState, document.hasFocus(),
      ${JSON.stringify(queries)}.filter((query) => matchMedia('(' + query + ')').matches)];`);
    expect((await visit(tab, job)).value).toEqual(['test', 1280, 1280, 'visible', true, queries]);
  });

  test("is online and speaks English, whatever the machine's network and language", async () => {
    const { connection, close } = await launchChromium({ path: findBrowser(), args: ['--accept-lang=de'] });
    const job = jobOf('return [navigator.onLine, navigator.languages];');
    const rendering = await new Tab(connection, job).render(job, sourceOf(), signal).finally(close);
    expect(shown(rendering)).toEqual([true, ['en-US', 'en']]);
  });

  test('lets no picture fail, and names each', async () => {
    const job =
      jobOf(`document.body.insertAdjacentHTML('beforeend', '<img src="/a.png"><img src="/b.svg"><svg><use href="/icons#d"/></svg>');
      return Promise.all([...document.querySelectorAll('img, use')].map((image) =>
        new Promise((tell) => (image.onload = image.onerror = ({ type }) => tell(type)))));`);
    const rendering = await tab.render(job, sourceOf(), signal);
    expect([shown(rendering), await tab.clear(job)]).toEqual([['load', 'load', 'load'], true]);
    expect(rendering.passedOver).toEqual(
      expect.arrayContaining(['/a.png', '/b.svg', '/icons'].map((path) => ORIGIN + path)),
    );
  });

  test('has no service worker, though a page asks for one', async () => {
    const source = sourceOf(() => resource('text/javascript', ''));
    const job = jobOf(`await navigator.serviceWorker.register('/worker.js');
      return navigator.serviceWorker.getRegistrations();`);
    expect(await visit(tab, job, source)).toEqual({ value: [], isKept: true });
  });

  test('makes no more script contexts for a later page than for an earlier one', async () => {
    const session = await tab.session;
    const made = [];
    session.on('Runtime.executionContextCreated', () => made[made.length - 1]++);
    for (const job of [jobOf(''), jobOf('')]) {
      made.push(0);
      await visit(tab, job);
    }
    expect([made[0] > 0, made[1]]).toEqual([true, made[0]]);
  });

  test('loads each route of an app anew', async () => {
    for (const route of ['#/a', '#/b'])
      expect(await visit(tab, jobOf('return location.hash', `/${route}`))).toEqual({ value: route, isKept: true });
  });

  test.concurrent.each([
    ['a worker', `new Worker(URL.createObjectURL(new Blob(['postMessage(1)'])))`],
    [
      'a shared worker',
      `new SharedWorker(URL.createObjectURL(new Blob(['onconnect = ({ ports }) => ports[0].postMessage(1)'], { type: 'text/javascript' }))).port`,
    ],
  ])('is given up after %s, which could outlive its page', async (_, start) => {
    const job = jobOf(`return new Promise((done) => (${start}.onmessage = ({ data }) => done(data)));`);
    expect(await visit(new Tab(chromium.connection, job), job)).toEqual({ value: 1, isKept: false });
  });

  const TROUBLE = `const socket = new WebSocket('ws://site.localhost'); socket.onclose = () => tell(socket instanceof WebSocket); missing();`;
  test.concurrent.each([
    ['the page', `window.tell = done; setTimeout(${JSON.stringify(TROUBLE)})`],
    [
      'a worker',
      `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(`const tell = postMessage; ${TROUBLE}`)}]))).onmessage = ({ data }) => done(data)`,
    ],
    [
      'a sandboxed frame',
      `onmessage = ({ data }) => done(data);
      document.body.append(Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts',
        srcdoc: ${JSON.stringify(`<script>const tell = (data) => parent.postMessage(data, '*'); ${TROUBLE}<`)} + '/script>' }))`,
    ],
  ])('notes an error and a WebSocket of %s', async (_, start) => {
    const job = jobOf(`return new Promise((done) => { ${start} });`);
    const rendering = await new Tab(chromium.connection, job).render(job, sourceOf(), signal);
    expect([shown(rendering), rendering.hadTrouble, rendering.triedStream]).toEqual([true, true, true]);
  });

  test.concurrent('is given up once it holds much memory', async () => {
    const job = jobOf('globalThis.kept = new Uint8Array(2e8); return 1;');
    expect(await visit(new Tab(chromium.connection, job), job)).toEqual({ value: 1, isKept: false });
  });
});

describe.skipIf(hasNoBrowser)('the page after one that', { timeout: 180_000 }, () => {
  const renderer = new BrowserRenderer();
  afterAll(() => renderer.close(), 60_000);

  test.concurrent.each([
    ['hangs', 'for (;;);'],
    ['hangs on leaving', `addEventListener('pagehide', () => { for (;;); });`],
    [
      'opens dialogs without end',
      'setInterval(() => confirm(), 1); onbeforeunload = (event) => event.preventDefault();',
    ],
    ['keeps sending the visitor on', `setInterval(() => location.assign('/away'), 20);`],
  ])('%s is rendered whole', async (name, script) => {
    // An origin for each, so that the second page is offered the first one's tab.
    const url = `http://${name.replaceAll(' ', '-')}.localhost/`;
    await renderer.render({ ...jobOf(script, '', 1500), url }, sourceOf(), signal);
    const next = await renderer.render({ ...jobOf('return 1'), url }, sourceOf(), signal);
    expect([shown(next), next.hadTrouble, next.isUnsettled, next.html.includes('/away')]).toEqual([
      1,
      false,
      false,
      false,
    ]);
  });
});

test.skipIf(hasNoBrowser)('every page of a crawl has a first visitor', { timeout: 180_000 }, async () => {
  const paths = Array.from({ length: 2 * TABS }, (_, index) => `/${index}`);
  const page =
    shell(`app.innerHTML = '<a href="/">net' + (document.cookie || localStorage.seen || sessionStorage.seen || name) + '</a>';
    document.cookie = localStorage.seen = sessionStorage.seen = name = 'seen';`);
  const site = await serve({ '/': anchors(...paths), ...Object.fromEntries(paths.map((path) => [path, page])) });
  const { report } = await renderedCensus(site);
  expect([report.words, report.gaps]).toEqual([{ net: paths.length }, []]);
});
