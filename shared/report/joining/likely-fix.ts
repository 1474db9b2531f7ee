import { unescape as percentDecode } from 'node:querystring';
import type { CrawledUrls } from '../../model/finished-crawl.ts';
import { NO_URL } from '../../model/url-number.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { loosePath } from '../../url/page-name.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import { MovedPages } from './moved-pages.ts';

/** Ways in which a dead URL can resemble a live one, the most telling first. */
const RESEMBLANCE = { letterCase: 0, spelling: 1, missingEnding: 2, moved: 3 };
const AMBIGUOUS = -1;
const COMMON_NAME = /^(index|default|readme|main|style|styles|logo|image|icon|overview|contents?|[\d\W_]*)(\.|$)/;
const LANGUAGE = /\/[a-z]{2}([-_][a-z]{2})?(?=\/)/g;

function keysOf(url: string, isLive: boolean): (string | null)[] {
  // macOS writes an accent apart from its letter, and most other systems as one with it.
  const [origin, path, query] = [originOf(url), loosePath(url).normalize(), queryOf(url)];
  const name = path.slice(path.lastIndexOf('/') + 1);
  const bare = isLive ? path.replace(/\.\w{1,5}$/, '') : path;
  const isTelling = name.length >= (/\.\w+$/.test(pathOf(url)) ? 3 : 5) && !COMMON_NAME.test(name);
  return [
    percentDecode(url).toLowerCase().normalize(),
    origin + path + query,
    origin + bare + query,
    isTelling ? `${origin} ${name}${query}` : null,
  ];
}

/** The same name under another year, version or language is another document. */
function mayHaveMoved(dead: string, live: string): boolean {
  const folder = (url: string): string => pathOf(url).replace(/[^/]*\/?$/, '');
  return [/\d+/g, LANGUAGE].every((pattern) => {
    const [before, after] = [folder(dead).match(pattern), folder(live).match(pattern)];
    return !before || !after || before.join() === after.join();
  });
}

/** Matches the site's dead URLs with its live ones. It answers only where exactly one live URL fits best. */
export class LikelyFixes {
  readonly moved = new MovedPages();
  /** By dead URL: where its content stands now. That goes before any likeness of names. */
  known = new Map<number, number>();
  private readonly keys = new FingerprintSet();
  /** For each key: the live URL's number plus 1, or `AMBIGUOUS`. */
  private readonly candidates = new Column(Int32Array);

  get isEmpty(): boolean {
    return this.keys.size === 0;
  }

  addDead(url: string): void {
    for (const [resemblance, key] of keysOf(url, false).entries()) if (key !== null) this.keys.add(key, resemblance);
  }

  /** Call after every dead URL was added. */
  addLive(number: number, url: string): void {
    for (const [resemblance, key] of keysOf(url, true).entries()) {
      const index = key === null ? -1 : this.keys.find(key, resemblance);
      if (index >= 0) this.candidates.set(index, this.candidates.get(index) === 0 ? number + 1 : AMBIGUOUS);
    }
  }

  /** The live URL's number, or `NO_URL`. */
  find(urls: CrawledUrls, deadUrl: string): number {
    const known = this.known.get(urls.find(deadUrl));
    if (known !== undefined) return known;
    for (const [resemblance, key] of keysOf(deadUrl, false).entries()) {
      const candidate = key === null ? 0 : this.candidates.get(this.keys.find(key, resemblance));
      if (candidate === 0) continue;
      if (candidate === AMBIGUOUS) return NO_URL;
      return resemblance !== RESEMBLANCE.moved || mayHaveMoved(deadUrl, urls.url(candidate - 1))
        ? candidate - 1
        : NO_URL;
    }
    return NO_URL;
  }
}
