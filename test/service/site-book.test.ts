import { expect, test } from 'vitest';
import { DiskStore } from '../../shared/local/disk-store.ts';
import { SiteBook } from '../../shared/service/sites/site-book.ts';
import { scratchFolder } from '../support/command.ts';
import { range } from '../support/site.ts';

const accepting = (url) => async (site) => ({
  ...site,
  accept: [...site.accept.filter((one) => one.url !== url), { url }],
});

test('a change holds even if the revision that it began from was cleared away meanwhile', async () => {
  const store = new DiskStore(scratchFolder());
  const book = new SiteBook(store);
  const others = range(12, (index) => `/${index}`);
  let hasWaited = false;
  await book.update('a.example', async (site) => {
    for (const url of hasWaited ? [] : others) await book.update('a.example', accepting(url));
    hasWaited = true;
    return accepting('/slow')(site);
  });
  expect((await book.find('a.example')).accept.map(({ url }) => url)).toEqual([...others, '/slow']);
  expect([await book.names(), (await store.list('sites/')).length]).toEqual([['a.example'], 8]);
});

test('a damaged record is named, and not taken for none', async () => {
  const store = new DiskStore(scratchFolder());
  await store.write('sites/a.example/0000000001.json', Buffer.from('{"name":'));
  await expect(new SiteBook(store).find('a.example')).rejects.toThrow('sites/a.example/0000000001.json is damaged');
});
