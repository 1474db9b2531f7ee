import { expect, test, vi } from 'vitest';
// Loaded on demand, it would take real time, in which the fake clock runs on.
import '../../shared/worker/read-body.ts';
import { range } from '../support/site.ts';
import { simulatedStack } from './stack.ts';

// Every time here is the fake clock's, which would run on while a worker gives way to the event loop.
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setImmediate: async () => {} }));

const overdueOf = ({ sent }, id) => sent.filter(({ overdue, crawlId }) => overdue && crawlId === id);

test('Plan runs when there is work for it, and no worker waits for it', async () => {
  const stack = simulatedStack();
  const { done, steps, seconds } = await stack.crawl('a', { pages: 6000 });
  // 6,000 replies of 200 ms over 8 connections take 150 s.
  expect([done, steps <= 12, seconds < 160, overdueOf(stack, 'a')]).toEqual([6000, true, true, []]);
});

test('a slow crawl, whose batch is handed back, costs a step a minute', async () => {
  const stack = simulatedStack();
  const { done, steps, seconds } = await stack.crawl('a', { pages: 200, branches: 200 }, { rate: 0.1 });
  expect([done, overdueOf(stack, 'a')]).toEqual([200, []]);
  expect(steps).toBeLessThan(seconds / 60 + 12);
});

test('crawls that share a function read no step again, unless their frontiers do not fit together', async () => {
  const stepsReadWith = async (planMemory) => {
    const stack = simulatedStack({ planMemory });
    const crawls = await Promise.all(range(3, (n) => stack.crawl(`c${n}`, { pages: 300, branches: 4 })));
    expect(crawls.map(({ done }) => done)).toEqual([300, 300, 300]);
    return stack.stepsRead.length;
  };
  expect(await stepsReadWith(2 ** 30)).toBe(0);
  expect(await stepsReadWith(2 ** 22)).toBeGreaterThan(0);
});

test.each([
  ['its first worker', 1, 30],
  ['its first worker and the first spare one', 2, 90],
])('a batch goes on within seconds if %s never began', async (_, throttles, mostSeconds) => {
  const stack = simulatedStack({ isThrottled: ({ id }) => id === 2 && throttles-- > 0 });
  const { done, seconds, load } = await stack.crawl('a', { pages: 300, branches: 10 });
  expect([done, throttles <= 0, load.most]).toEqual([300, true, 8]);
  expect(seconds).toBeLessThan(mostSeconds);
});

test('a lane that only spare workers reach costs one step a turn, and has no pause between turns', async () => {
  const stack = simulatedStack({ isThrottled: ({ id, overdue }) => id > 1 && !overdue });
  const { done, steps, seconds } = await stack.crawl('a', { pages: 1001, branches: 1000, replyMs: 4000 });
  expect(done).toBe(1001);
  expect(steps).toBeLessThan(overdueOf(stack, 'a').length + 8);
  // The replies alone take 500 s.
  expect(seconds).toBeLessThan(590);
});

test('a lane goes back to its queue when the hidden message returns, and keeps to its connections', async () => {
  let throttles = 1;
  const stack = simulatedStack({ isThrottled: ({ id }) => id === 2 && throttles-- > 0 });
  const crawling = stack.crawl('a', { pages: 3000, replyMs: 8000 }, { timeout: 60 });
  await stack.clock.sleep(1_500_000);
  const copies = overdueOf(stack, 'a').length;
  const { done, seconds, load } = await crawling;
  expect([done, copies > 0, overdueOf(stack, 'a').length]).toEqual([3000, true, copies]);
  // The replies alone take 3,000 s.
  expect(seconds).toBeLessThan(3600);
  expect(load.requests).toBeLessThan(3200);
  // A batch is sent again when it is handed back, and not for as long as it waits in a lane that is at work.
  expect(stack.sent.length - copies).toBeLessThan(2 * copies + 12);
});

test('a small crawl gets its turns while large ones hold every worker, the spare ones too', async () => {
  const stack = simulatedStack();
  const slow = { pages: 1001, branches: 1000, replyMs: 6000 };
  const large = range(7, (n) => stack.crawl(`large${n}`, slow));
  await stack.clock.sleep(100_000);
  const small = await stack.crawl('small', { pages: 100, branches: 100 });
  // Each large batch takes 750 s.
  expect([small.done, small.seconds < 400]).toEqual([100, true]);
  expect((await Promise.all(large)).map(({ done }) => done)).toEqual(range(7, () => 1001));
});
