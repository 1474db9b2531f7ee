import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DiskStore } from '../../shared/local/disk-store.ts';
import { CrawlState } from '../../shared/plan/crawl-state.ts';
import { Outputs } from '../../shared/report/outputs.ts';
import { newRanking, offer, ranked } from '../../shared/report/ranking.ts';
import { Checkpoint } from '../../shared/storage/checkpoint.ts';
import { MinHeap } from '../../shared/tables/min-heap.ts';
import { scratchFolder } from '../support/command.ts';
import { range } from '../support/site.ts';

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

test('a large URL table comes back whole from a checkpoint, which leaves only its newest copy', async () => {
  const store = new DiskStore(scratchFolder());
  const urls = range(150_000, (index) => `https://example.test/section/${index % 97}/page-${index}.html`);
  const state = new CrawlState();
  for (const [index, url] of urls.entries()) state.urls.add(url, index % 9, index - 1);
  const checkpoint = new Checkpoint(store, 'state/');
  await checkpoint.save(state);
  const objects = (await store.list('state/')).length;
  await checkpoint.save(state);
  expect(await store.list('state/')).toHaveLength(objects);

  const restored = new CrawlState();
  await new Checkpoint(store, 'state/').restore(restored);
  const { urls: table } = restored;
  expect(
    urls.every(
      (url, index) => table.find(url) === index && table.url(index) === url && table.parent.get(index) === index - 1,
    ),
  ).toBe(true);
  expect([table.find('https://example.test/new'), table.add('https://example.test/new', 0, -1)]).toEqual([-1, 150_000]);
});

test('a long file is written in pieces and joined whole', async () => {
  const backend = { store: new DiskStore(scratchFolder()), workPrefix: 'work/', reportPrefix: '' };
  const outputs = new Outputs();
  const slices = range(14, (index) => `${index}网\n`.repeat(300_000));
  for (const slice of slices) {
    outputs.add('deadlink.txt', slice);
    await outputs.spill(backend);
  }
  await outputs.finish(backend, 'deadlink.txt');
  expect(await backend.store.list('work/')).toHaveLength(3);
  expect(String(await backend.store.read('deadlink.txt')) === slices.join('')).toBe(true);
});
