import { compileGlob } from '../../url/glob.ts';

export interface PathRule {
  isAllow: boolean;
  /** As written in robots.txt, with `*` and a final `$`. */
  pattern: string;
}

interface CompiledRule {
  isAllow: boolean;
  /** The longer pattern wins, and of two equal ones the `Allow`. */
  rank: number;
  matches(path: string): boolean;
}

const UNRESERVED = /^[\w.~-]$/;
/** Escapes, and the characters that one side may have escaped and the other not. */
const SPELLED_TWO_WAYS = /%[\da-f]{2}|[^\w.~:/?@!&()+,;=%-]+/gi;

/** Tells whether `Allow` and `Disallow` rules allow a path and query (RFC 9309, 2.2.2), without backtracking. */
export function compilePathRules(rules: PathRule[]): (pathAndQuery: string) => boolean {
  // By the part before the first `*`, so that a path meets only the rules that could match it.
  const byPrefix = new Map<string, CompiledRule[]>();
  for (const { isAllow, pattern } of rules) {
    const isAnchored = pattern.endsWith('$');
    const glob = (isAnchored ? pattern.slice(0, -1) : pattern).split('*').map(canonical).join('*');
    const [prefix = ''] = glob.split('*', 1);
    const rank = 2 * (glob.length + Number(isAnchored)) + Number(isAllow);
    const siblings = byPrefix.get(prefix) ?? [];
    siblings.push({ isAllow, rank, matches: compileGlob(isAnchored ? glob : `${glob}*`) });
    byPrefix.set(prefix, siblings);
  }
  const prefixLengths = [...new Set([...byPrefix.keys()].map((prefix) => prefix.length))].sort((a, b) => a - b);

  return (pathAndQuery) => {
    const path = canonical(pathAndQuery);
    let best: CompiledRule | undefined;
    for (const length of prefixLengths) {
      if (length > path.length) break;
      for (const rule of byPrefix.get(path.slice(0, length)) ?? []) {
        if (rule.rank > (best?.rank ?? 0) && rule.matches(path)) best = rule;
      }
    }
    return best?.isAllow ?? true;
  };
}

/** One spelling for each octet: `%7e` is `~`, `é` is `%C3%A9`, a literal `*` is `%2A`, and `%2F` stays apart from `/`. */
function canonical(text: string): string {
  return text.replace(SPELLED_TWO_WAYS, (spelling) => {
    if (spelling[0] !== '%') return Buffer.from(spelling).toString('hex').toUpperCase().replace(/../g, '%$&');
    const character = String.fromCharCode(Number.parseInt(spelling.slice(1), 16));
    return UNRESERVED.test(character) ? character : spelling.toUpperCase();
  });
}
