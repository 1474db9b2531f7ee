const SHORTEST_FOR_A_TYPO = 6;

function loosely(name: string): string {
  return name
    .toLowerCase()
    .replace(/^user-content-/, '')
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** One letter missing, extra or wrong, or two swapped. Another digit is another section, not a typo. */
function isTypo(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [left, right] = [a.slice(start, a.length - end), b.slice(start, b.length - end)];
  if (!/^[a-z]*$/.test(left + right)) return false;
  if (left.length + right.length === 1) return true;
  // "get" and "set", or "appendix-a" and "appendix-b", differ on purpose.
  if (left.length === 1 && right.length === 1) return start > 0 && end > 0;
  return left.length === 2 && right === `${left[1]}${left[0]}`;
}

/** Finds the one anchor of a page that a missing name probably meant. */
export function nearMissFinder(anchors: Iterable<string>, triesTypos: boolean): (name: string) => string | null {
  const byLooseName = new Map<string, string | null>();
  for (const anchor of anchors) {
    const loose = loosely(anchor);
    // GitHub has each of a Markdown file's anchors with its prefix too.
    if (anchor === `user-content-${byLooseName.get(loose)}`) continue;
    if (loose !== '') byLooseName.set(loose, byLooseName.has(loose) ? null : anchor);
  }
  return (name) => {
    const loose = loosely(name);
    const same = byLooseName.get(loose);
    if (same !== undefined || !triesTypos || loose.length < SHORTEST_FOR_A_TYPO) return same ?? null;
    const typos = [...byLooseName].filter(([other]) => isTypo(loose, other));
    return typos.length === 1 ? (typos[0]?.[1] ?? null) : null;
  };
}
