import { describe, expect, test } from 'vitest';
import { DynamoLedger } from '../../../shared/aws/dynamo-ledger.ts';
import { systemClock } from '../../../shared/model/clock.ts';
import { renewingLedger } from '../../../shared/service/steps/renewing-ledger.ts';
import { endpoint, newTable } from '../../aws/resources.ts';
import { MemoryLedger } from '../../support/memory-ledger.ts';
import { range } from '../../support/site.ts';

const visit = { url: 'https://a.example/', number: 0, outcome: 'ok', status: 200 };
const later = () => Date.now() + 3_600_000;

function ledgerSuite(open) {
  test('records a visit again for its owner, and for nobody else', async () => {
    const ledger = await open();
    expect(await ledger.readVisit(visit.url)).toBeNull();
    expect(await ledger.recordVisit(visit)).toBe(true);
    const again = { ...visit, outcome: 'unsure', status: null };
    expect(await ledger.recordVisit(again)).toBe(true);
    expect(await ledger.recordVisit({ ...visit, number: 1 })).toBe(false);
    expect(await ledger.readVisit(visit.url)).toEqual(again);
  });

  test('gives a URL to exactly one of many racing numbers', async () => {
    const ledger = await open();
    const won = await Promise.all(range(12, (number) => ledger.recordVisit({ ...visit, number })));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await ledger.readVisit(visit.url)).number).toBe(won.indexOf(true));
  });

  test('keeps long URLs apart that differ only at their end', async () => {
    const ledger = await open();
    const [first, second] = ['a', 'A'].map((end) => visit.url + 'x'.repeat(7000) + end);
    await ledger.recordVisit({ ...visit, url: first });
    expect([(await ledger.readVisit(first)).url, await ledger.readVisit(second)]).toEqual([first, null]);
  });

  test('leases a name to one owner until that one lets go', async () => {
    const ledger = await open();
    expect(await ledger.lease('lane', 'ann', later())).toBe(true);
    expect(await ledger.lease('lane', 'ann', later())).toBe(true);
    expect(await ledger.lease('other', 'bob', later())).toBe(true);
    await ledger.release('lane', 'bob');
    expect(await ledger.lease('lane', 'bob', later())).toBe(false);
    await ledger.release('lane', 'ann');
    await ledger.release('unknown', 'ann');
    expect(await ledger.lease('lane', 'bob', later())).toBe(true);
  });

  test('gives a lease that has run out to the next owner', async () => {
    const ledger = await open();
    await ledger.lease('lane', 'ann', Date.now() - 1);
    expect(await ledger.lease('lane', 'bob', later())).toBe(true);
    expect(await ledger.lease('lane', 'ann', later())).toBe(false);
  });

  test('keeps the last note of each name', async () => {
    const ledger = await open();
    expect(await ledger.readNote('body')).toBeNull();
    for (const text of ['first', 'second']) await ledger.writeNote('body', text);
    expect([await ledger.readNote('body'), await ledger.readNote('other')]).toEqual(['second', null]);
  });

  test('counts up and down without losing a change', async () => {
    const ledger = await open();
    const totals = await Promise.all(range(10, () => ledger.count('crashes', 1)));
    expect(totals.sort((a, b) => a - b)).toEqual(range(10, (index) => index + 1));
    expect([await ledger.count('crashes', -3), await ledger.count('other', 0)]).toEqual([7, 0]);
  });
}

describe('MemoryLedger', () => ledgerSuite(() => new MemoryLedger()));
describe('renewingLedger', () => ledgerSuite(() => renewingLedger(new MemoryLedger(), systemClock, 300)));

describe.skipIf(!endpoint)('DynamoLedger', () => {
  ledgerSuite(async () => new DynamoLedger(await newTable(), 'c'));

  test('keeps crawls apart', async () => {
    const table = await newTable();
    await new DynamoLedger(table, 'one').recordVisit(visit);
    expect(await new DynamoLedger(table, 'two').recordVisit({ ...visit, number: 5 })).toBe(true);
  });
});
