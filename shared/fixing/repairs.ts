import { unescape as percentDecode } from 'node:querystring';
import { allRows, readAdviceRows } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { UrlRow } from '../format/row-format.ts';
import type { UrlRows } from '../format/url-rows.ts';
import type { Finding } from '../model/finding.ts';
import type { Folder } from '../model/ports.ts';
import { ContentReader } from '../pairing/stored-content.ts';
import { nearMissFinder } from '../report/joining/near-miss.ts';
import { addressAfterMove, isPermanent, movedLink } from '../rules/advice/moved-link.ts';
import { indexRecords } from '../stored/pages.ts';
import { scopeOf } from '../stored/typed-url.ts';
import { anchorSpellings, needsAnchor } from '../url/fragment.ts';
import { isLogInUrl } from '../url/log-in-url.ts';
import { loosePath } from '../url/page-name.ts';
import { PLACEHOLDERS } from '../url/redactor.ts';
import { withoutHash } from '../url/route.ts';
import type { Scope } from '../url/scope.ts';
import { queryOf } from '../url/url-parts.ts';
import { problemsIn } from './fates.ts';

const MOST_STEPS = 5;

/** Where a URL has moved for good, to a page that works. */
function newAddressOf(rows: UrlRows, { url }: UrlRow): string | undefined {
  const hops = rows.hops(url);
  const [home, end] = [hops.find(({ status }) => !isPermanent(status)), hops.at(-1)];
  const isSound = end?.outcome === 'ok' && !hops.some(({ suspected }) => suspected);
  if (!isSound || !home || home.url === url || isLogInUrl(home.url)) return undefined;
  const fragments = hops.slice(0, hops.indexOf(home)).map(({ redirectFragment }) => redirectFragment);
  return addressAfterMove(url, home.url, fragments);
}

const isHome = (url: string): boolean => loosePath(url) === '' && queryOf(url) === '';

/** What a report says that links should be. */
export class Repairs {
  /** By URL, with its fragment if that is the fault. */
  readonly wanted = new Map<string, string>();
  /** Those that may be wrong: a page that is gone is often sent to the home page. */
  readonly doubtful = new Set<string>();
  withoutFix = 0;
  /** Those of the pages that dead URLs meant. The crawl could not check a dead link's fragment. */
  private readonly anchors = new Map<string, Set<string>>();
  private readonly scope: Scope;

  private constructor(
    report: StoredReport,
    private readonly ignoresQueries: boolean,
  ) {
    this.scope = scopeOf(report);
  }

  /** `isRepository`: as on GitHub, a query names no other file. */
  static async of(folder: Folder, report: StoredReport, rows: UrlRows, isRepository: boolean): Promise<Repairs> {
    const repairs = new Repairs(report, isRepository);
    const problems = (await problemsIn(folder)).filter(({ accepted }) => !accepted);
    for (const { url, fix } of problems) if (fix) repairs.add(url, fix);
    repairs.withoutFix = new Set(problems.flatMap(({ url, fix }: Finding) => (fix ? [] : url))).size;

    if (report.settings.fragments !== false) await repairs.readAnchors(folder, rows, problems);

    // The first release gave no advice, so its rows alone must do.
    const advised = new Set<string>();
    for await (const advice of report.advice ? allRows(readAdviceRows, folder, 'The report') : [])
      for (const { rule, url, accepted } of advice) if (rule === movedLink.id && !accepted) advised.add(url);
    for (const row of rows.values()) {
      const isMoved = row.outcome === 'redirect' && (!report.advice || advised.has(row.url));
      const address = isMoved && newAddressOf(rows, row);
      if (!address) continue;
      repairs.add(row.url, address);
      if (isHome(withoutHash(address)) && !isHome(row.url)) repairs.doubtful.add(row.url);
    }
    return repairs;
  }

  /** What a link should be, and the report's URLs that say so. One repair may lead to the next, as a move to a broken fragment. */
  for(link: string): { url: string; reasons: string[] } | null {
    const reasons: string[] = [];
    let url = link;
    while (reasons.length < MOST_STEPS) {
      const page = withoutHash(url);
      const hash = url.slice(page.length);
      const isPlain = this.ignoresQueries && this.scope.isSite(page);
      const known = isPlain ? page.replace(/\?.*/, '') : this.scope.dropParams(page);
      const lowered = isPlain ? [`${known}#${encodeURI(percentDecode(hash.slice(1)).toLowerCase())}`] : [];
      const key = [known + hash, ...lowered, known].find((one) => this.wanted.has(one));
      if (key === undefined) break;
      const wanted = this.wanted.get(key) as string;
      const next = withoutHash(wanted);
      // Parameters that the crawl dropped stay.
      const query = queryOf(next) === queryOf(known) ? queryOf(page) : queryOf(next);
      url = next.replace(/\?.*/, '') + query + (wanted.slice(next.length) || this.mended(next, hash));
      reasons.push(key);
    }
    return reasons.length > 0 && reasons.length < MOST_STEPS && url !== link ? { url, reasons } : null;
  }

  /** For a link that led to a dead URL only through what a template put before it, so that its fragment went unchecked. */
  forUnchecked(link: string): ReturnType<Repairs['for']> {
    const page = withoutHash(link);
    const url = page + this.mended(page, link.slice(page.length));
    return url === link ? null : { url, reasons: [] };
  }

  private async readAnchors(folder: Folder, rows: UrlRows, problems: Finding[]): Promise<void> {
    const pages = new Set(
      problems.flatMap(({ type, fix }) => (type === 'dead' && fix && rows.get(fix)?.kind === 'html' ? fix : [])),
    );
    const reader = new ContentReader(folder);
    for await (const records of pages.size > 0 ? indexRecords(folder) : []) {
      for (const place of records.filter(({ url }) => pages.has(url))) {
        const { page } = await reader.read({ url: place.url, bytes: null, isDocument: false, place });
        if (page) this.anchors.set(place.url, new Set(page.anchors));
      }
    }
  }

  private mended(page: string, hash: string): string {
    const [anchors, names] = [this.anchors.get(page), anchorSpellings(hash.slice(1))];
    if (!anchors || !needsAnchor(hash.slice(1)) || names.some((name) => anchors.has(name))) return hash;
    const meant = nearMissFinder(anchors, true)(names.at(-1) ?? '');
    return meant === null ? hash : new URL(`#${meant}`, page).hash;
  }

  private add(url: string, wanted: string): void {
    const isWritable = /^https?:\/\//.test(wanted) && URL.canParse(wanted) && wanted.search(PLACEHOLDERS) < 0;
    if (isWritable) this.wanted.set(url, new URL(wanted).href);
  }
}
