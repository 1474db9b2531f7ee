import { unescape as percentDecode } from 'node:querystring';
import type { PageFacts } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { pathOf, targetOf } from '../url/url-parts.ts';
import { maskTokens } from '../url/url-shapes.ts';

/** A random weight for each byte, but none for white space and digits. */
const WEIGHTS = Int32Array.from({ length: 256 }, (_, byte) =>
  byte <= 0x20 || (byte >= 0x30 && byte <= 0x39) ? 0 : hash32(`weight of ${byte}`),
);
const scratch = Buffer.allocUnsafeSlow(1 << 16);

/** Depends on which letters a text has, not on their order. That is telling enough, and a sum has no branches. */
function letterSum(text: string): number {
  let sum = 0;
  for (let start = 0; start < text.length; start += scratch.length) {
    const length = scratch.write(text.slice(start, start + scratch.length), 'latin1');
    for (let index = 0; index < length; index++) sum = (sum + (WEIGHTS[scratch[index] as number] as number)) | 0;
  }
  return sum;
}

/** Tells pages that say the same. A "not found" page often repeats its own URL, so that is left out. */
export function textHashes(
  url: string,
  visibleText: string,
  digest: string,
): Pick<PageFacts, 'textHash' | 'shapeHash'> {
  let text = visibleText;
  const path = pathOf(url);
  if (path !== '/' && (text.includes(path) || path.includes('%'))) {
    for (const own of new Set([url, targetOf(url), path, percentDecode(path)])) text = text.replaceAll(own, '');
  }
  // Pages without words, such as galleries, are alike only if their bytes are.
  const shapeHash = letterSum(text) || hash32(digest);
  return { shapeHash, textHash: maskTokens(url).masked === url ? undefined : hash32(text.trim() || digest) };
}
