import { onTestFinished } from 'vitest';
import { deliverFiring } from './inside-stack.ts';
import { call, ended, ownName } from './stack.ts';

/** It won't fire during a test, unless the test delivers its firing. */
export const SELDOM = '0 0 29 2 *';

/** A schedule that no other test knows, and that is removed as this one ends. It exists once it is `put`. */
export function ownSchedule() {
  const name = ownName('audit');
  const path = `/schedules/${name}`;
  onTestFinished(async () => void (await call('DELETE', path)));

  /** Gives the id of the firing's crawl. */
  async function fire(minute = 0) {
    await deliverFiring(name, `2024-02-29T00:0${minute}:00Z`);
    return `${name}-20240229T000${minute}00Z`;
  }

  return {
    name,
    put: (request) => call('PUT', path, { cron: SELDOM, ...request }),
    show: async () => (await call('GET', path)).body,
    fire,
    run: async (minute = 0) => ended(await fire(minute)),
  };
}
