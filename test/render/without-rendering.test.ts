import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readPage } from '../../shared/read/html/read-page.ts';
import { isGraphQlQuery } from '../../shared/render/graphql.ts';
import { requestKey } from '../../shared/render/request-key.ts';
import { pageAt } from '../../shared/url/route.ts';
import { shell } from '../support/app.ts';
import { census } from '../support/census.ts';
import { anchors, serve } from '../support/site.ts';

beforeEach(() => void vi.stubEnv('CHROME_PATH', '/no/such/browser'));
afterEach(() => void vi.unstubAllEnvs());

const SCRIPT = '<script src="/app.js"></script>';
const words = (count) => 'word '.repeat(count);

test.each([
  [true, SCRIPT],
  [true, `${SCRIPT}<title>${words(20)}</title>${words(9)}`],
  [true, `<script type="module"></script><body><noscript>${words(20)}${anchors('/help')}</noscript>`],
  [true, `${SCRIPT}<noscript><iframe src="https://tags.example/"></iframe></noscript>`],
  [true, `${SCRIPT}${anchors('#main', '#/about', '/', 'mailto:a@example.com')}<img src="/a.png">`],
  [true, `${SCRIPT}正在加载，请稍候`],
  [true, `${SCRIPT}<header>${words(60)}</header><nav>${anchors('/a')}</nav><footer>${words(60)}</footer>`],
  [true, `${SCRIPT}<div role="navigation">${anchors('/a')}</div><div role="dialog">${words(60)}</div>`],
  [true, `${SCRIPT}<div>${words(60)}${anchors('/a')}</div><main></main>`],
  [true, `${SCRIPT}<div class="menu">${anchors('/a', '/b')}</div><h1>Shop</h1><div id="list"></div>`],
  [true, `${SCRIPT}${anchors('/a')}<app-root>Wird geladen</app-root>`],
  [true, `${SCRIPT}<div id="root"><p>Ota komentosarjat käyttöön selaimessasi ${words(15)}</p></div>`],
  [true, `${SCRIPT}<p>Для работы приложения включите JavaScript ${words(15)}</p>`],
  [false, `${SCRIPT}<nav>${anchors('/a')}</nav><main><h1>Index</h1>${anchors('/b')}<div class="clear"></div></main>`],
  [false, `${SCRIPT}<main><h1>Search</h1>${words(12)}<noscript>JavaScript</noscript><div id="results"></div></main>`],
  [false, `${SCRIPT}<div id="__next"><h1>Hours</h1>${words(15)}</div>`],
  [false, `${SCRIPT}<article><header>${words(10)}</header></article>`],
  [false, `${SCRIPT}JavaScript ${words(50)}`],
  [false, `${SCRIPT}${words(10)}`],
  [false, `${SCRIPT}这一页的文字都写在服务器发来的网页里面不需要脚本`],
  [false, `${SCRIPT}${anchors('/next')}`],
  [false, `${SCRIPT}<map><area href="/next"></map>`],
  [false, `${SCRIPT}<iframe src="/next"></iframe>`],
  [false, `${SCRIPT}<noscript><meta http-equiv="refresh" content="0;url=/next"></noscript>`],
  [false, '<script type="application/ld+json">{}</script>'],
  [false, `<template>${SCRIPT}</template>`],
])('needing a browser is %s of %s', (needs, html) => {
  const { hasScripts, isNearlyEmpty } = readPage(Buffer.from(html), {
    url: 'http://site.example/',
    charset: null,
    xhtml: false,
  });
  expect(hasScripts && isNearlyEmpty).toBe(needs);
});

test('without a browser such a page is unsure, and its served links are still checked', async () => {
  const site = await serve({ '/': anchors('/app'), '/app': SCRIPT });
  const { row, report, dead } = await census(site);
  expect([row('/app').outcome, row('/app').reason, dead]).toEqual(['unsure', 'needs-browser', ['/app.js']]);
  expect(report.gaps).toMatchObject([{ reason: 'needs-browser', count: 1 }]);
});

test.each(['auto', 'never'])('with `%s` and no browser, a served menu is followed', async (render) => {
  const site = await serve({ '/': `<nav>${anchors('/about')}</nav>${shell('')}`, '/about': anchors('/gone') });
  const { report, dead } = await census(site, { render });
  expect([report.complete, dead]).toEqual([true, ['/gone']]);
  expect(report.gaps).toMatchObject([{ reason: 'needs-browser', count: 1 }]);
});

test('as a start page it allows no audit, unless it is to be read as served', async () => {
  const site = await serve({ '/': shell('') });
  const attempt = await census(site).then(({ report }) => report.whyInconclusive, String);
  expect(attempt).toMatch(/Install Chrome.*CHROME_PATH/);
  const { report, row } = await census(site, { render: 'never' });
  expect([report.complete, row('/').outcome, row('/').rendered]).toEqual([true, 'ok', undefined]);
  expect(report.gaps).toMatchObject([{ reason: 'needs-browser', count: 1 }]);
});

test.each([
  ['#/', ''],
  ['#!', ''],
  ['#!/?id=3', ''],
  ['#section', ''],
  ['#/guide?id=3', '#/guide'],
  ['#/guide#top', '#/guide'],
  ['#!guide', '#!guide'],
])('the page at %s is "%s"', (hash, route) => {
  expect(pageAt(`http://site.example/${hash}`)).toBe(`http://site.example/${route}`);
});

test.each([
  [true, { query: 'query Pages { pages }' }],
  [true, [{ query: '{ a }' }, { query: 'fragment F on A { a } query { ...F }' }]],
  [false, { query: 'query A { a } mutation B { b }', operationName: 'B' }],
  [false, [{ query: '{ a }' }, { id: 'persisted' }]],
  [false, { query: 'DELETE FROM pages' }],
  [false, []],
  [false, null],
])('only reading is %s of the POST %j', (reads, body) => {
  expect(isGraphQlQuery(JSON.stringify(body))).toBe(reads);
});

test('a cache buster makes no new request, but an id or an old date does', () => {
  const now = Date.now();
  const key = (query) => requestKey({ url: `http://site.example/a?${query}` }, now);
  expect(new Set([`_=${now}`, `_=${now + 1}`, `_=${Math.floor(now / 1000)}`, '_=0.123456789012'].map(key)).size).toBe(
    1,
  );
  expect(new Set(['id=1234567890', 'id=1234567891', 'id=1600000000000', 'id=0.5'].map(key)).size).toBe(4);
});
