import { describe, expect, test } from 'vitest';
import { CrawlRegistry } from '../../shared/aws/crawl-registry.ts';
import { range } from '../support/site.ts';
import { recordOf } from './records.ts';
import { endpoint, newTable } from './resources.ts';

const newRegistry = async () => new CrawlRegistry(await newTable());

describe.skipIf(!endpoint)('CrawlRegistry', () => {
  test('gives a host to exactly one of many racing crawls', async () => {
    const registry = await newRegistry();
    const openings = await Promise.all(range(6, (index) => registry.open(recordOf(`c${index}`))));
    const winner = openings.find(({ result }) => result === 'opened').record.id;
    const others = openings.filter(({ result }) => result !== 'opened');
    expect(others).toEqual(range(5, () => ({ result: 'busy', host: 'a.example', crawlId: winner })));
  });

  test('locks all of its hosts or none', async () => {
    const registry = await newRegistry();
    await registry.open(recordOf('one', { hosts: ['b.example'] }));
    const refused = await registry.open(recordOf('two', { hosts: ['a.example', 'b.example'] }));
    expect([refused.host, await registry.find('two')]).toEqual(['b.example', null]);
    expect((await registry.open(recordOf('three'))).result).toBe('opened');
  });

  test('knows an id that is opened twice, also after its end', async () => {
    const registry = await newRegistry();
    await registry.open(recordOf('one'));
    expect(await registry.open(recordOf('one', { url: 'x' }))).toEqual({ result: 'known', record: recordOf('one') });
    await registry.close(recordOf('one'), { state: 'done' });
    expect(await registry.open(recordOf('one'))).toMatchObject({ result: 'known', record: { state: 'done' } });
  });

  test("a crawl ends once, and a second ending leaves the next crawl's lock alone", async () => {
    const registry = await newRegistry();
    await registry.open(recordOf('one'));
    expect(await registry.close(recordOf('one'), { state: 'cancelled' })).toBe(true);
    expect((await registry.open(recordOf('two'))).result).toBe('opened');
    expect(await registry.close(recordOf('one'), { state: 'failed' })).toBe(false);
    expect(await registry.note('one', { cancelRequested: true })).toBe(false);
    expect((await registry.find('one')).state).toBe('cancelled');
    expect((await registry.open(recordOf('three'))).crawlId).toBe('two');
  });

  test('lists crawls newest first, page by page, and the running ones apart', async () => {
    const registry = await newRegistry();
    const records = range(4, (day) => recordOf(`c${day}`, { hosts: [`h${day}`], startedAt: `2027-01-0${day + 1}` }));
    for (const record of records) await registry.open(record);
    await registry.close(records[1], { state: 'done' });

    const first = await registry.list(2);
    const second = await registry.list(2, first.records.at(-1));
    expect([first, second].map(({ records, more }) => [...records.map(({ id }) => id), more])).toEqual([
      ['c3', 'c2', true],
      ['c1', 'c0', false],
    ]);
    const running = [];
    for await (const { id } of registry.running()) running.push(id);
    expect(running).toEqual(['c3', 'c2', 'c0']);
  });
});
