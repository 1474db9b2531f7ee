import { settingsSchema } from './settings.ts';

export type SettingKey = keyof typeof settingsSchema.shape;

const KEYS = Object.keys(settingsSchema.shape) as SettingKey[];
const FLAGS_ONLY = ['out', 'baseline', 'remote', 'config'];

/** Anything else may be a URL with a password, or a piece of a header that slipped out of its place. */
const SAFE_TO_REPEAT = /^[\p{L}\d_.$<-]{1,30}( \p{L}{1,12})?$/u;

function folded(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** The setting that `typed` names, in any letter case, and in camel, kebab or snake case. */
export function findKey(typed: string): SettingKey | undefined {
  return KEYS.find((key) => folded(key) === folded(typed));
}

/** Keys that are meant for editors and readers. */
export function isComment(typed: string): boolean {
  return /^(\$schema|[$_]comment|\/\/)$/.test(typed);
}

/** Levenshtein's. */
function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [index, letter] of [...from].entries()) {
    const above = row;
    row = [index + 1];
    for (let at = 0; at < to.length; at++) {
      const replaced = (above[at] ?? 0) + (letter === to[at] ? 0 : 1);
      row.push(Math.min(replaced, (above[at + 1] ?? 0) + 1, (row[at] ?? 0) + 1));
    }
  }
  return row[to.length] ?? 0;
}

function nearestKey(typed: string): SettingKey | undefined {
  const near = KEYS.map((key) => ({ key, distance: editDistance(typed, folded(key)) })).filter(
    ({ key, distance }) =>
      distance <= Math.max(2, key.length / 3) || typed.includes(folded(key)) || folded(key).includes(typed),
  );
  return near.sort((a, b) => a.distance - b.distance)[0]?.key;
}

export function describeUnknownKey(typed: string, hasValue: boolean): string {
  if (!hasValue || !SAFE_TO_REPEAT.test(typed)) return 'expected the name of a setting, a colon and a space';
  const name = folded(typed);
  if (FLAGS_ONLY.includes(name)) return `"${typed}" is not a setting; give it as the flag --${name}`;
  const negated = name.startsWith('no') && findKey(name.slice(2));
  if (negated) return `"${typed}" is not a setting; did you mean "${negated}: false"?`;
  const nearest = nearestKey(name);
  return `"${typed}" is not a setting; ${nearest ? `did you mean "${nearest}"?` : `there are ${KEYS.join(', ')}`}`;
}
