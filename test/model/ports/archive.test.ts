import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { S3Archive } from '../../../shared/aws/s3-archive.ts';
import { DiskArchive } from '../../../shared/local/disk-archive.ts';
import { DiskStore } from '../../../shared/local/disk-store.ts';
import { endpoint, newStore } from '../../aws/resources.ts';
import { scratchFolder } from '../../support/command.ts';

/** Appends `text`, and gives the place that the commit was told. */
async function append(archive, text, isCommitted = true) {
  let told = null;
  const commit = async (place) => {
    told = { ...place, end: place.offset + text.length };
    return isCommitted;
  };
  expect(await archive.append(Buffer.from(text), commit)).toBe(isCommitted);
  return told;
}

async function contents(store) {
  const texts = await Promise.all((await store.list('pages/')).map(async (key) => String(await store.read(key))));
  return [...texts.join('')].sort().join('');
}

function archiveSuite(open) {
  test('keeps records where it says, also when appends overlap', async () => {
    const { archive, store } = await open();
    const texts = ['aaa', 'bb', 'cccc'];
    const places = await Promise.all(texts.map((text) => append(archive, text)));
    for (const [index, { file, offset, end }] of places.entries()) {
      expect(file).toMatch(/^[\w-]+\.warc\.gz$/);
      expect(String(await store.read(`pages/${file}`, { start: offset, end }))).toBe(texts[index]);
    }
  });

  test('has saved the records by the time that it commits', async () => {
    const { archive, store } = await open();
    expect(await archive.append(Buffer.from('a'), async () => (await contents(store)) === 'a')).toBe(true);
  });

  test('takes records out again when another attempt won', async () => {
    const { archive, store } = await open();
    await append(archive, 'a');
    await append(archive, 'x', false);
    await append(archive, 'b');
    expect(await contents(store)).toBe('ab');
  });

  test('leaves the records of a commit that threw until it is trimmed, and spares the index', async () => {
    const { archive, store } = await open();
    const kept = await append(archive, 'a');
    await expect(archive.append(Buffer.from('x'), () => Promise.reject(new Error('killed')))).rejects.toThrow('killed');
    await store.write('pages/index-00000.cdxj', Buffer.from('i'));
    expect(await contents(store)).toBe('aix');
    await archive.trim(new Map([[kept.file, kept.end]]));
    expect(await contents(store)).toBe('ai');
  });
}

describe('DiskArchive', () =>
  archiveSuite(() => {
    const folder = scratchFolder();
    return { archive: new DiskArchive(join(folder, 'pages')), store: new DiskStore(folder) };
  }));

describe.skipIf(!endpoint)('S3Archive', () =>
  archiveSuite(async () => {
    const store = await newStore();
    return { archive: new S3Archive(store, 'pages/'), store };
  }),
);
