import { Cron } from 'croner';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCron, toSchedulerExpression } from '../../shared/service/schedules/cron.ts';
import { nextRuns } from '../../shared/service/schedules/next-runs.ts';

const translate = (line) => toSchedulerExpression(parseCron(line));

test.each([
  ['* * * * *', '* * * * ? *'],
  ['0 6 * * 1', '0 6 ? * 2 *'],
  ['0 6 * * 0', '0 6 ? * 1 *'],
  ['0 6 * * 7', '0 6 ? * 1 *'],
  ['0 6 * * 1-5', '0 6 ? * 2-6 *'],
  ['0 6 * * 5-7', '0 6 ? * 1,6-7 *'],
  ['0 6 * * fri-Sun', '0 6 ? * 1,6-7 *'],
  ['0 6 * * 0-7', '0 6 * * ? *'],
  ['0 6 * * */2', '0 6 ? * 1,3,5,7 *'],
  ['*/20 9-17/4 * * *', '0,20,40 9,13,17 * * ? *'],
  ['5/30 0 */10 * *', '5,35 0 1,11,21,31 * ? *'],
  [' 00\t06  1,15 jan-mar,DEC * \r\n', '0 6 1,15 1-3,12 ? *'],
  ['0 0 29 2 *', '0 0 29 2 ? *'],
  // Without a star in front, the day fields are alternatives.
  ['0 0 1-31 * 1', '0 0 * * ? *'],
  ['0 0 15 * 0-6', '0 0 * * ? *'],
  ['@weekly', '0 0 ? * 1 *'],
  ['@daily', '0 0 * * ? *'],
])('"%s" is cron(%s)', (line, expected) => {
  expect(translate(line)).toBe(`cron(${expected})`);
});

test.each([
  ['0 6 1 * 1', /both the day of the month and the day of the week/],
  ['0 6 */2 * 1', /both the day of the month and the day of the week/],
  ['0 6 * *', /five fields/],
  ['0 6 ? * MON *', /five fields/],
  ['@reboot', /five fields/],
  ['60 * * * *', /minute must be from 0 to 59/],
  ['0 24 * * *', /hour must be from 0 to 23/],
  ['0 0 0 * *', /day of the month must be from 1 to 31/],
  ['0 0 L * *', /day of the month/],
  ['0 0 * * 8', /day of the week must be from 0 to 7/],
  ['0 0 * * 1#2', /"1#2" is not/],
  ['0 0 * * 1,', /"" is not/],
  ['0 22-2 * * *', /runs backwards/],
  ['*/0 * * * *', /step/],
  ['*/90 * * * *', /step/],
  ['0 0 30,31 2 *', /never comes/],
])('"%s" is refused', (line, message) => {
  expect(() => translate(line)).toThrow(message);
});

test('a translated line fires when another cron library says that the original does', () => {
  const field = (least, most) => {
    const value = fc.integer({ min: least, max: most });
    const span = fc.tuple(value, value).map(([a, b]) => `${Math.min(a, b)}-${Math.max(a, b)}`);
    const stepped = fc.tuple(fc.oneof(fc.constant('*'), span), fc.integer({ min: 1, max: 5 })).map((p) => p.join('/'));
    return fc.oneof(
      fc.constant('*'),
      stepped,
      fc.array(fc.oneof(value, span), { minLength: 1, maxLength: 3 }).map(String),
    );
  };
  const days = fc.oneof(fc.tuple(field(1, 28), fc.constant('*')), fc.tuple(fc.constant('*'), field(0, 6)));
  const runsOf = (line) => new Cron(line, { timezone: 'UTC' }).nextRuns(10, new Date('2027-01-01')).map(Number);
  fc.assert(
    fc.property(field(0, 59), field(0, 23), days, field(1, 12), (minute, hour, [day, weekday], month) => {
      const line = [minute, hour, day, month, weekday].join(' ');
      const fields = translate(line).slice(5, -3).replace('?', '*').split(' ');
      fields[4] = fields[4].replace(/\d/g, (fromOne) => fromOne - 1);
      expect(runsOf(fields.join(' '))).toEqual(runsOf(line));
    }),
    { seed: 5, numRuns: 200 },
  );
});

test.each([
  ['in the zone', '0 6 * * 1', 'Asia/Kolkata', '2027-01-01', ['2027-01-04T00:30', '2027-01-11T00:30']],
  [
    'without a time that spring leaves out',
    '30 2 * * *',
    'Europe/Berlin',
    '2027-03-27',
    ['2027-03-27T01:30', '2027-03-29T00:30'],
  ],
  [
    'once in an hour that autumn repeats',
    '30 2 * * *',
    'Europe/Berlin',
    '2027-10-31',
    ['2027-10-31T00:30', '2027-11-01T01:30'],
  ],
])('next runs are %s', (_, line, zone, after, expected) => {
  expect(nextRuns(line, zone, new Date(after), 2)).toEqual(expected.map((time) => `${time}:00.000Z`));
});
