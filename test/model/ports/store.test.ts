import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import { describe, expect, test } from 'vitest';
import { DiskStore } from '../../../shared/local/disk-store.ts';
import { endpoint, newStore } from '../../aws/resources.ts';
import { scratchFolder } from '../../support/command.ts';
import { range } from '../../support/site.ts';

const bytes = (text) => Buffer.from(text);

function storeSuite(open) {
  test('gives back what was written last, and null for a missing key', async () => {
    const store = await open();
    expect(await store.read('a/b')).toBeNull();
    await store.write('a/b', bytes('one'));
    await store.write('a/b', new Uint8Array([9, 0, 255, 9]).subarray(1, 3));
    expect(await store.read('a/b')).toEqual(Buffer.from([0, 255]));
  });

  test('tells an empty object from a missing one', async () => {
    const store = await open();
    await store.write('empty', bytes(''));
    expect(await store.read('empty')).toEqual(bytes(''));
    expect(await store.read('empty', { start: 0, end: 10 })).toEqual(bytes(''));
    expect(await store.read('missing', { start: 0, end: 10 })).toBeNull();
  });

  test.each([
    [2, 5, '234'],
    [8, 100, '89'],
    [10, 20, ''],
    [50, 60, ''],
  ])('reads bytes %i to %i as "%s"', async (start, end, expected) => {
    const store = await open();
    await store.write('digits', bytes('0123456789'));
    expect(String(await store.read('digits', { start, end }))).toBe(expected);
  });

  test('lets exactly one of many racing writers create a key', async () => {
    const store = await open();
    const won = await Promise.all(range(12, (writer) => store.create('commit', bytes(String(writer)))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await store.create('commit', bytes('late'))).toBe(false);
    expect(String(await store.read('commit'))).toBe(String(won.indexOf(true)));
  });

  test('joins pieces end to end, and leaves them', async () => {
    const store = await open();
    const pieces = { 'p/0': randomBytes(5 * 2 ** 20), 'p/1 +%': randomBytes(5 * 2 ** 20 + 1), 'p/2': bytes('end') };
    for (const [key, body] of Object.entries(pieces)) await store.write(key, body);
    await store.join('whole', Object.keys(pieces));
    expect((await store.read('whole')).equals(Buffer.concat(Object.values(pieces)))).toBe(true);
    expect(await store.list('p/')).toHaveLength(3);
  });

  test('joins a single piece, an empty one, and an empty last one', async () => {
    const store = await open();
    const large = randomBytes(5 * 2 ** 20);
    await Promise.all([
      store.write('small', bytes('abc')),
      store.write('empty', bytes('')),
      store.write('large', large),
    ]);
    await Promise.all([store.join('a', ['small']), store.join('b', ['empty']), store.join('c', ['large', 'empty'])]);
    expect([String(await store.read('a')), String(await store.read('b'))]).toEqual(['abc', '']);
    expect((await store.read('c')).equals(large)).toBe(true);
    await expect(store.join('d', ['missing'])).rejects.toThrow();
  });

  test('lists and removes more keys than one call holds', async () => {
    const store = await open();
    const keys = range(1005, (index) => `many/${index % 2 ? 'deep/' : ''}${index}`);
    await pMap([...keys, 'many-more/x'], (key) => store.write(key, bytes('.')), { concurrency: 16 });
    expect(await store.list('many/')).toEqual(keys.toSorted());
    await store.remove([...keys.slice(1), 'never/there']);
    await store.remove([]);
    expect([await store.list('many/'), await store.list('nothing/')]).toEqual([['many/0'], []]);
  });
}

describe('DiskStore', () => storeSuite(() => new DiskStore(scratchFolder())));
describe.skipIf(!endpoint)('S3Store', () => storeSuite(newStore));
