import type { Section } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { detach } from '../../read/excerpt.ts';
import { originOf } from '../../url/url-parts.ts';
import { isDistinctPage } from './totals.ts';

const MOST_FOLDERS = 200;
const DEEPEST = 8;
const LONGEST_PATH = 200;
/** A folder that has over 8 in this many of the site's URLs is sure to keep its counter. */
const COUNTERS = 10_000;
const EMPTY = { urls: 0, pages: 0, distinctPages: 0, documents: 0, bytes: 0, dead: 0, deadLinks: 0, folded: 0 };

/** The folders below a URL's root in which it lies, the outermost first. A route's path is part of its page's name. */
function foldersOf(url: string): string[] {
  const root = originOf(url).length;
  const end = Math.min(url.search(/[?#]|$/), root + LONGEST_PATH);
  const folders: string[] = [];
  for (let slash = root; folders.length < DEEPEST; folders.push(url.slice(0, slash + 1))) {
    slash = url.indexOf('/', slash + 1);
    if (slash < 0 || slash >= end) break;
  }
  return folders;
}

/** The site's figures by folder. Each URL counts once, in the innermost of the largest folders that holds it. */
export class Sections {
  /** URLs in and below each folder, in bounded memory (Misra and Gries). After `choose`, only the listed ones. */
  private sizes = new Map<string, number>();
  private sections = new Map<string, Section>();

  measure(url: string): void {
    const { sizes } = this;
    for (const folder of foldersOf(url)) {
      const size = sizes.get(folder) ?? 0;
      sizes.set(size === 0 ? detach(folder) : folder, size + 1);
    }
    if (sizes.size <= COUNTERS) return;
    for (const [folder, size] of sizes) {
      if (size > 1) sizes.set(folder, size - 1);
      else sizes.delete(folder);
    }
  }

  /** Call after every URL is measured, and before any row. A folder sorts before those in it, so it wins a tie. */
  choose(): void {
    const largest = [...this.sizes].sort(([a, sizeOfA], [b, sizeOfB]) => sizeOfB - sizeOfA || (a < b ? -1 : 1));
    // Many sites give each page a folder, and a few of those picked by name would tell nothing.
    const listed = largest.length > MOST_FOLDERS ? largest.filter(([, size]) => size > 1) : largest;
    this.sizes = new Map(listed.slice(0, MOST_FOLDERS));
  }

  addRow(row: UrlRow, isDocument = false): void {
    if (!row.internal || row.outcome === 'skipped') return;
    const section = this.sectionOf(row.url);
    section.urls++;
    if (/^[^?#]*\//.test(row.url.slice(section.folder.length))) section.folded++;
    if (row.outcome === 'dead') section.dead++;
    if (row.outcome !== 'ok') return;
    section.bytes += row.bytes ?? 0;
    if (row.kind === 'html') section.pages++;
    if (isDistinctPage(row)) section.distinctPages++;
    if (isDocument) section.documents++;
  }

  addDeadLink(page: string): void {
    this.sectionOf(page).deadLinks++;
  }

  list(): Section[] {
    return [...this.sections.values()].sort((a, b) => (a.folder < b.folder ? -1 : 1));
  }

  private sectionOf(url: string): Section {
    // `/hr` is the first page of `/hr/`.
    const folder =
      foldersOf(url.replace(/\/?([?#].*)?$/s, '/')).findLast((one) => this.sizes.has(one)) ?? `${originOf(url)}/`;
    const section = this.sections.get(folder) ?? { folder, ...EMPTY };
    this.sections.set(folder, section);
    return section;
  }
}
