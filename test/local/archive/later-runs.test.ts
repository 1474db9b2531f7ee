import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, findStoredPage, localFolder, resume } from '../../../shared/index.ts';
import { archivedBody, recordsIn } from '../../support/archive.ts';
import { census } from '../../support/census.ts';
import { readFolder, scratchFolder } from '../../support/command.ts';
import { anchors, answer, serve, typed } from '../../support/site.ts';
import { archive, gets, images, png, times } from './files.ts';

test("the next crawl's archive is whole without its baseline", async () => {
  const tagged =
    (page) =>
    ({ headers }) => {
      const etag = `"${hash('md5', page.body)}"`;
      return headers['if-none-match'] === etag
        ? answer(304, { etag })
        : { ...page, headers: { ...page.headers, etag } };
    };
  const html = (body) => tagged(typed('text/html', body));
  const site = await serve({
    '/': anchors('/a', '/b'),
    '/a': html(images('/a.png')),
    '/b': html(images('/a.png')),
    '/a.png': tagged(png('picture')),
  });
  const first = await census(site, { archive });
  const next = await census(site, { archive }, { baseline: first.folder });
  rmSync(first.folder, { recursive: true });
  expect([next.report.unchanged, next.report.archive.files]).toEqual([1, 4]);
  expect(String(await archivedBody(next, `${site.origin}/a.png`))).toBe('picture');
  for (const path of ['/a', '/b'])
    expect(String((await findStoredPage(localFolder(next.folder), site.origin + path)).body)).toBe(images('/a.png'));
  expect(recordsIn(next.warc()).filter(({ Type }) => Type === 'request')).toHaveLength(4);
});

test('a crawl that is cancelled among its files is resumed to a whole archive', async () => {
  const cancelling = new AbortController();
  const site = await serve({
    '/': `${images('/1.png')} ${anchors('/2.png')}`,
    '/1.png': png('same-bytes'),
    '/2.png': ({ method }) => (method === 'GET' && !cancelling.signal.aborted ? cancelling.abort() : png('same-bytes')),
  });
  const out = join(scratchFolder(), 'out');
  const { report } = await crawl({ urls: [site.origin], archive }, { out, signal: cancelling.signal });
  expect([report.stoppedBy, report.archive.missing]).toEqual(['cancelled', { cancelled: 1 }]);
  await resume(out);
  const kept = readFolder(out);
  expect([kept.report.gaps, gets(site, '/1.png').length, times(kept.warc(), 'same-bytes')]).toEqual([[], 1, 1]);
  expect(String(await archivedBody(kept, `${site.origin}/2.png`))).toBe('same-bytes');
});
