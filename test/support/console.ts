import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, vi } from 'vitest';
import { BIN } from './command.ts';
import { anchors, serve } from './site.ts';

export const SOON = { timeout: 30_000, interval: 100 };

/** The name that a test's site has in a console. */
export const nameOf = (site) => new URL(site.origin).host.replace(':', '_');

/** Starts the built command's console in `cwd`, where the user's key is kept too. */
export async function startConsole(cwd, args = []) {
  const env = { ...process.env, XDG_CONFIG_HOME: join(cwd, 'config'), SITECENSUS_CONSOLE_TOKEN: '' };
  const child = spawn(process.execPath, [BIN, 'serve', '--port', '0', ...args], { cwd, env });
  let complaints = '';
  child.stderr.on('data', (data) => {
    complaints += data;
  });
  const exit = once(child, 'exit');
  const [said] = await Promise.race([
    once(child.stdout, 'data'),
    exit.then(() => Promise.reject(new Error(complaints))),
  ]);
  const address = new URL(/^Console: (\S+)/.exec(String(said))[1]);

  const caller = (token) =>
    async function call(method, path, body = undefined) {
      const headers = { authorization: `Bearer ${token}` };
      const reply = await fetch(`${address.origin}/api${path}`, { method, headers, body: JSON.stringify(body) });
      const text = await reply.text();
      const answer = { status: reply.status, text, body: text ? JSON.parse(text) : null };
      return answer.body?.pending ? call(method, path, body) : answer;
    };
  const token = new URLSearchParams(address.hash.slice(1)).get('token');
  const call = caller(token);
  const get = async (path) => (await call('GET', path)).body;

  async function ended(id) {
    await vi.waitUntil(async () => (await get(`/crawls/${id}`)).state !== 'running', SOON);
    return get(`/crawls/${id}`);
  }
  return {
    address,
    token,
    call,
    caller,
    get,
    ended,
    complaints: () => complaints,
    async run(name) {
      const { status, body } = await call('POST', `/sites/${name}/runs`);
      expect(status, body.message).toBe(202);
      return ended(body.id);
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await exit;
    },
  };
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((one) =>
    one.isFile() ? join(one.parentPath, one.name) : [],
  );

/** A console in an empty folder, for all tests of a file. */
export async function consoleOfFile() {
  const cwd = mkdtempSync(join(tmpdir(), 'sitecensus-test-'));
  const app = await startConsole(cwd);
  afterAll(async () => {
    await app.stop();
    rmSync(cwd, { recursive: true });
    expect(app.complaints()).toBe('');
  });
  return { app, cwd };
}

/** A site with three owners, who each have a dead link and share another, and its first run. */
export async function addOwnedSite(app) {
  const pages = {
    '/': anchors('/law/', '/med/', '/shared-loss', '/web-loss'),
    '/law/': anchors('/shared-loss', '/law/lost-syllabus'),
    '/med/': anchors('/shared-loss', '/med/lost-scalpel'),
  };
  const site = await serve(pages, { closeWithTest: false });
  afterAll(() => void site.close());
  const at = `/sites/${nameOf(site)}`;
  await app.call('POST', '/sites', { address: site.origin });
  await app.call('PATCH', at, { owners: { webmasters: ['/*'], law: ['/law/*'], medicine: ['/med/*'] } });
  return {
    site,
    at,
    first: await app.run(nameOf(site)),
    linkOf: async (owner) => app.caller((await app.call('POST', `${at}/owner-links`, { owner })).body.token),
    urlsIn: ({ problems }) => problems.map(({ url }) => url.slice(site.origin.length)).sort(),
  };
}
