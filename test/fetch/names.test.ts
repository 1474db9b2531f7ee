import { execFile, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { BIN, readFolder, scratchFolder } from '../support/command.ts';
import { range } from '../support/site.ts';

const WORLD = fileURLToPath(new URL('../support/name-world.ts', import.meta.url));
/** With a second IPv4 address, glibc takes this for a machine without IPv6. */
const NETWORK = 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && ip -6 address show lo | grep -q ::1';
const canIsolate = spawnSync('unshare', ['-rnm', 'sh', '-c', NETWORK]).status === 0;

/** Crawls a page with links to `links`, where the only name server is our own. */
async function crawlNames(links, { patience = 1, preload = '' } = {}) {
  const folder = scratchFolder();
  const files = {
    'resolv.conf': `nameserver 127.0.0.1\noptions timeout:${patience} attempts:5\n`,
    'nsswitch.conf': 'hosts: files dns\n',
    hosts: '127.0.0.1 localhost listed.test silent999.test\n',
  };
  for (const [name, text] of Object.entries({ ...files, 'preload.cjs': preload }))
    writeFileSync(join(folder, name), text);
  const mounts = Object.keys(files).map((name) => `mount --bind "$0/${name}" /etc/${name}`);
  const out = join(folder, 'out');
  const command = [BIN, 'crawl', 'http://listed.test/', '--timeout', '2', '--out', out];
  const world = [process.execPath, '--import', 'tsx', WORLD, JSON.stringify({ command, links })];
  const script = [NETWORK, ...mounts, 'exec "$@"'].join(' && ');
  const env = { PATH: process.env.PATH, NODE_OPTIONS: `--require "${join(folder, 'preload.cjs')}"` };
  const { stdout } = await promisify(execFile)('unshare', ['-rnm', 'sh', '-c', script, folder, ...world], { env });
  const { row } = readFolder(out);
  const verdicts = links.map((name) => row(`http://${name}/`)).map(({ outcome, reason }) => reason ?? outcome);
  return { ...JSON.parse(stdout), verdicts };
}

describe.skipIf(!canIsolate)('in a network of its own', () => {
  test('each kind of name gets its verdict', async () => {
    const expected = {
      'ok.test': 'ok',
      'silent999.test': 'ok',
      'six.test': 'ok',
      'far.test': 'host-unreachable',
      'gone.test': 'host-not-found',
      'guarded.test': 'private-address',
    };
    const { verdicts, hosts } = await crawlNames(Object.keys(expected));
    expect(verdicts).toEqual(Object.values(expected));
    expect(hosts).not.toContain('guarded.test');
  });

  // The system gives up on these names only after this test's own time is over.
  test('silent name servers hold up neither healthy links nor the exit', async () => {
    const links = [...range(8, (n) => `silent${n}.test`), ...range(200, (n) => `ok${n}.test`)];
    const { verdicts, code } = await crawlNames(links, { patience: 30 });
    expect([code, verdicts]).toEqual([0, [...range(8, () => 'timeout'), ...range(200, () => 'ok')]]);
  });

  test('a look-up that waits its turn does not time out', async () => {
    const links = [...range(100, (n) => `silent${n}.test`), ...range(20, (n) => `ok${n}.test`)];
    const { verdicts } = await crawlNames(links, { patience: 2 });
    expect(verdicts.slice(100)).toEqual(range(20, () => 'ok'));
  });

  test('names are found where no process can be started for them', async () => {
    const { verdicts } = await crawlNames(['ok.test', 'gone.test'], { preload: 'if (process.send) process.exit(1)' });
    expect(verdicts).toEqual(['ok', 'host-not-found']);
  });

  test('where the system says EBUSY, the name server decides', async () => {
    const preload = `const dns = require('node:dns/promises'), { lookup } = dns;
      dns.lookup = (name, options) => /gone|ok2/.test(name) ? Promise.reject({ code: 'EBUSY' }) : lookup(name, options);`;
    expect((await crawlNames(['gone.test', 'ok2.test'], { preload })).verdicts).toEqual([
      'host-not-found',
      'local-network',
    ]);
  });
});
