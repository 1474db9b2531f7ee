import { expect, test } from 'vitest';
import { DiskStore } from '../../../shared/local/disk-store.ts';
import { Outputs } from '../../../shared/report/writers/outputs.ts';
import { scratchFolder } from '../../support/command.ts';
import { range } from '../../support/site.ts';

test('a long file is written in pieces and joined whole', async () => {
  const backend = { store: new DiskStore(scratchFolder()), workPrefix: 'work/', reportPrefix: '' };
  const outputs = new Outputs();
  const slices = range(14, (index) => `${index}网\n`.repeat(300_000));
  for (const slice of slices) {
    outputs.add(({ file }) => (file === 'deadlink.txt' ? slice : ''));
    await outputs.spill(backend);
  }
  await outputs.finish(backend, 'deadlink.txt');
  expect(await backend.store.list('work/')).toHaveLength(4);
  expect(String(await backend.store.read('deadlink.txt')) === slices.join('')).toBe(true);
});
