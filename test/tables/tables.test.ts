import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newRanking, offer, ranked } from '../../shared/report/ranking.ts';
import { FingerprintSet } from '../../shared/tables/fingerprint-set.ts';
import { MinHeap } from '../../shared/tables/min-heap.ts';

test('a heap and a ranking agree with a sort', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50), { maxLength: 300, size: 'max' }), (numbers) => {
      const [heap, ranking] = [new MinHeap(), newRanking(7)];
      for (const [index, number] of numbers.entries()) {
        heap.push(number);
        offer(ranking, number, () => index);
      }
      const drained = numbers.map(() => [heap.peek(), heap.pop()]);
      expect([drained, heap.peek()]).toEqual([numbers.toSorted((a, b) => a - b).map((key) => [key, key]), null]);
      expect(ranked(ranking).items).toEqual([...numbers.keys()].sort((a, b) => numbers[b] - numbers[a]).slice(0, 7));
    }),
    { seed: 3 },
  );
});

test('a FingerprintSet numbers texts as a Map does, alone or as lines', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'a/\0šé'), maxLength: 9 }), {
    minLength: 1,
    size: 'max',
    maxLength: 300,
  });
  fc.assert(
    fc.property(texts, texts, fc.boolean(), (added, asked, isAscii) => {
      const lines = isAscii ? asked.map((text) => text.replace(/[šé]/g, '')) : asked;
      const [set, distinct] = [new FingerprintSet(), [...new Set(added)]];
      expect(added.map((text) => set.add(text))).toEqual(added.map((text) => distinct.indexOf(text)));
      expect(set.findLines(lines.join('\n'))).toEqual(lines.map((text) => distinct.indexOf(text)));
    }),
    { seed: 4 },
  );
});

test('URLs that differ in a few digits keep their own numbers, however long the list', () => {
  const urls = Array.from({ length: 200_000 }, (_, id) => `https://a.example/${id % 997}/item-${id}?page=${id % 13}`);
  const set = new FingerprintSet();
  for (const url of urls) set.add(url);
  expect(set.findLines(urls.join('\n')).every((number, index) => number === index)).toBe(true);
});

test('a salt keeps equal and nearly equal texts apart', () => {
  const set = new FingerprintSet();
  for (let salt = 0; salt < 500; salt++) for (let id = 0; id < 500; id++) set.add(id ? String(id) : '', salt);
  expect(set.size).toBe(250_000);
});
