import { expect, onTestFinished } from 'vitest';
import { listenForNotices } from './inside-stack.ts';
import { call } from './stack.ts';

/** Adds a schedule until the test ends. The function that it gives lists its notices. */
export async function schedule(name, site, cron, settings = {}) {
  expect((await call('PUT', `/schedules/${name}`, { urls: [site.origin], cron, ...settings })).status).toBe(201);
  onTestFinished(async () => void (await call('DELETE', `/schedules/${name}`)));
  return listenForNotices(name);
}

export const show = async (name) => (await call('GET', `/schedules/${name}`)).body;
