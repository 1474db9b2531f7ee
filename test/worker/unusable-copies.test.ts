import { hash } from 'node:crypto';
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crawl } from '../../shared/index.ts';
import { usableRecords } from '../../shared/storage/cdxj.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { again, INDEX, recordsOf, siteWith, WARC } from '../support/next-crawl.ts';
import { anchors, serve, typed } from '../support/site.ts';
import { tagged } from '../support/validating.ts';

describe('a stored page is not used', () => {
  const edit = (name, change) => (folder) =>
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name))));
  const inIndex = (from, to) => edit(INDEX, (text) => String(text).replaceAll(from, to));
  /** Zips the last record anew, so that only the digest can tell. */
  function forge(folder) {
    const { offset, length } = [...usableRecords(readFileSync(join(folder, INDEX)))].at(-1);
    const archive = readFileSync(join(folder, WARC));
    const forged = gzipSync(String(gunzipSync(archive.subarray(offset))).replace('\r\n\r\nold', '\r\n\r\nnew'));
    writeFileSync(join(folder, WARC), Buffer.concat([archive.subarray(0, offset), forged]));
    inIndex(`"length":${length},"offset":${offset}`, `"length":${forged.length},"offset":${offset}`)(folder);
  }

  test.each([
    ['the pages are gone', (folder) => rmSync(join(folder, 'pages'), { recursive: true })],
    ['only the index is left', (folder) => rmSync(join(folder, WARC))],
    [
      'the archive is cut short',
      (folder) => truncateSync(join(folder, WARC), readFileSync(join(folder, WARC)).length - 9),
    ],
    ['a byte has flipped', edit(WARC, (bytes) => bytes.map((byte, at) => (at === bytes.length - 12 ? ~byte : byte)))],
    ['its body does not match its digest', forge],
    ['the index is damaged', inIndex('"offset":', '"offset"')],
    [
      'the index names another record',
      edit(INDEX, (text) => String(text).split('\n')[0].replace('/",', '/a",').concat('\n')),
    ],
    ['the index names a file elsewhere', inIndex('"00000', '"../pages/00000')],
  ])('if %s', async (_, damage) => {
    const site = await serve({ '/': tagged(anchors('/a')), '/a': tagged('old') });
    const first = await census(site);
    damage(first.folder);
    const next = await again(site, first);
    expect([next.asked.at(-1), next.report.unchanged, recordsOf(next).length]).toEqual(['GET', 0, 2]);
  });

  test.each([
    [{ userAgent: 'other' }, {}],
    [{}, { headers: { 'Accept-Language': 'de' } }],
    [{ headers: { cookie: 'role=admin' } }, {}],
    [{ headers: { 'x-key': 'one' } }, { headers: { 'x-key': 'two' } }],
    [{ headers: { 'x-key': 'one' } }, { headers: { 'x-key': 'one' } }],
    [{ store: false }, {}],
    [{ focus: ['go'] }, {}],
  ])('if it was crawled with %j, and now with %j', async (before, now) => {
    const site = await siteWith(tagged('old'));
    expect((await again(site, await census(site, before), now)).asked).toEqual(['GET']);
  });

  test('once the start page sets another cookie', async () => {
    const site = await siteWith(tagged('old'));
    const setCookie = (value) =>
      (site.pages['/'] = typed('text/html', anchors('/a'), { 'set-cookie': `lang=${value}` }));
    setCookie('en');
    const first = await census(site);
    expect((await again(site, first)).asked).toEqual(['conditional']);
    setCookie('de');
    expect((await again(site, first)).asked).toEqual(['GET']);
  });

  test("if the user's own headers hold a condition, whose 304 stays a bad reply", async () => {
    const site = await siteWith(tagged('old'));
    const settings = { headers: { 'If-None-Match': `"${hash('sha1', 'new')}"` } };
    const first = await census(site, settings);
    site.pages['/a'] = tagged('new');
    expect((await again(site, first, settings)).row('/a')).toMatchObject({ outcome: 'unsure', reason: 'bad-reply' });
  });

  test('if it came from a folder at that address', async () => {
    const site = await siteWith(tagged('new'));
    const [folder, out] = [scratchFolder(), join(scratchFolder(), 'out')];
    for (const [name, text] of [
      ['index.html', anchors('/a')],
      ['a.html', 'old'],
    ])
      writeFileSync(join(folder, name), text);
    await crawl({ urls: [folder], baseUrl: site.origin }, { out });
    expect((await again(site, { folder: out })).asked).toEqual(['GET']);
  });

  test('if an earlier release stored it, which noted nothing of its tag', async () => {
    const site = await siteWith(tagged('old'));
    const first = await census(site);
    const [home, page] = recordsOf(first).map(({ gzipped }) => gzipped);
    const unmarked = gzipSync(String(gunzipSync(page)).replace(/Sitecensus-.*\r\n/, ''));
    writeFileSync(join(first.folder, WARC), Buffer.concat([home, unmarked]));
    inIndex(
      `"length":${page.length},"offset":${home.length}`,
      `"length":${unmarked.length},"offset":${home.length}`,
    )(first.folder);
    expect((await again(site, first)).asked).toEqual(['GET']);
  });
});
