import { landingsIn } from '../format/baseline-urls.ts';
import { type UpgradedReport, upgraded } from '../format/read-rows.ts';
import { isInconclusive, type StoredReport } from '../format/report-format.ts';
import type { UrlRow } from '../format/row-format.ts';
import { UrlRows } from '../format/url-rows.ts';
import { localFolder, readLocalReport } from '../local/report-places.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import { learnTemplate, type Profile, sampleOf, type Template } from '../pairing/profile.ts';
import { ContentReader, inStoredOrder, isPairedKind, type StoredUrl } from '../pairing/stored-content.ts';
import { detach } from '../read/excerpt.ts';
import { indexRecords } from '../stored/pages.ts';
import { workOn } from '../stored/threads.ts';
import { loosePath } from '../url/page-name.ts';
import { originOf, queryOf, targetOf } from '../url/url-parts.ts';
import { type KeptLink, profileReading, type WantedLinks } from './page-reading.ts';

/** A page or document that answered. */
export interface SitePage extends StoredUrl {
  row: UrlRow;
  reader: ContentReader;
  /** From here on, all is set once it is read. */
  profile: Profile;
  isStored?: boolean;
  isNoindex?: boolean;
  /** Where it sends a visitor at once, as static hosts do in place of a redirect. */
  refreshesTo?: string;
  /** The page that it is under another name. */
  original?: SitePage;
}

/** One side of a move, as one run or more saw it. */
export class CrawledSite {
  readonly rows = new UrlRows();
  readonly pages = new Map<string, SitePage>();
  private template?: Template;
  private readonly originals = new Map<string, SitePage>();
  private unread?: { folder: Folder; pages: SitePage[] };
  /** Where each start URL ended. */
  landings: string[] = [];

  private constructor(
    readonly stored: StoredReport,
    readonly report: UpgradedReport,
  ) {}

  static async open(path: string): Promise<CrawledSite> {
    const report = await readLocalReport(path);
    if (isInconclusive(report))
      throw new CensusError(`${path} is no verdict on its site: the run was cancelled, failed or is inconclusive.`);
    const site = new CrawledSite(report, upgraded(report));
    await site.add(localFolder(path));
    site.landings = [...landingsIn(site.report, [...site.rows.values()]).values()];
    return site;
  }

  get origin(): string {
    return originOf(this.landings[0] ?? '');
  }

  /** Takes in a run's rows. A page that is known stays, and no verdict gives way to the lack of one. */
  async add(folder: Folder): Promise<void> {
    const reader = new ContentReader(folder);
    const added = new Map<string, SitePage>();
    for (const row of (await UrlRows.of(folder)).values()) {
      const { url, title, bytes, kind, internal, outcome } = row;
      const known = this.rows.get(url)?.outcome;
      if (known === 'ok' || (known && known !== 'skipped' && ['skipped', 'unsure'].includes(outcome))) continue;
      this.rows.set(url, row);
      if (!internal || outcome !== 'ok' || !isPairedKind(kind) || row.suspected) continue;
      added.set(url, { url, title, bytes, isDocument: kind !== 'html', row, reader } as SitePage);
    }
    for await (const records of indexRecords(folder)) {
      for (const { url, filename, offset, length, renderedLength, original } of records)
        Object.assign(added.get(url) ?? {}, { place: { filename, offset, length, renderedLength, original } });
    }
    for (const [url, page] of added) this.pages.set(url, page);
    this.unread = { folder, pages: [...added.values()] };
  }

  /** Reads the pages that `add` took in last. */
  async read(wanted: WantedLinks, onPage: (page: SitePage, links: KeptLink[]) => void): Promise<void> {
    if (!this.unread) return;
    const { folder, pages } = this.unread;
    this.unread = undefined;
    const distinct = pages.filter(({ row }) => row.sameAs === undefined);
    this.template ??= await learnTemplate(sampleOf(distinct).sort(inStoredOrder), (page) => page.reader.read(page));
    const canonicals = new Map<SitePage, string>();
    const ordered = pages.toSorted(inStoredOrder);
    const items = ordered.map(({ url, title, bytes, isDocument, place }) => ({ url, title, bytes, isDocument, place }));
    let done = 0;
    for await (const readings of workOn(folder, profileReading, { template: this.template, wanted }, items)) {
      for (const { profile, isStored, isNoindex, refreshesTo, canonical, links } of readings) {
        const page = ordered[done++] as SitePage;
        const { url, bytes, isDocument, row } = page;
        page.profile = { url, bytes, isDocument, ...profile };
        Object.assign(page, { isStored, isNoindex: isNoindex || row.noindex, refreshesTo });
        if (canonical && targetOf(canonical) !== targetOf(url)) canonicals.set(page, detach(targetOf(canonical)));
        onPage(page, links);
      }
    }
    const rank = (page: SitePage): number => Number(canonicals.has(page)) + Number(page.row.sameAs !== undefined);
    for (const page of pages.sort((a, b) => rank(a) - rank(b))) this.findOriginal(page, canonicals.get(page));
  }

  /**
   * A page is another's copy if it names that as canonical, or differs only in its query or in how its name ends. The
   * same text elsewhere, as in another version of a manual, is a page of its own.
   */
  private findOriginal(page: SitePage, canonical?: string): void {
    const { url, profile } = page;
    // On staging, a canonical link often names the live host.
    const target = canonical === undefined ? undefined : this.pages.get(originOf(url) + canonical);
    const named = target?.original ?? target;
    const isCanonical = named && named !== page && named.title === page.title;
    const key = `${loosePath(url)} ${page.title} ${profile.digest ?? queryOf(url) + page.bytes}`;
    page.original = isCanonical && shareMost(named.profile, profile) ? named : this.originals.get(key);
    if (!page.original) this.originals.set(key, page);
  }
}

const shareMost = ({ sketch: one }: Profile, { sketch: other }: Profile): boolean =>
  2 * one.filter((shingle) => other.includes(shingle)).length >= Math.max(one.length, other.length);
