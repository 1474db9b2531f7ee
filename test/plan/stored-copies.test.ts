import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { COPY_BYTES, StoredCopies } from '../../shared/plan/stored-copies.ts';
import { INDEX_LINES, indexName } from '../../shared/storage/cdxj.ts';
import { memoryCloud } from '../simulation/cloud.ts';
import { range } from '../support/site.ts';

const filename = `${randomUUID()}.warc.gz`;
const LARGEST = 2 ** 31 - 1;
const line = (n) =>
  `key 1 ${JSON.stringify({ url: `http://a/${n}`, filename, offset: LARGEST - n, length: LARGEST })}\n`;

test('a cold Plan knows the places of a large baseline without reading its index again', async () => {
  const { store } = memoryCloud();
  await store.write(`old/${indexName(0)}`, range(INDEX_LINES, line).join(''));
  await store.write(`old/${indexName(1)}`, line(INDEX_LINES));
  const backend = { store, workPrefix: 'work/', reportAt: (name) => ({ store, prefix: `${name}/` }) };
  const spec = { pagesFrom: 'old', settings: { maxUrls: 1_000_000 } };
  await StoredCopies.load(backend, spec);
  await store.remove(await store.list('old/'));

  const tasks = [0, INDEX_LINES, INDEX_LINES + 1].map((n) => ({ url: `http://a/${n}` }));
  (await StoredCopies.load(backend, spec)).addTo({ tasks }, spec);
  const places = tasks.map(({ copy }) => copy?.place);
  expect(places).toEqual([[filename, LARGEST, LARGEST], [filename, LARGEST - INDEX_LINES, LARGEST], undefined]);
  expect(JSON.stringify({ copy: { place: places[0], use: 'digest-tag' } }).length).toBeLessThan(COPY_BYTES);
});
