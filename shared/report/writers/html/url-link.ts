import { type Content, html, type Markup } from './markup.ts';
import { unstacked } from './site-text.ts';

/** A longer URL is shown by its start, its end, and what stands around each place where it differs from another. */
const LONGEST_SHOWN = 200;
const KEPT = { start: 70, end: 50, before: 15, after: 25 };
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** For each long URL as shown: the positions at which it parts from others of its list. */
export type Differences = Map<string, number[]>;

/** Persian and the scripts of India and Mongolia spell with joiners and selectors, and so do emoji (UAX #31, 2.3). */
const SPELLING =
  /(?<=[\u0620-\u0dff\u1000-\u109f\u1780-\u18af])[\u180b-\u180e\u200c-\u200d]|(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)(?:\u200d|\ufe0f)/u;
const HIDDEN = new RegExp(`(${SPELLING.source})|(?![ \\p{Cs}])[\\p{C}\\p{Z}\\p{DI}]`, 'gu');

function decoded(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

/** Letters of any script are shown as letters. What could disguise a URL, such as a bidi control, is shown encoded. */
export function readable(url: string): string {
  const text = url.replace(/(%[89a-f][\da-f])+/gi, decoded);
  return /[^ -~]/.test(text)
    ? text.replace(HIDDEN, (hidden, spelling) => spelling ?? encodeURIComponent(hidden))
    : text;
}

/** From its path on, if it is at the site's main `origin`. */
export const withoutOrigin = (url: string, origin: string): string =>
  url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;

export const shortUrl = (url: string, origin: string): string => unstacked(readable(withoutOrigin(url, origin)));

export const isLong = (text: string): boolean => text.length > LONGEST_SHOWN;

function commonLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** In sorted order, two texts part where the least alike neighbours between them do. */
export function differencesAmong(urls: string[], origin: string): Differences {
  const sorted = [...new Set(urls)].map((url) => shortUrl(url, origin)).sort();
  const differences: Differences = new Map();
  for (const order of [sorted, sorted.toReversed()]) {
    let positions: number[] = [];
    for (const [index, text] of order.entries()) {
      const common = commonLength(text, order[index - 1] ?? '');
      positions = [...positions.filter((position) => position < common), common];
      differences.set(text, [...(differences.get(text) ?? []), ...positions]);
    }
  }
  return differences;
}

export function abridged(text: string, differences: number[] = []): string {
  if (!isLong(text)) return text;
  const spans = differences.map((at): [number, number] => [at - KEPT.before, at + KEPT.after]);
  spans.push([text.length - KEPT.end, text.length]);
  let [shown, end] = [text.slice(0, KEPT.start), KEPT.start];
  for (const [from, to] of spans.sort(([a], [b]) => a - b)) {
    shown += from > end ? `…${text.slice(from, to)}` : text.slice(end, to);
    end = Math.max(end, to);
  }
  return shown.replace(/\p{Cs}/gu, '');
}

/** Right-to-left folders would swap places, unless each stands alone. */
function inOrder(text: string): Content {
  if (!RIGHT_TO_LEFT.test(text)) return text;
  return text.split(/([/?&=#…])/).map((part) => (RIGHT_TO_LEFT.test(part) ? html`<bdi>${part}</bdi>` : part));
}

/** Only http and https URLs become links; a crawled site chooses these strings. */
export function urlLink(url: string, origin: string, differences?: Differences): Markup {
  const whole = shortUrl(url, origin);
  const text = abridged(whole, differences?.get(whole));
  const title = text !== whole && html` title="${whole}"`;
  return /^https?:\/\//i.test(url) && URL.canParse(url)
    ? html`<a class="url" href="${url}"${title}>${inOrder(text)}</a>`
    : html`<span class="url"${title}>${inOrder(text)}</span>`;
}
