import { expect, test } from 'vitest';
import { defineSchedule, loadSchedule, toSchedulerTerms } from '../../shared/service/schedules/schedule.ts';

const CEILINGS = { maxUrls: 1000, maxTime: 3600 };
const define = (more, name = 'weekly') =>
  defineSchedule(name, { urls: ['a.example'], cron: '0 6 * * 1', ...more }, 'api', CEILINGS);

test("a target's input holds the settings, and neither headers nor passwords", () => {
  const { schedule, admitted } = define({ urls: ['https://ann:pa55@a.example/'], headers: { Cookie: 'hunter2' } });
  const { input } = toSchedulerTerms(schedule);
  expect(input).not.toMatch(/pa55|hunter2|Basic/);
  expect(JSON.parse(input).schedule).toMatchObject({ settings: { urls: ['https://a.example/'] }, loggedIn: true });
  expect(admitted.secrets.headers).toEqual({ cookie: 'hunter2' });
});

test("a word that spells Scheduler's keyword is not filled in", () => {
  const keyword = '<aws.scheduler.scheduled-time>';
  const { input } = toSchedulerTerms(define({ words: [keyword] }).schedule);
  const firing = JSON.parse(input.replaceAll(keyword, 'now'));
  expect([firing.scheduledTime, firing.schedule.settings.words]).toEqual(['now', [keyword]]);
});

test.each([
  [undefined, 'UTC'],
  ['utc', 'UTC'],
  ['europe/berlin', 'Europe/Berlin'],
  ['America/New_york', 'America/New_York'],
  ['Asia/Kolkata', 'Asia/Kolkata'],
])('the time zone %s is %s', (timeZone, expected) => {
  expect(define({ timeZone }).schedule.timeZone).toBe(expected);
});

test.each([
  [{ timeZone: 'Mars/Olympus' }, 'timeZone'],
  [{ timeZone: '+01:00' }, 'timeZone'],
  [{ cron: undefined }, 'cron'],
  [{ cron: '0 6 1 * 1' }, 'cron'],
  [{ timezone: 'UTC' }, 'timezone'],
  [{ maxUrls: 1001 }, 'maxUrls'],
])('%o is refused, naming %s', (more, key) => {
  expect(() => define(more)).toThrow(expect.objectContaining({ key }));
});

test.each(['', 'a/b', '-a', 'x'.repeat(41)])('"%s" is no name', (name) => {
  expect(() => define({}, name)).toThrow(expect.objectContaining({ key: 'name' }));
});

test('a stored schedule that holds a secret parameter is parted from it on loading', () => {
  const { schedule: current } = define({ urls: ['https://a.example/'], words: ['net'] });
  expect(loadSchedule(current)).toMatchObject({ schedule: current, params: [] });

  const stored = { ...current, settings: { urls: ['https://a.example/?token=made0up0value'] } };
  const { params, ...open } = loadSchedule(stored);
  expect(params).toMatchObject([{ name: 'token', value: 'made0up0value' }]);
  expect(JSON.stringify(open)).not.toContain('made0up0value');
});
