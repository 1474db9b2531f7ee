import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { crawl, resume } from '../../shared/index.ts';
import { DiskStore } from '../../shared/local/disk-store.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { checkFolder, folderOf } from '../support/folder.ts';
import { range } from '../support/site.ts';

const LENGTH = 300;
const pageOf = (n) => `# Page ${n}\n\n${n + 1 < LENGTH ? `[next](p${n + 1}.md)` : '[a](gone.md) [b]({{url}})'}`;
const CHAIN = {
  'README.md': '[first](p0.md)',
  ...Object.fromEntries(range(LENGTH, (n) => [`p${n}.md`, pageOf(n)])),
  'unlinked.md': '[a](lost.md) [b]({{other}})',
};

const storedUrls = ({ warc }) => warc().match(/^WARC-Target-URI: .*/gm);

function expectWholeChain(read) {
  expect(read.urls.filter(({ url }) => /\/p\d+\.md$/.test(url)).map(({ depth }) => depth)).toEqual(
    range(LENGTH, (n) => n + 1),
  );
  expect(read.row('/unlinked.md').depth).toBe(null);
  // Only an unlinked file may be a template.
  expect(read.having('dead')).toEqual(['/%7B%7Burl%7D%7D', '/gone.md', '/lost.md']);
}

test('a chain of files takes far fewer commits than it has links, and each file is stored once', async () => {
  const commits = vi.spyOn(DiskStore.prototype, 'create');
  onTestFinished(() => commits.mockRestore());
  const read = await checkFolder(CHAIN);
  expectWholeChain(read);
  expect(commits.mock.calls.length).toBeLessThan(LENGTH / 3);
  expect([storedUrls(read).length, new Set(storedUrls(read)).size]).toEqual([LENGTH + 2, LENGTH + 2]);
});

test.each([
  [{ maxDepth: 30 }, 31],
  [{ maxUrls: 30 }, 30],
  [{ exclude: ['/p2*'] }, LENGTH + 2 - 111],
  [{ exclude: ['/p29*'] }, LENGTH + 2 - 11],
])('with %j, no file is read that the crawl leaves out', async (settings, files) => {
  expect(storedUrls(await checkFolder(CHAIN, settings)).length).toBe(files);
});

test('a chain that spells its files otherwise stores each once', async () => {
  const pages = range(30, (n) => [`p${n}.html`, `<h1>Page ${n}</h1><a href="p${(n + 1) % 30}">next</a>`]);
  const read = await checkFolder({ 'index.html': '<a href="p0">first</a>', ...Object.fromEntries(pages) });
  expect(storedUrls(read).length).toBe(31);
});

test.each([16, 17, 18])('a chain that was cancelled after %i files is resumed whole', async (files) => {
  const [out, cancel] = [join(scratchFolder(), 'out'), new AbortController()];
  const onProgress = ({ done }) => done >= files && cancel.abort();
  const cut = await crawl({ urls: [folderOf(CHAIN)], external: false }, { out, signal: cancel.signal, onProgress });
  expect(cut.report.stoppedBy).toBe('cancelled');
  await resume(out);
  expectWholeChain(readFolder(out, 'http://site.localhost'));
});
