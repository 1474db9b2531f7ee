import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { certificateMaker } from '../support/certificates.ts';
import { BIN, crawlSite, readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { anchors, answer, range, serve } from '../support/site.ts';

test('each kind of TLS fault has its own reason', async () => {
  const folder = scratchFolder();
  const make = certificateMaker(folder);
  make('root', { use: 'authority' });
  make('middle', { issuer: 'root', use: 'authority' });
  const stranger = make('stranger', { use: 'authority' });
  const foreign = make('foreign', { issuer: 'stranger' });
  const cases = [
    [make('good', { issuer: 'root' }), 'ok', null],
    [make('expired', { issuer: 'root', until: '2021' }), 'dead', 'certificate-expired'],
    [make('early', { issuer: 'root', from: '2048' }), 'dead', 'certificate-not-yet-valid'],
    [make('misnamed', { issuer: 'root', use: 'elsewhere' }), 'dead', 'certificate-wrong-host'],
    [make('own'), 'dead', 'certificate-self-signed'],
    [{ key: foreign.key, cert: foreign.cert + stranger.cert }, 'dead', 'certificate-untrusted'],
    [make('unchained', { issuer: 'middle' }), 'unsure', 'certificate-chain-incomplete'],
    [undefined, 'dead', 'tls-not-offered'],
  ];
  const servers = await Promise.all(cases.map(([tls]) => serve({ '/': 'x' }, { host: '127.0.0.2', tls })));
  const urls = servers.map(({ origin }) => `${origin.replace('http:', 'https:')}/`);
  const site = await serve({ '/': anchors(...urls) });
  const { row } = await crawlSite(site, [], { env: { NODE_EXTRA_CA_CERTS: join(folder, 'root.pem') } });
  expect(urls.map((url) => [row(url).outcome, row(url).reason])).toEqual(cases.map(([, ...verdict]) => verdict));
});

test('the proxy variables are obeyed, and a proxy that is down makes no link dead', async () => {
  const site = await serve();
  const other = await serve({}, { host: '127.0.0.2' });
  site.pages['/'] = anchors(`${other.origin}/through`);
  const proxy = await serve({ [`${other.origin}/through`]: 'x', '*': answer(502) }, { host: '127.0.0.3' });
  const env = { http_proxy: proxy.origin.replace('http://', ''), no_proxy: '127.0.0.1' };

  expect((await crawlSite(site, [], { env })).row(`${other.origin}/through`).outcome).toBe('ok');
  expect([proxy.log.length, other.log.length]).toEqual([1, 0]);
  proxy.close();
  expect((await crawlSite(site, [], { env })).report.reasons).toMatchObject({
    dead: {},
    unsure: { 'proxy-failure': 1 },
  });
});

test.skipIf(process.platform === 'win32')('running out of file descriptors makes no link dead', async () => {
  const others = await Promise.all(range(60, () => serve({ '*': 'x' }, { host: '127.0.0.2' })));
  const site = await serve({ '/': anchors(...others.map(({ origin }) => `${origin}/a`)) });
  const out = join(scratchFolder(), 'out');
  const command = ['-c', 'ulimit -n 64 && exec "$@"', 'sh', process.execPath, BIN, 'crawl', site.origin, '--out', out];
  const [code] = await once(spawn('sh', command, { stdio: 'ignore' }), 'exit');
  expect([code, readFolder(out).report.counts]).toMatchObject([0, { external: 60, externalDead: 0 }]);
});

test('a start URL without a scheme works', async () => {
  const site = await serve({ '/': 'x' });
  const { code, stdout } = await runCommand(['crawl', site.origin.replace('http://', '')]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/1 {2}HTML page /)]);
});
