const CANDIDATE_URL = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;

/** The URLs of a `srcset`, which may themselves hold commas (HTML, "parse a srcset attribute"). */
export function srcsetUrls(srcset: string): string[] {
  const urls: string[] = [];
  CANDIDATE_URL.lastIndex = 0;
  for (let match = CANDIDATE_URL.exec(srcset); match !== null; match = CANDIDATE_URL.exec(srcset)) {
    const candidate = match[0];
    let end = candidate.length;
    while (candidate[end - 1] === ',') end--;
    urls.push(candidate.slice(0, end));
    if (end === candidate.length) CANDIDATE_URL.lastIndex = endOfDescriptors(srcset, CANDIDATE_URL.lastIndex);
  }
  return urls;
}

function endOfDescriptors(srcset: string, start: number): number {
  let inParentheses = false;
  for (let index = start; index < srcset.length; index++) {
    const character = srcset[index];
    if (character === ',' && !inParentheses) return index;
    if (character === '(' || character === ')') inParentheses = character === '(';
  }
  return srcset.length;
}
