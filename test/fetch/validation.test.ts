import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { basisOf, conditionFor, headAfter304 } from '../../shared/fetch/validation.ts';

const NOW = 'Fri, 01 May 2020 10:00:00 GMT';
const EARLIER = 'Fri, 01 May 2020 09:59:59 GMT';
const BODY = Buffer.from('A page of forty-seven bytes, neither more nor 1');
const PACKED = gzipSync(BODY);
const hex = (date, perSecond = 1, fraction = 0) => ((Date.parse(date) / 1000) * perSecond + fraction).toString(16);
const head = (headers, status = 200) => ({ status, statusText: '', headers: { date: NOW, ...headers } });
const dated = (etag, date = EARLIER) => ({ etag, 'last-modified': date });
const MD5 = { etag: `"${hash('md5', BODY)}"` };

test.each([
  ['no validator', {}, null],
  ['a date alone', { 'last-modified': EARLIER }, null],
  ['a tag that shows nothing of the page', dated('"v17-2c9e41d0b7"'), null],
  ['a tag of the size alone', dated('W/"2f"'), null],
  ["S3's MD5", MD5, 'digest'],
  ['the MD5 of the packed file', { etag: `"${hash('md5', PACKED)}"` }, 'digest'],
  ["Express's SHA-1", { etag: `W/"2f-${hash('sha1', BODY, 'base64').slice(0, 27)}"` }, 'digest'],
  ["Rack's SHA-256, cut short", { etag: `W/"${hash('sha256', BODY).slice(0, 32)}"` }, 'digest'],
  ['a digest beside a pinned date', dated(MD5.etag, 'Tue, 01 Jan 1980 00:00:01 GMT'), 'digest'],
  ["another page's digest", { etag: `"${hash('md5', 'other')}"` }, null],
  ["nginx's tag", dated(`"${hex(EARLIER)}-2f"`), 'file'],
  ["nginx's tag of a page that it compressed", dated(`W/"${hex(EARLIER)}-2f"`), 'file'],
  ["Apache's tag", dated(`"2f-${hex(EARLIER, 1e6, 7)}-gzip"`), 'file'],
  ["Tomcat's tag", dated(`W/"47-${Date.parse(EARLIER)}"`), 'file'],
  ["a file's tag with another size, as of a template", dated(`"${hex(EARLIER)}-30"`), null],
  ["a file's tag without its date", { etag: `"${hex(EARLIER)}-2f"` }, null],
  ["a file's tag in the reply's second", dated(`"${hex(NOW)}-2f"`, NOW), null],
  ["a file's tag and no clock", { ...dated(`"${hex(EARLIER)}-2f"`), date: undefined }, null],
  ['Vary by a header', { ...MD5, vary: 'Cookie, User-Agent' }, 'digest'],
  ['Vary by anything', { ...MD5, vary: ['Cookie', '*'] }, null],
  ['no-store', { ...MD5, 'cache-control': 'private, No-Store' }, null],
])('what a 304 rests on, for a reply with %s', (_, headers, basis) => {
  expect(basisOf(head(headers), BODY, PACKED)).toBe(basis);
});

test('only a 200 is asked for conditionally', () => {
  expect(basisOf(head(MD5, 203), BODY, BODY)).toBeNull();
});

test.each([
  ['W/"a"', 'W/"a"'],
  ['"a-gzip"', '"a-gzip", "a"'],
  ['"a-br"', '"a-br", "a"'],
])('the tag %s is asked for as %s, and without a date', (etag, asked) => {
  expect(conditionFor(head(dated(etag)))).toEqual({ 'if-none-match': asked });
});

test("Apache's 304 names the tag without its coding, and the stored one stays", () => {
  const stored = { etag: '"a-gzip"', 'content-encoding': 'gzip', date: EARLIER };
  expect(headAfter304(head(stored), head({ etag: '"a"' }, 304))).toEqual(head({ ...stored, date: NOW }));
});
