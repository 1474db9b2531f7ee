import { expect, test } from 'vitest';
import { Deadline } from '../../shared/fetch/deadline.ts';
import { Exchange } from '../../shared/fetch/exchange.ts';
import { Semaphore } from '../../shared/fetch/semaphore.ts';
import { fakeClock } from '../support/clock.ts';
import { range } from '../support/site.ts';

test('large bodies that wait for room do not time out, and one that stalls does', async () => {
  const clock = fakeClock({ isSimulated: true });
  const room = new Semaphore(4);
  const block = Buffer.alloc(1e6);
  async function download(blocks, ends) {
    const exchange = new Exchange({ method: 'GET', need: () => 'all' }, 6000, room, clock);
    let [flowing, resume] = [Promise.resolve(), () => {}];
    const pause = () => {
      flowing = new Promise((resolve) => {
        resume = resolve;
      });
    };
    exchange.connected({ pause, resume: () => resume(), abort() {} });
    exchange.takeHead({ status: 200, statusText: 'OK', headers: {} });
    for (let sent = 0; sent < blocks; sent++) {
      await flowing;
      await clock.sleep(600);
      exchange.takeData(block);
    }
    if (ends) exchange.end();
    return (await exchange.answer).fault;
  }
  const faults = await Promise.all(range(33, (n) => download(6, n < 32)));
  expect(faults).toEqual([...range(32, () => null), 'timeout']);
});

test.each([
  ['idle', () => 0, 1000],
  ['busy at first', (time) => Math.min(time, 700), 1700],
  ['never idle', (time) => time, 4000],
])('a deadline of a second in a process that is %s', async (_, busy, end) => {
  const clock = { ...fakeClock({ isSimulated: true }), busy: () => busy(clock.elapsed()) };
  await new Promise((expire) => new Deadline(1000, clock, expire));
  expect(clock.elapsed()).toBe(end);
});
