import { expect, test, vi } from 'vitest';
import { AddressGuard } from '../../shared/fetch/address-guard.ts';
import { postToWebhook } from '../../shared/fetch/webhook.ts';
import { chatServer } from '../support/chat.ts';
import { fakeClock } from '../support/clock.ts';
import { answer, movedTo } from '../support/site.ts';

const post = (url, posting = {}) => postToWebhook(new URL(url), { text: 'é' }, { clock: fakeClock(), ...posting });

test.each([
  ['204', () => answer(204), undefined, 1, 0],
  ['429 once', (count) => (count > 1 ? 'ok' : answer(429, { 'retry-after': '7' })), undefined, 2, 7000],
  ['429 for good', () => answer(429), 'it answered 429', 4, 7000],
  ['429 for an hour', () => answer(429, { 'retry-after': '3600' }), 'it answered 429', 1, 0],
  ['500', () => answer(500), 'it answered 500', 1, 0],
  ['a redirect', () => movedTo('/other', 307), 'it answered 307, and no redirect is followed', 1, 0],
])('a webhook that answers %s', async (_, reply, cause, posts, waited) => {
  const [chat, clock] = [await chatServer(reply), fakeClock()];
  expect([await post(chat.url, { clock }), chat.heard.length, clock.elapsed()]).toEqual([cause, posts, waited]);
  expect(chat.heard[0]).toEqual({ text: 'é' });
});

test('one that hangs or refuses is given up', async () => {
  const clock = fakeClock();
  const chat = await chatServer(() => clock.hang());
  expect([await post(chat.url, { clock }), chat.heard.length]).toEqual(['it gave no answer in 10 s', 1]);
  chat.site.close();
  expect(await post(chat.url)).toBe('connection-refused');
});

test('the guard stops an address and a name', async () => {
  const chat = await chatServer();
  for (const url of [chat.url, chat.url.replace('127.0.0.1', 'localhost')])
    expect(await post(url, { guard: new AddressGuard([]) })).toBe('private-address');
  expect(chat.site.connections).toBe(0);
  expect(await post(chat.url, { guard: new AddressGuard(['127.0.0.0/8']) })).toBeUndefined();
});

test('a password is sent, and a proxy is obeyed', async ({ onTestFinished }) => {
  const [chat, proxy] = [await chatServer(), await chatServer()];
  await post(chat.url.replace('//', '//ann:a%40b@'));
  expect(chat.site.log[0].headers.authorization).toBe(`Basic ${btoa('ann:a@b')}`);
  await post(chat.url.replace('//', '//:key@'));
  expect(chat.site.log[1].headers.authorization).toBe(`Basic ${btoa(':key')}`);

  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('http_proxy', proxy.site.origin).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
  await post(chat.url);
  expect(proxy.site.log.map(({ path }) => path)).toEqual([chat.url]);
});
