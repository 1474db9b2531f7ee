import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { casesOf } from '../support/random.ts';
import { anchors, answer } from '../support/site.ts';
import { executionsOf } from './inside-stack.ts';
import { crawlOnStack, deployed, serveSite } from './stack.ts';

/** Each link costs a dozen calls of AWS, one after another, and LocalStack answers them far slower than MiniStack. */
const PAGES = casesOf(deployed?.kind === 'ministack' ? 3000 : 200);

describe.skipIf(!deployed)(`a chain of ${PAGES} "next" links`, () => {
  test('completes, in one execution after another', { timeout: 900_000 }, async () => {
    const site = await serveSite({
      '*': async ({ url }) => {
        const number = /^\/(\d*)$/.exec(url)?.[1];
        if (number === undefined) return answer(404);
        // However fast the machine, the crawl outlasts an execution.
        await sleep(10_000 / PAGES);
        return number < PAGES - 1 ? anchors(`/${Number(number) + 1}`) : 'The end.';
      },
    });
    const { report, row, warc } = await crawlOnStack(site);
    expect([report.complete, report.kinds.html, row(`/${PAGES - 1}`).depth]).toEqual([true, PAGES, PAGES - 1]);
    expect(warc().match(/^WARC-Type: response/gm)).toHaveLength(PAGES);

    await expect
      .poll(async () => new Set((await executionsOf(report.id)).map(({ status }) => status)), { timeout: 30_000 })
      .toEqual(new Set(['SUCCEEDED']));
    const executions = await executionsOf(report.id);
    expect(executions.length).toBeGreaterThan(1);
    // The stack under test goes on in a new execution after 8 steps of up to 16 events each.
    for (const { events } of executions) expect(events.length).toBeLessThan(8 * 16 + 20);
  });
});
