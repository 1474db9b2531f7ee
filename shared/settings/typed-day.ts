const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** What YAML and spreadsheets put after a date when they save it. */
const TIME = /(?:t|,? +)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? *(?:[ap]m)? *(?:z|utc|[+-]\d\d?(?::?\d\d)?)?$/;

type Parts = [year: number, month: number, day: number];

/** Each way in which the text can be read. */
function readings(text: string): Parts[] {
  const fields = /^(\d{4})(\d\d)(\d\d)$/.exec(text)?.slice(1) ?? text.split(/[\s,./年月日-]+/).filter(Boolean);
  const yearAt = fields.findIndex((field) => /^\d{4}$/.test(field));
  if (fields.length !== 3 || yearAt < 0 || yearAt === 1) return [];
  const year = Number(fields.splice(yearAt, 1)[0]);
  const [first = '', second = ''] = fields;
  const number = (field: string): number => Number(/^(\d\d?)(st|nd|rd|th)?$/.exec(field)?.[1]);
  const month = (field: string): number =>
    number(field) || MONTHS.findIndex((name) => field.length >= 3 && name.startsWith(field)) + 1;
  const monthFirst: Parts = [year, month(first), number(second)];
  return yearAt === 0 ? [monthFirst] : [monthFirst, [year, month(second), number(first)]];
}

/** A date as people type it, as `2027-03-31`. `null` if it is none, or may be either of two, as `01/02/2027` may. */
export function readDay(typed: string): string | null {
  const days = readings(typed.trim().toLowerCase().replace(TIME, '')).flatMap(([year, month, day]) => {
    const date = new Date(Date.UTC(year, month - 1, day));
    return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : [];
  });
  return new Set(days).size === 1 ? (days[0] as string) : null;
}
