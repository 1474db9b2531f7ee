import { expect, test } from 'vitest';
import { duration, faultName, size } from '../../shared/report/wording.ts';

test('a size that rounds up takes the next unit', () => {
  expect([0, 999, 1000, 9949, 9950, 999_499, 999_500, 2.5e12].map(size)).toEqual([
    '0 B',
    '999 B',
    '1.0 kB',
    '9.9 kB',
    '10 kB',
    '999 kB',
    '1.0 MB',
    '2.5 TB',
  ]);
});

test('so does a duration', () => {
  expect([0.42, 59.4, 59.6, 3590].map(duration)).toEqual(['0.4 s', '59 s', '1 min', '1 h 0 min']);
});

test.each([
  [404, 'http-error', '404 Not found'],
  [418, 'http-error', '418 Error'],
  [301, 'redirect-loop', 'Redirect loop'],
  [null, 'tls-not-offered', 'TLS not offered'],
])('status %s with reason %s is "%s"', (status, reason, name) => {
  expect(faultName({ status, reason })).toBe(name);
});
