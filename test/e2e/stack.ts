import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject } from 'vitest';
import { adoptEmulator } from '../../scripts/emulator/local-environment.ts';
import { signerFor } from '../../shared/client/signer.ts';
import { awaited } from '../aws/later.ts';
import { crawlSite, runCommand } from '../support/command.ts';
import { serve } from '../support/site.ts';

/** The emulator and its stacks, or `null` where there is none. `open` may request the tests' sites; `guarded` may not. */
export const deployed = await awaited(inject('deployed'));

if (deployed) adoptEmulator(deployed.endpoint);

/** What only one emulator can show, and only when these tests start it. */
const GAPS = {
  callers: ['ministack', 'LocalStack checks no caller.'],
  schedules: ['ministack', 'LocalStack fires no schedule.'],
  launcher: [
    'localstack',
    'It needs LocalStack as run_localstack.py starts it: on loopback, with its functions as processes.',
  ],
};

export function skipOnGap({ skip }, gap) {
  const [kind, reason] = GAPS[gap];
  skip(deployed.kind !== kind, reason);
}

export const PATIENTLY = { timeout: 200_000, interval: 500 };

/** All files use the same stacks at the same time, so a test names what it puts there with this. */
export const ownName = (label) => `${label}-${randomBytes(4).toString('hex')}`;

export const serveSite = (pages = {}) => serve(pages, { host: deployed.siteHost });

/** One signed HTTP call. A body that is no string is sent as JSON. */
export async function call(method, path, body = undefined, { headers = {}, stack = deployed.open } = {}) {
  const url = new URL(path.slice(1), stack.apiUrl);
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const signed = await signerFor(url, process.env)({ method, url, headers, body: text });
  const reply = await fetch(url, { method, headers: signed, body: text && Buffer.from(text) });
  const said = await reply.text();
  // All files together may pass the API's rate limit, which MiniStack enforces.
  if (reply.status === 429) return sleep(250).then(() => call(method, path, body, { headers, stack }));
  return { status: reply.status, body: said ? JSON.parse(said) : null };
}

export async function start(site, settings = {}, options = {}) {
  const { status, body } = await call('POST', '/crawls', { urls: [`${site.origin}/`], ...settings }, options);
  expect(status, body.message).toBe(202);
  return body.id;
}

/** Waits for a crawl's end, and gives what the API then says. */
export async function ended(id, options = {}) {
  const show = async () => (await call('GET', `/crawls/${id}`, undefined, options)).body;
  // Each call is a function's invocation, which takes time from the crawls.
  await expect
    .poll(async () => (await show()).state, { ...PATIENTLY, interval: 2000 })
    .toMatch(/done|cancelled|failed/);
  return show();
}

export const crawlOnStack = (site, args = []) => crawlSite(site, [...args, '--remote', deployed.open.apiUrl]);

export const runOnStack = (args, stack = deployed.open) => runCommand(args, { env: { SITECENSUS_API: stack.apiUrl } });

/** A page that answers only once `release` is called. */
export function heldPage(html) {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return { page: () => released.then(() => html), release };
}
