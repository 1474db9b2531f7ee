import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageFingerprint, writeFingerprint } from '../../shared/read/fingerprint.ts';

const FILLER = 'The library opens its doors to all who live in the county. '.repeat(4);
const of = (text, title = 'Library') => writeFingerprint(pageFingerprint({ links: [], title, text }));
const areAlike = (one, other) => [
  of(one) === of(other),
  of(`${FILLER + one} ${FILLER}`) === of(`${FILLER + other} ${FILLER}`),
];

test.each([
  ['Made at 10:01', 'Made at 9:47 pm'],
  ['2027-01-02T08:25:00.123Z', '2027-02-09T18:05:59.004Z'],
  ['Sat, 02 Jan 2027 08:25:00 GMT', 'Sun, 14 Feb 2027 18:05:59 GMT'],
  ['Sat Jan  2 08:25:00 UTC 2027', 'Mon Feb 14 18:05:59 UTC 2028'],
  ['1/2/2027, 8:25:00 AM', '12/14/2027, 10:05:59 PM'],
  ['2027年1月2日 08:25:00', '2027年12月14日 18:05:59'],
  ['Today is Saturday, 2 January 2027.', 'Today is Monday, 1 March 2027.'],
  ['Last updated on Jan 02, 2027.', 'Last updated on February 14, 2027.'],
  ['This page was served at 10:01', 'This page was served at 11:47'],
  ['Rates as of 2 January 2027, 10:01', 'Rates as of 3 January 2027, 11:47'],
  ['Generated in 0.023 seconds', 'Generated in 12 ms'],
  ['Posted 3 minutes ago, 1,204 views', 'Posted 2 days ago, 998 views'],
  ['Ref 0a5ab9c1-6ec1-4f97-adca-0c1b3a81f190', 'Ref 12345678-30a0-49f6-bf50-68beb09d8a2a'],
  ['Build 9f86d081 k3j9x0q2mz7 1798878300123', 'Build 2c26b46b Zx81LmQ0p9a_b2 1798878999000'],
  ['Request ID: ABCDEF12', 'Request ID: 99887766'],
  ['one two', '\n one\u00a0 \t two '],
])('%s is no other content than %s', (one, other) => {
  expect(areAlike(one, other)).toEqual([true, true]);
});

test.each([
  ['The fee is £90.', 'The fee is £12.'],
  ['Open 9:00 to 17:00', 'Open 10:00 to 17:00'],
  ['Time: 19:30', 'Time: 20:00'],
  ['Apply by 2 January 2027', 'Apply by 9 January 2027'],
  ['Lunch is served at 12:30.', 'Lunch is served at 13:00.'],
  ['Payments must be made on 1 March 2027.', 'Payments must be made on 9 April 2027.'],
  ['The fee applies as of 1 March 2027.', 'The fee applies as of 1 June 2027.'],
  ['Write to office2024team@example.org', 'Write to office2025team@example.org'],
  ['Call 01632960123', 'Call 01632960124'],
  ['Pay to GB29NWBK60161331926819', 'Pay to GB29NWBK60161331926820'],
  ['Wait 30 seconds', 'Wait 60 seconds'],
  ['Ann beat Bob', 'Bob beat Ann'],
  ['now here', 'nowhere'],
  ['费用是九十元', '费用是十九元'],
  ['At 08:25:00 the gate opened', 'At 08:25:00 the gate closed'],
])('%s is other content than %s', (one, other) => {
  expect(areAlike(one, other)).toEqual([false, false]);
});

test('a word that is changed anywhere among clocks shows, and the clocks never do', () => {
  const clock = fc
    .date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })
    .map((date) => date.toUTCString());
  const lines = fc.array(fc.tuple(fc.nat(30), clock, clock), { minLength: 1, maxLength: 40 });
  const property = fc.property(lines, fc.nat(), (parts, edited) => {
    const text = (side, word) =>
      parts
        .map(
          ([words, ...clocks], at) =>
            `${'text '.repeat(words)}${at === edited % parts.length ? word : 'fee'}! ${clocks[side]}`,
        )
        .join('\n');
    expect([of(text(0, 'old')) === of(text(1, 'old')), of(text(0, 'old')) === of(text(1, 'new'))]).toEqual([
      true,
      false,
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a fingerprint stays what reports hold, and the title counts', () => {
  expect(of('The fee is £90.')).toBe('f403391a6fc04920');
  expect(of('The fee is £90.', 'Fees')).not.toBe(of('The fee is £90.'));
});
