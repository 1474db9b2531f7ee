import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../shared/url/redactor.ts';
import { findSecretParams, redactor } from '../../shared/url/secret-params.ts';

const at = (query) => `https://site.test/?${query}`;
const redactStartUrls = (urls) => urls.map(redactor(findSecretParams(urls)));

test.for(
  'access_token api_key apiKey APIKEY token password pwd client_secret sig X-Amz-Signature auth%5Btoken%5D key'.split(
    ' ',
  ),
)('%s is a secret', (name) =>
  expect(redactStartUrls([at(`a=1&${name}=s3cr3t&b=2`)])).toEqual([at(`a=1&${name}=__redacted1__&b=2`)]),
);

test.for('page_token=s3cr3t sort_key=s3cr3t key=about author=ann compass=n token= token=__redacted1__'.split(' '))(
  '%s is none',
  (query) => expect(findSecretParams([at(query)])).toEqual([]),
);

test('a secret is found however the site escapes it', () => {
  const { hide: redact } = new Redactor({ params: findSecretParams([at('token=ab%2Bc%2Fd%26e')]) });
  const spellings = ['ab+c/d&e', 'ab%2bc%2fd%26e', 'ab%252Bc%252Fd%2526e', 'ab&#43;c\\/d&amp;e', 'ab c/d\\u0026e'];
  expect(spellings.map(redact)).toEqual(Array(5).fill('__redacted1__'));
});

test('a short secret is one only after its name', () => {
  const redact = redactor(findSecretParams([at('token=abc')]));
  expect(redact('abc ?token=abc&token=abcd token%3Dabc')).toBe(
    'abc ?token=__redacted1__&token=abcd token%3D__redacted1__',
  );
});

test('any start URL is sent as it was typed', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.string({ unit: 'grapheme', minLength: 1 }), (one, other) => {
      const { href } = new URL(at(`token=${one.replaceAll('#', '')}&api_key=${encodeURIComponent(other)}`));
      const [redacted] = redactStartUrls([href]);
      expect([
        findSecretParams([redacted]),
        new Redactor({ params: findSecretParams([href]) }).reveal(redacted),
      ]).toEqual([[], href]);
    }),
  );
});
