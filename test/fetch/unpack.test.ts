import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { unpack, unpackStart } from '../../shared/fetch/unpack.ts';
import { range } from '../support/site.ts';

const TEXT = range(300, (n) => `<p>${n * n}`).join('');
const headOf = (coding) => ({ headers: { 'content-encoding': coding } });
const read = (coding, ...parts) =>
  String(unpack(headOf(coding), Buffer.concat(parts.map((part) => Buffer.from(part)))));
const gzipped = gzipSync(TEXT);
const withFields = Buffer.concat([gzipped.subarray(0, 10), Buffer.from('\x02\0abname\0note\0'), gzipped.subarray(10)]);
withFields[3] = 4 | 8 | 16;

describe.each([
  ['gzip', gzipped],
  ['gzip', withFields],
  ['deflate', deflateSync(TEXT)],
  ['deflate', deflateRawSync(TEXT)],
  ['br', brotliCompressSync(TEXT)],
])('%s, form %#', (coding, packed) => {
  test.each(['\n', '\r\n', '\0\0x', '\x1f', '<!-- cached in 0.1 s -->'])('is read in spite of a stray %j', (stray) => {
    expect(read(coding, packed, stray)).toBe(TEXT);
    expect(String(unpackStart(headOf(coding), Buffer.concat([packed, Buffer.from(stray)])))).toBe(TEXT);
  });

  test('is damaged wherever it is cut', () => {
    const results = range(packed.length - 1, (n) => read(coding, packed.subarray(0, n + 1)));
    expect(new Set(results)).toEqual(new Set(['damaged-body']));
  });
});

test('every gzip member is read and checked', () => {
  const wrongSum = Buffer.from(gzipped);
  wrongSum[wrongSum.length - 6] ^= 1;
  expect(read('gzip', gzipped, gzipped, 'stray')).toBe(TEXT + TEXT);
  expect(read('gzip', gzipped, gzipped.subarray(0, 40))).toBe('damaged-body');
  expect(read('gzip', wrongSum, 'stray')).toBe('damaged-body');
  expect(read('gzip', gzipped.subarray(0, -8), 'stray bytes')).toBe('damaged-body');
});
