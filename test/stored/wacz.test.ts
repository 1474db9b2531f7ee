import { hash } from 'node:crypto';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { exportReport, localFolder } from '../../shared/index.ts';
import { systemClock } from '../../shared/model/clock.ts';
import { recordsIn } from '../support/archive.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, answer, range, serve, typed } from '../support/site.ts';

const linesOf = (bytes) => String(bytes).split('\n').slice(0, -1);
const recordOf = (line) => JSON.parse(line.slice(line.indexOf(' {')));

async function exported({ folder }) {
  const path = join(scratchFolder(), 'site.wacz');
  const { notes } = await exportReport(localFolder(folder), path);
  const filter = ({ compression }) => compression === 0;
  const members = Object.entries(unzipSync(readFileSync(path), { filter }));
  return { notes, files: Object.fromEntries(members.map(([name, bytes]) => [name, Buffer.from(bytes)])) };
}

function siteOf(files: number) {
  return serve({
    '/': `<title>Café</title>${anchors('/a', ...range(files, (number) => `/${number}.png`))}`,
    '/a': '<title>A</title>A page',
    '*': ({ url }) => (url.endsWith('.png') ? typed('image/png', url.slice(0, 2)) : answer(404)),
  });
}

test('a WACZ has its pages, a manifest of its members, and an index of each record', async () => {
  const site = await siteOf(12);
  const { files } = await exported(await census(site, { archive: true }));
  const manifest = JSON.parse(files['datapackage.json']);
  expect(manifest).toMatchObject({ wacz_version: '1.1.1', title: 'Café', mainPageUrl: `${site.origin}/` });
  expect(manifest.resources.map(({ path, hash, bytes }) => [path, hash, bytes])).toEqual(
    ['indexes/index.cdx', 'archive/00000.warc.gz', 'pages/pages.jsonl'].map((path) => [
      path,
      `sha256:${hash('sha256', files[path])}`,
      files[path].length,
    ]),
  );
  expect(JSON.parse(files['datapackage-digest.json']).hash).toBe(`sha256:${hash('sha256', files['datapackage.json'])}`);
  const [head, ...pages] = linesOf(files['pages/pages.jsonl']).map((line) => JSON.parse(line));
  expect([head.format, ...pages.map(({ title, ts }) => [title, Date.parse(ts) > 0])]).toEqual([
    'json-pages-1.0',
    ['Café', true],
    ['A', true],
  ]);

  const index = linesOf(files['indexes/index.cdx']).map(recordOf);
  expect(index).toHaveLength(14);
  for (const { url, mime, filename, offset, length } of index) {
    const [record] = recordsIn(
      gunzipSync(files[`archive/${filename}`].subarray(offset, offset + length)).toString('latin1'),
    );
    expect([record['Target-URI'], record.Type]).toEqual([url, mime === 'warc/revisit' ? 'revisit' : 'response']);
  }
});

test('a large index is sorted as one, and cut into blocks', async () => {
  const site = await siteOf(1100);
  site.pages['/a'] += anchors('/%7Eann.png');
  const { files } = await exported(await census(site, { archive: true }, { clock: systemClock }));
  const [meta, ...blocks] = linesOf(files['indexes/index.idx']);
  expect([recordOf(meta), blocks.length]).toEqual([{ format: 'cdxj-gzip-1.0', filename: 'index.cdx.gz' }, 2]);
  const lines = blocks.flatMap((block) => {
    const { offset, length } = recordOf(block);
    const own = linesOf(gunzipSync(files['indexes/index.cdx.gz'].subarray(offset, offset + length)));
    expect(own[0].split(' {')[0]).toBe(block.split(' {')[0]);
    return own;
  });
  expect([lines.length, lines]).toEqual([1104, lines.toSorted()]);
  // pywb unescapes a key, and ReplayWeb.page does not.
  expect([lines[1], lines.at(-1)].map((line) => /\)(\S+)/.exec(line)[1])).toEqual(['/%7eann.png', '/~ann.png']);
});

test('a report without an archive gives its pages and says so, and a damaged one gives no file', async () => {
  const plain = await census(await siteOf(1));
  const { notes, files } = await exported(plain);
  expect([notes[0], linesOf(files['indexes/index.cdx']).length]).toEqual([
    expect.stringContaining('without --archive'),
    2,
  ]);
  truncateSync(join(plain.folder, 'pages/00000.warc.gz'), 100);
  const path = join(scratchFolder(), 'site.wacz');
  await expect(exportReport(localFolder(plain.folder), path)).rejects.toThrow('pages/00000.warc.gz is damaged');
  expect(existsSync(path)).toBe(false);
});
