import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasNoBrowser, renderedCensus, shell } from '../support/app.ts';
import { scratchFolder, startCommand } from '../support/command.ts';
import { anchors, serve, typed } from '../support/site.ts';

const FINE = shell(`fetch('/word').then((reply) => reply.text()).then((word) => { app.textContent = word; });`);

function procFile(id, name) {
  try {
    return readFileSync(`/proc/${id}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** The browser processes of a command, known by the temporary folder that it alone was given. */
const processesUnder = (folder) =>
  readdirSync('/proc').filter((id) => /^\d+$/.test(id) && procFile(id, 'cmdline').includes(`=${folder}/`));

describe.skipIf(hasNoBrowser)('a page that goes wrong', { timeout: 180_000 }, () => {
  const FILLING = {
    '/heap': 'for (const kept = []; ; ) kept.push(new Array(1e6).fill(0.5));',
    ...(process.platform === 'linux' && {
      '/buffers': 'const kept = []; while (kept.length < 40) kept.push(new Uint8Array(5e7).fill(1)); for (;;);',
    }),
  };

  test.each([
    ['hangs', { '/hang': 'for (;;);' }, 4],
    // The test's own time would be up before the pages'.
    ['fills the memory', FILLING, 1000],
  ])('costs only itself if it %s', async (_, scripts, timeout) => {
    const paths = Object.keys(scripts);
    const site = await serve({
      ...Object.fromEntries(paths.map((path) => [path, shell(scripts[path])])),
      '/': anchors(...paths, '/fine'),
      '/fine': FINE,
      '/word': typed('text/plain', 'net'),
    });
    const { row, report } = await renderedCensus(site, { timeout });
    for (const path of paths) expect(row(path)).toMatchObject({ outcome: 'unsure', reason: 'render-failed' });
    expect(report.words.net).toBe(1);
  });
});

describe.skipIf(hasNoBrowser || process.platform !== 'linux')("the command's browser", { timeout: 180_000 }, () => {
  async function startHeld(word) {
    const TMPDIR = scratchFolder();
    const site = await serve({ '/': FINE, '/word': (request) => word(TMPDIR, request) });
    const env = { TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1', SITECENSUS_TEST_SECRET: 's3cr3t' };
    const command = startCommand(['crawl', site.origin, '--word', 'net'], { env });
    await expect.poll(() => site.requestsFor('/word').length, { timeout: 100_000 }).toBeGreaterThan(0);
    return { ...command, TMPDIR };
  }

  test('starts under a temporary folder whose path is too long for a socket', async () => {
    const TMPDIR = join(scratchFolder(), 'long'.repeat(30));
    mkdirSync(TMPDIR);
    const site = await serve({ '/': FINE, '/word': typed('text/plain', 'net') });
    const env = { TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1' };
    const { ended } = startCommand(['crawl', site.origin, '--word', 'net'], { env });
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 +times? "net"/) });
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test('is started again if it dies', async () => {
    let hasKilled = false;
    const { ended, TMPDIR } = await startHeld((folder) => {
      if (hasKilled) return typed('text/plain', 'net');
      hasKilled = true;
      const [main] = processesUnder(folder).filter(
        (id) => /--remote-debugging-pipe/.test(procFile(id, 'cmdline')) && !/--type=/.test(procFile(id, 'cmdline')),
      );
      process.kill(Number(main), 'SIGKILL');
      return undefined;
    });
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 +times? "net"/) });
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("leaves folders when it is killed, which the next run removes, and not a living run's", async () => {
    const { child, ended, TMPDIR } = await startHeld(() => undefined);
    const site = await serve({ '/': 'Home' });
    const runNext = () => startCommand(['crawl', site.origin], { env: { TMPDIR } }).ended;
    const folders = readdirSync(TMPDIR);
    await runNext();
    expect([folders.length, readdirSync(TMPDIR)]).toEqual([1, folders]);
    child.kill('SIGKILL');
    await ended;
    await expect.poll(() => processesUnder(TMPDIR), { timeout: 20_000 }).toEqual([]);
    expect(readdirSync(TMPDIR)).toEqual(folders);
    await runNext();
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test('has none of its variables, and does not outlive Ctrl-C', async () => {
    const { child, ended, TMPDIR } = await startHeld(() => undefined);
    const environments = processesUnder(TMPDIR).map((id) => procFile(id, 'environ'));
    expect(environments.length).toBeGreaterThan(0);
    expect(environments.join()).not.toContain('s3cr3t');
    child.kill('SIGINT');
    expect((await ended).code).toBe(2);
    await expect.poll(() => processesUnder(TMPDIR), { timeout: 10_000 }).toEqual([]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
