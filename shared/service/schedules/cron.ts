import { SettingsError } from '../../settings/settings.ts';

interface Field {
  name: string;
  least: number;
  most: number;
  /** The names of its values, from the least. */
  words?: string[];
}

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const MINUTE: Field = { name: 'minute', least: 0, most: 59 };
const HOUR: Field = { name: 'hour', least: 0, most: 23 };
const DAY: Field = { name: 'day of the month', least: 1, most: 31 };
const MONTH: Field = { name: 'month', least: 1, most: 12, words: MONTHS };
const WEEKDAY: Field = { name: 'day of the week', least: 0, most: 7, words: WEEKDAYS };

const SHORTHANDS = new Map([
  ['@HOURLY', '0 * * * *'],
  ['@DAILY', '0 0 * * *'],
  ['@MIDNIGHT', '0 0 * * *'],
  ['@WEEKLY', '0 0 * * 0'],
  ['@MONTHLY', '0 0 1 * *'],
  ['@YEARLY', '0 0 1 1 *'],
  ['@ANNUALLY', '0 0 1 1 *'],
]);

/** Each field's values in rising order, or `null` for all. Sunday is 0. At most one of the day fields has values. */
export type CronTimes = Record<'minutes' | 'hours' | 'days' | 'months' | 'weekdays', number[] | null>;

const refuse = (problem: string): SettingsError => new SettingsError('cron', problem);

/** Reads a line as crontab(5) does. Throws a `SettingsError` for one that EventBridge Scheduler can't express. */
export function parseCron(line: string): CronTimes {
  const text = line.trim().toUpperCase();
  const fields = (SHORTHANDS.get(text) ?? text).split(/\s+/);
  if (fields.length !== 5) throw refuse('needs five fields: minute, hour, day of the month, month, day of the week');
  const [minute = '', hour = '', day = '', month = '', weekday = ''] = fields;

  const times = {
    minutes: valuesOf(minute, MINUTE),
    hours: valuesOf(hour, HOUR),
    days: valuesOf(day, DAY),
    months: valuesOf(month, MONTH),
    weekdays: valuesOf(weekday, WEEKDAY),
  };
  if (times.days && times.weekdays) {
    throw refuse('cannot limit both the day of the month and the day of the week; make two schedules');
  }
  // Where neither day field starts with a star, cron runs if either matches, and here one of them always does.
  if (!day.startsWith('*') && !weekday.startsWith('*')) return { ...times, days: null, weekdays: null };

  const longestMonth = Math.max(...(times.months?.map((number) => LONGEST_MONTHS[number - 1] ?? 0) ?? [31]));
  if (times.days?.every((number) => number > longestMonth)) throw refuse('names a date that never comes');
  return times;
}

/** Scheduler has a year field, wants `?` in one day field, and counts Sunday as 1. */
export function toSchedulerExpression({ minutes, hours, days, months, weekdays }: CronTimes): string {
  const dayField = weekdays ? '?' : listOf(days);
  const weekdayField = weekdays ? listOf(weekdays.map((weekday) => weekday + 1)) : '?';
  const expression = `cron(${listOf(minutes)} ${listOf(hours)} ${dayField} ${listOf(months)} ${weekdayField} *)`;
  if (expression.length > 256) throw refuse('lists too many separate times');
  return expression;
}

function valuesOf(text: string, field: Field): number[] | null {
  const listed = text.split(',').flatMap((item) => expand(item, field));
  const values = new Set(field === WEEKDAY ? listed.map((weekday) => weekday % 7) : listed);
  const possible = field === WEEKDAY ? 7 : field.most - field.least + 1;
  return values.size === possible ? null : [...values].sort((a, b) => a - b);
}

function expand(item: string, field: Field): number[] {
  const match = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item);
  if (!match) throw refuse(`"${item}" is not a ${field.name}, a range or a step`);
  const [, from, to, every] = match;
  const first = from === undefined ? field.least : numberOf(from, field);
  let last = from === undefined || every !== undefined ? field.most : first;
  if (to !== undefined) last = numberOf(to, field);
  if (field === WEEKDAY && last === 0 && first > 0) last = 7;

  const step = Number(every ?? 1);
  if (last < first) throw refuse(`the range "${item}" runs backwards`);
  if (step < 1 || step > field.most + 1) throw refuse(`the step in "${item}" does not fit the ${field.name}`);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}

function numberOf(text: string, { name, least, most, words = [] }: Field): number {
  if (words.includes(text)) return least + words.indexOf(text);
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw refuse(`the ${name} must be from ${least} to ${most}, not "${text}"`);
}

/** Values as a cron field, with runs written as ranges. */
export function listOf(values: number[] | null): string {
  if (values === null) return '*';
  const starts = values.filter((value) => !values.includes(value - 1));
  const ends = values.filter((value) => !values.includes(value + 1));
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(',');
}
