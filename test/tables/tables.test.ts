import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newRanking, offer, ranked } from '../../shared/report/ranking.ts';
import { MinHeap } from '../../shared/tables/min-heap.ts';

test('a heap and a ranking agree with a sort', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50), { maxLength: 300, size: 'max' }), (numbers) => {
      const [heap, ranking] = [new MinHeap(), newRanking(7)];
      for (const [index, number] of numbers.entries()) {
        heap.push(number);
        offer(ranking, number, () => index);
      }
      const drained = numbers.map(() => [heap.peek(), heap.drop()][0]);
      expect([drained, heap.peek()]).toEqual([numbers.toSorted((a, b) => a - b), null]);
      expect(ranked(ranking)).toEqual([...numbers.keys()].sort((a, b) => numbers[b] - numbers[a]).slice(0, 7));
    }),
    { seed: 3 },
  );
});
