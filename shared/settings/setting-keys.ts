const FLAGS_ONLY = ['out', 'baseline', 'remote', 'config'];
/** Anything else may be a URL with a password, or a piece of a header that slipped out of its place. */
const SAFE_TO_REPEAT = /^[\p{L}\d_.$<-]{1,30}( \p{L}{1,12})?$/u;

/** Keys may be in any letter case, and in camel, kebab or snake case. */
export const fold = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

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

export function describeUnknownKey(typed: string, keys: string[]): string {
  if (!SAFE_TO_REPEAT.test(typed)) return 'expected the name of a setting, a colon and a space';
  const name = fold(typed);
  if (FLAGS_ONLY.includes(name)) return `"${typed}" is not a setting; give it as the flag --${name}`;
  const distance = (key: string): number => editDistance(name, fold(key));
  const [nearest] = keys
    .filter(
      (key) => distance(key) <= Math.max(2, key.length / 3) || name.includes(fold(key)) || fold(key).includes(name),
    )
    .sort((a, b) => distance(a) - distance(b));
  const negated = keys.find((key) => `no${fold(key)}` === name);
  const meant = negated ? `${negated}: false` : nearest;
  return `"${typed}" is not a setting; ${meant ? `did you mean "${meant}"?` : `there are ${keys.join(', ')}`}`;
}
