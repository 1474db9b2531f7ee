import { expect, test } from 'vitest';
import { rangesForStart } from '../../shared/fetch/address-guard.ts';
import { Exchange } from '../../shared/fetch/exchange.ts';
import { Network } from '../../shared/fetch/network.ts';
import { ACCEPT_LANGUAGE } from '../../shared/fetch/request-headers.ts';
import { Semaphore } from '../../shared/fetch/semaphore.ts';
import { systemClock } from '../../shared/model/clock.ts';
import { census } from '../support/census.ts';
import { anchors, answer, serve } from '../support/site.ts';

test('a language is asked for, and a page that has only another one is not dead', async () => {
  const language = ({ headers }) => headers['accept-language'];
  const site = await serve({
    '/': anchors('/picky', '/german'),
    '/picky': (request) => (/^en\b[^*]*$/.test(language(request) ?? '') ? 'x' : answer(500)),
    '/german': (request) => (/de|\*/.test(language(request)) ? 'x' : answer(406)),
  });
  expect((await census(site)).having('ok')).toEqual(['/', '/german', '/picky']);
  site.log.length = 0;
  await census(site, { headers: { 'Accept-Language': 'fr' } });
  expect(new Set(site.log.map(language))).toEqual(new Set(['fr']));
});

test("a request that is sent again waits for the host's turn", async () => {
  const site = await serve({ '/': ({ headers }) => (headers['accept-language'] === '*' ? 'x' : answer(406)) });
  const allowedRanges = await rangesForStart([site.origin]);
  const network = new Network({ allowedRanges, settings: { timeout: 30, concurrency: 1 } });
  const headers = { 'accept-language': ACCEPT_LANGUAGE };
  const request = { url: new URL(site.origin), method: 'GET', headers, need: () => 'all' };
  const turn = () => systemClock.sleep(50).then(() => void site.log.push({ path: 'turn' }));
  const exchange = new Exchange(request, 30_000, new Semaphore(1), systemClock, turn);
  network.send(request, exchange);
  await exchange.answer;
  await network.close();
  expect(site.log.map(({ path }) => path)).toEqual(['/', 'turn', '/']);
});
