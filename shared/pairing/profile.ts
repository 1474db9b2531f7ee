import { hash } from 'node:crypto';
import { hash32 } from '../tables/fingerprint-set.ts';
import type { Content, StoredUrl } from './stored-content.ts';

/** How many of a page's shingles stand for it: those with the lowest hashes (Broder, 1997). */
export const SKETCH_SIZE = 64;
const SAMPLE_SIZE = 200;
/** A post also stands in a few lists of posts, and a page in a few versions. */
const MOST_RIGHTFUL_REPEATS = 16;

/** These scripts have no spaces, so each character counts as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[a-z]+(?![\p{L}\p{M}])|\p{N}+|(?:[^\P{L}${UNSPACED}]|\p{M})+|[${UNSPACED}]`, 'gu');
const TITLE_SEPARATOR = /\s[-–—·•»«›‹>/~]+\s|\s*[|｜]\s*|\s?::?\s/;
const SECTION_NUMBER = /^(?:(?:chapter|part|appendix)\s+)?(?:(?:\d{1,3}|[A-Z]|[IVX]+)\.)+\d*\s+/i;

/** What a site's pages have in common, and so says nothing of any one: unmarked menus, and its name in titles. */
export interface Template {
  shingles: Set<number>;
  titleParts: Set<string>;
}

/** All that pairing knows of a page or a document. */
export interface Profile extends Pick<StoredUrl, 'url' | 'bytes' | 'isDocument'> {
  /** Its own words in the title, sorted, with spaces between. */
  title: string;
  /** Ascending. */
  sketch: Int32Array;
  /** Of a page's own words, or a document's bytes. Absent if it is not stored, or has no words. */
  digest?: string;
}

export const wordsOf = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(WORD) ?? [];

const ownWords = ({ page }: Content): string[] => wordsOf(page?.ownText?.trim() || page?.text || '');

const titleParts = (title = ''): string[] =>
  title.split(TITLE_SEPARATOR).map((part) => wordsOf(part.replace(SECTION_NUMBER, '')).join(' '));

/** A hash for each three words in a row. They have 30 bits, which V8 keeps without a box. */
function shinglesOf(words: string[]): Int32Array {
  const shingles = new Int32Array(Math.max(Math.sign(words.length), words.length - 2));
  let [first, second] = [0, 0];
  for (let index = 0; index < words.length; index++) {
    const third = hash32(words[index] as string);
    const mixed = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b) ^ third;
    shingles[Math.max(0, index - 2)] = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 2;
    first = second;
    second = third;
  }
  return shingles;
}

/** Some pages from all over a site, to learn its template from. */
export function sampleOf<Page extends StoredUrl>(all: Page[], size = SAMPLE_SIZE): Page[] {
  const pages = all.filter(({ isDocument }) => !isDocument);
  const count = Math.min(size, pages.length);
  return Array.from({ length: count }, (_, index) => pages[Math.floor((index * pages.length) / count)] as Page);
}

export async function learnTemplate<Page extends StoredUrl>(
  sample: Page[],
  read: (page: Page) => Promise<Content>,
): Promise<Template> {
  const [shingles, parts] = [new Map<number, number>(), new Map<string, number>()];
  const count = <Key>(counts: Map<Key, number>, keys: Iterable<Key>): void => {
    for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  };
  const seen = new Set<string>();
  for (const page of sample) {
    const words = ownWords(await read(page));
    // One page under several names is no pattern.
    if (seen.size === seen.add(hash('sha1', words.length > 0 ? `${page.title} ${words}` : page.url)).size) continue;
    count(shingles, shinglesOf(words.slice(0, 5000).concat(words.slice(5000).slice(-2000))));
    count(parts, titleParts(page.title));
  }
  const common = <Key>(counts: Map<Key, number>, least: number): Set<Key> =>
    new Set([...counts].flatMap(([key, pages]) => (pages >= least ? [key] : [])));
  return {
    shingles: common(shingles, Math.max(3, Math.min(seen.size / 2, MOST_RIGHTFUL_REPEATS))),
    titleParts: common(parts, Math.max(2, 0.4 * seen.size)),
  };
}

/** Hashes are spread evenly, so the lowest are mostly found by sorting only a few. */
function sketchOf(shingles: Int32Array, template: Template): Int32Array {
  for (let limit = (1.5 * SKETCH_SIZE * 2 ** 30) / shingles.length; ; limit *= 3) {
    const lowest: number[] = [];
    for (const shingle of shingles.filter((one) => one < limit).sort()) {
      if (lowest.length === SKETCH_SIZE) break;
      if (shingle !== lowest.at(-1) && !template.shingles.has(shingle)) lowest.push(shingle);
    }
    if (lowest.length === SKETCH_SIZE || limit >= 2 ** 30) return new Int32Array(lowest);
  }
}

export function profileOf({ url, title, bytes, isDocument }: StoredUrl, content: Content, template: Template): Profile {
  const shingles = shinglesOf(ownWords(content));
  const ownParts = isDocument ? [] : titleParts(title).filter((part) => part && !template.titleParts.has(part));
  return {
    url,
    bytes,
    isDocument,
    title: [...new Set(ownParts.flatMap((part) => part.split(' ')))].sort().join(' '),
    sketch: sketchOf(shingles, template),
    digest: content.digest ?? (shingles.length > 0 ? hash('sha1', shingles, 'base64') : undefined),
  };
}
