import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { usableRecords } from '../../shared/storage/cdxj.ts';
import { parseWarcRecord } from '../../shared/storage/warc-record.ts';
import { census } from './census.ts';
import { anchors, serve } from './site.ts';
import { askedFor } from './validating.ts';

export const MAY = 'Fri, 01 May 2020 10:00:00 GMT';
export const JUNE = 'Mon, 01 Jun 2020 10:00:00 GMT';
export const WORDS = { words: ['old', 'new'] };
export const WARC = 'pages/00000.warc.gz';
export const INDEX = 'pages/index-00000.cdxj';

export const siteWith = (page) => serve({ '/': anchors('/a'), '/a': page });
export const factsOf = ({ urls, problems, report: { counts, words, documentWords, bytes, distinct, statuses } }) => ({
  // A page that could not be read keeps its baseline's fingerprint.
  urls: urls.map(({ milliseconds, deadSince, blindSpot, editedAt, fingerprint, ...row }) =>
    row.reason === null ? { ...row, fingerprint } : row,
  ),
  problems: problems.map(({ deadSince, new: _, ...row }) => row),
  totals: { counts, words, documentWords, bytes, distinct, statuses },
});

/** Crawls with a baseline, and expects the report of a crawl without one. `asked` is how `/a` was asked for. */
export async function again(site, baseline, settings = {}, options = {}) {
  const fresh = await census(site, { ...WORDS, ...settings }, options);
  site.log.length = 0;
  const next = await census(site, { ...WORDS, ...settings }, { baseline: baseline.folder, ...options });
  expect(factsOf(next)).toEqual(factsOf(fresh));
  return { ...next, asked: askedFor(site, '/a') };
}

/** The records that the index names, which must fill the archive. */
export function recordsOf({ folder, text }) {
  const read = (name) => readFileSync(join(folder, 'pages', name));
  const files = readdirSync(join(folder, 'pages')).filter((name) => name.endsWith('.warc.gz'));
  const index = [...usableRecords(Buffer.from(text(INDEX)))];
  expect(index.reduce((sum, { length }) => sum + length, 0)).toBe(Buffer.concat(files.map(read)).length);
  return index.map(({ url, filename, offset, length, digest }) => {
    const gzipped = read(filename).subarray(offset, offset + length);
    const record = parseWarcRecord(gunzipSync(gzipped));
    expect([record.url, record.status, digest]).toEqual([url, 200, `sha256:${hash('sha256', record.body)}`]);
    expect(text(INDEX)).toContain(` ${record.time.replace(/\D/g, '').slice(0, 14)} {"url":"${url}"`);
    return { ...record, gzipped };
  });
}
