import leven from 'leven';

const FLAGS_ONLY = ['out', 'remote', 'config'];
/** Anything else may be a URL with a password, or a piece of a header that slipped out of its place. */
const SAFE_TO_REPEAT = /^[\p{L}\d_.$<-]{1,30}( \p{L}{1,12})?$/u;

/** Keys may be in any letter case, and in camel, kebab or snake case. */
export const fold = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');

export function describeUnknownKey(typed: string, keys: string[]): string {
  if (!SAFE_TO_REPEAT.test(typed)) return 'expected the name of a setting, a colon and a space';
  const name = fold(typed);
  if (FLAGS_ONLY.includes(name)) return `"${typed}" is not a setting; give it as the flag --${name}`;
  const distance = (key: string): number => leven(name, fold(key));
  const [nearest] = keys
    .filter(
      (key) => distance(key) <= Math.max(2, key.length / 3) || name.includes(fold(key)) || fold(key).includes(name),
    )
    .sort((a, b) => distance(a) - distance(b));
  const negated = keys.find((key) => `no${fold(key)}` === name);
  const meant = negated ? `${negated}: false` : nearest;
  return `"${typed}" is not a setting; ${meant ? `did you mean "${meant}"?` : `there are ${keys.join(', ')}`}`;
}
