import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCheck } from '../../shared/read/list/parse-check.ts';
import { Redactor } from '../../shared/url/redactor.ts';

const withHeaders = (headers) => new Redactor({ params: [], headers }, () => false);
const plainly = (text) => text.replace(/__redacted[\w-]+?__/g, '#');

test.for([
  [{ authorization: 'Bearer t0k3n.a1b' }, 'Bearer t0k3n.a1b, t0k3n.a1b', 'Bearer #, #'],
  [{ authorization: `Basic ${btoa('me:swordfish')}` }, `${btoa('me:swordfish')} swordfish`, '# #'],
  [{ authorization: `Basic ${btoa('ann:abc')}` }, 'abc http://ann:abc@site.test/', 'abc http://#@site.test/'],
  [{ cookie: 'lang=en; consent=true; sid=x1' }, 'en true ?lang=en x1 ?sid=x1', 'en true ?lang=en x1 ?sid=#'],
  [{ cookie: 's={"cart":"checkout","t":"9f8e7d6c5b4a32109"}' }, 'checkout 9f8e7d6c5b4a32109', 'checkout #'],
  [{ 'x-env': 'staging' }, 'restaging https://my.staging.test/staging/', 'restaging https://my.staging.test/#/'],
  [{ 'x-key': 'a1b2c3d4' }, '?u=https%3A%2F%2Fa1b2c3d4.test%2Fa1b2c3d4', '?u=https%3A%2F%2Fa1b2c3d4.test%2F#'],
  [{ 'x-key': 'a1b2c3d4e5f6g7h8i9' }, 'cut short: a1b2c3d4e5f6g7', 'cut short: #'],
  [{ 'x-key': 'pässwörd' }, 'p%C3%A4ssw%C3%B6rd p&auml;ssw\\u00f6rd', '# #'],
  [{ accept: 'text/html', origin: 'https://site.test' }, 'text/html https://site.test', 'text/html https://site.test'],
])('%j in %s', ([headers, text, written]) => expect(plainly(withHeaders(headers).hide(text))).toBe(written));

test('a URL gets back its own spelling of a secret, whichever that is', () => {
  const hex = (character) => character.charCodeAt(0).toString(16);
  const ways = [(one) => one, (one) => `%${hex(one)}`, (one) => `%25${hex(one).toUpperCase()}`];
  const characters = fc.array(fc.tuple(fc.constantFrom(...'aZ09+/=&~"'), fc.constantFrom(...ways)), { minLength: 8 });
  fc.assert(
    fc.property(characters, (pairs) => {
      const redactor = withHeaders({ 'x-key': `k${pairs.map(([one]) => one).join('')}` });
      const url = `https://site.test/?a=k${pairs.map(([one, spell]) => spell(one)).join('')}&b`;
      const written = redactor.hideUrl(url);
      expect([plainly(written), redactor.reveal(written)]).toEqual(['https://site.test/?a=#&b', url]);
    }),
    { seed: 1 },
  );
});

test('a URL keeps its name when its secret is renewed, and the name that the last release gave it', () => {
  const nameWith = (key) => withHeaders({ 'x-api-key': key }).hideUrl(`https://a.test/?k=${encodeURIComponent(key)}`);
  expect(['tok9f8e7d6c5b4a3210', 'q7Zk+9aB/x2Lm4='].map(nameWith)).toEqual(
    Array(2).fill('https://a.test/?k=__redacted_1pl4n5b__'),
  );
});

test('a list may have a token in each of many rows', () => {
  const rows = Array.from({ length: 20_000 }, (_, row) => `https://a.test/${row}?token=eyJhbGciOi${row}`);
  const { list, secrets } = parseCheck({ rows }, {});
  const redactor = new Redactor(secrets);
  expect(list.rows.at(-1).url).toBe('https://a.test/19999?token=__redacted20000__');
  expect(list.rows.map(({ url }) => redactor.reveal(url))).toEqual(rows);
});
