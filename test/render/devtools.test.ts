import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { launchChromium } from '../../shared/render/chromium.ts';
import { Connection } from '../../shared/render/devtools.ts';
import { scratchFolder } from '../support/command.ts';

function connect() {
  const [toBrowser, fromBrowser] = [new PassThrough(), new PassThrough()];
  const bytesOf = (...messages) => Buffer.from(messages.map((message) => `${JSON.stringify(message)}\0`).join(''));
  return { connection: new Connection(toBrowser, fromBrowser), toBrowser, fromBrowser, bytesOf };
}

test.each([1, 7, 1000])('each answer reaches its own call, in pieces of %i bytes', async (size) => {
  const { connection, toBrowser, fromBrowser, bytesOf } = connect();
  const calls = [connection.browser.send('Browser.getVersion'), connection.session('a').send('Page.enable')];
  expect(toBrowser.read()).toEqual(
    bytesOf({ id: 1, method: 'Browser.getVersion' }, { id: 1, method: 'Page.enable', sessionId: 'a' }),
  );
  const bytes = bytesOf({ id: 1, sessionId: 'a', error: { message: 'no' } }, { id: 1, result: { product: '网络' } });
  for (let start = 0; start < bytes.length; start += size) fromBrowser.write(bytes.subarray(start, start + size));
  expect(await Promise.allSettled(calls)).toMatchObject([
    { value: { product: '网络' } },
    { reason: { message: 'Page.enable: no' } },
  ]);
});

test('no call waits for a target that has closed, for its workers, or for a browser that has gone', async () => {
  const { connection, fromBrowser, bytesOf } = connect();
  const [page, worker, other] = ['page', 'worker', 'other'].map((id) => connection.session(id));
  const [ofPage, ofWorker, ofOther] = [page, worker, other].map((one) => one.send('Runtime.enable').catch(String));
  fromBrowser.write(
    bytesOf(
      { method: 'Target.attachedToTarget', sessionId: 'page', params: { sessionId: 'worker' } },
      { method: 'Target.detachedFromTarget', params: { sessionId: 'page' } },
    ),
  );
  const closed = 'Error: Runtime.enable: the target has closed';
  expect([await ofPage, await ofWorker, other.hasEnded]).toEqual([closed, closed, false]);
  fromBrowser.destroy();
  expect([await ofOther, await connection.browser.send('Runtime.enable').catch(String)]).toEqual([closed, closed]);
});

test.skipIf(process.platform === 'win32').each([
  ['ends at once', 0o700, 'echo a library is missing >&2', 'a library is missing'],
  ['is no browser', 0o700, String.raw`echo wrong switch >&2; printf 'usage\0' >&4`, 'wrong switch'],
  ['may not be run', 0o600, '', 'EACCES'],
])('a program that %s gives its reason', async (_, mode, script, reason) => {
  const path = join(scratchFolder(), 'browser');
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode });
  await expect(launchChromium({ path })).rejects.toThrow(reason);
});
