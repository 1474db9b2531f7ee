import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../shared/model/clock.ts';
import { renewingLedger } from '../../shared/service/steps/renewing-ledger.ts';
import { MemoryLedger } from '../support/memory-ledger.ts';

const MINUTE = 60_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function leased() {
  const shared = new MemoryLedger();
  const worker = renewingLedger(shared, systemClock, 15);
  await worker.lease('lane', 'worker', Date.now() + 15 * MINUTE);
  return { worker, isFree: () => shared.lease('lane', 'next', Date.now() + MINUTE) };
}

test('a living worker keeps its lane until the time that it asked for', async () => {
  const { isFree } = await leased();
  await vi.advanceTimersByTimeAsync(14.9 * MINUTE);
  expect(await isFree()).toBe(false);
  await vi.advanceTimersByTimeAsync(0.2 * MINUTE);
  expect(await isFree()).toBe(true);
});

test("a dead worker's lane is free after three missed beats", async () => {
  const { isFree } = await leased();
  vi.clearAllTimers();
  await vi.advanceTimersByTimeAsync(44_000);
  expect(await isFree()).toBe(false);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await isFree()).toBe(true);
});

test('a lane that was let go is not taken again', async () => {
  const { worker, isFree } = await leased();
  await worker.release('lane', 'worker');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(await isFree()).toBe(true);
});
