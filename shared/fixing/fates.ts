import { allRows, readProblemRows } from '../format/read-rows.ts';
import type { UrlRow } from '../format/row-format.ts';
import { UrlRows } from '../format/url-rows.ts';
import type { SecondLook } from '../local/second-look.ts';
import type { Finding } from '../model/finding.ts';
import type { Folder } from '../model/ports.ts';
import { faultName, reasonName } from '../report/wording.ts';
import { isPermanent } from '../rules/advice/moved-link.ts';
import { indexRecords, StoredReader } from '../stored/pages.ts';
import { scopeOf } from '../stored/typed-url.ts';
import { loosePath } from '../url/page-name.ts';
import { withoutHash } from '../url/route.ts';

export interface Recheck {
  /** The report's own rows. */
  fixed: Finding[];
  /** As they stand now. One that the report did not have is `new`. */
  remaining: Finding[];
  /** Neither fixed nor known to remain: the page, or what it links to, gave no clear answer. */
  unseen: (Finding & { why: string })[];
  unreadPages: { page: string; why: string }[];
  whyInconclusive?: string;
  /** What the command exits with. */
  exitCode: 0 | 1 | 2;
}

type Fate = 'fixed' | 'remains' | { why: string };

/** After these, a page may hold more than was read. */
const PARTLY_READ = ['page-cut-short', 'partly-rendered', 'needs-browser'];

const keyOf = ({ type, url }: Finding): string => `${type} ${url}`;

export async function problemsIn(folder: Folder): Promise<Finding[]> {
  const slices: Finding[][] = [];
  for await (const rows of allRows(readProblemRows, folder, 'The report')) slices.push(rows);
  return slices.flat();
}

/** Why a URL's answer is no good one, if it is not. */
function doubtOf(hops: UrlRow[]): string | undefined {
  if (hops.some(({ suspected }) => suspected)) return 'Suspected missing';
  const bad = hops.find(({ outcome }) => outcome !== 'ok' && outcome !== 'redirect');
  return bad && faultName(bad);
}

/** Holds a report's problems against a second look. That a problem is not found again does not yet make it fixed. */
export class Fates {
  private readonly foundAnywhere: Set<string>;

  static async of(look: SecondLook, before: UrlRows, sitemaps: Set<string>): Promise<Fates> {
    const folder = look.seen?.folder;
    const [rows, found] = folder ? [await UrlRows.of(folder), await problemsIn(folder)] : [new UrlRows(), []];
    return new Fates(look, before, sitemaps, rows, found);
  }

  private constructor(
    private readonly look: SecondLook,
    private readonly before: UrlRows,
    private readonly sitemaps: Set<string>,
    private readonly rows: UrlRows,
    private readonly found: Finding[],
  ) {
    this.foundAnywhere = new Set(found.map(keyOf));
  }

  /** Where a page was read whole, or why it was not. */
  pageNow(page: string): { url?: string; why?: string } {
    const gaps = this.look.seen?.report.gaps ?? [];
    const hops = this.rows.hops(page);
    const end = hops.at(-1);
    if (this.look.seen && this.sitemaps.has(page))
      return gaps.some(({ reason }) => reason === 'sitemap-unread') ? { why: 'Sitemap unread' } : { url: page };
    if (!end) return { why: 'No answer' };
    const why = doubtOf(hops) ?? (end.reason && reasonName(end.reason));
    if (why) return { why };
    const isElsewhere = !end.internal || (loosePath(end.url) === '' && loosePath(page) !== '');
    const isTemporary =
      loosePath(page) !== loosePath(end.url) && !hops.slice(0, -1).every(({ status }) => isPermanent(status));
    if (isElsewhere || isTemporary) return { why: `Redirects to ${end.url}` };
    const earlier = this.before.get(page);
    if (earlier?.kind && earlier.kind !== end.kind) return { why: 'Another kind of file' };
    // A gap names only the first of its pages.
    const mayBeUnrendered = end.rendered || earlier?.rendered;
    const gap = gaps.find(
      ({ reason, count, example }) =>
        PARTLY_READ.includes(reason) && (example === end.url || (count > 1 && mayBeUnrendered)),
    );
    return gap ? { why: reasonName(gap.reason) } : { url: end.url };
  }

  /** `wanted` are the pages to answer for, and `read` all that were selected. */
  async judge(problems: Finding[], wanted: string[], read: string[]): Promise<Recheck> {
    const pages = new Set(read);
    const found = this.found.filter(({ page }) => pages.has(page));
    const foundAt = new Set(found.map((one) => `${one.page} ${keyOf(one)}`));
    const isNamed = (problem: Finding, page = ''): boolean =>
      foundAt.has(`${page} ${keyOf(problem)}`) || foundAt.has(`${page} dead ${withoutHash(problem.url)}`);
    const open = problems
      .map((problem) => ({ problem, ...this.pageNow(problem.page) }))
      .filter(({ problem, url }) => !isNamed(problem, url ?? problem.page));
    const doubted = open.filter(({ problem }) => this.fateIfLinked(problem) !== 'fixed');
    const links = await this.linksOf(new Set(doubted.flatMap(({ url }) => url ?? [])));
    const fates = open.map(({ problem, url = '', why }): [Finding, Fate] => {
      if (why) return [problem, { why: `Its page: ${why}` }];
      return [problem, links.get(url)?.has(problem.url) === false ? 'fixed' : this.fateIfLinked(problem)];
    });
    const unreadPages = wanted.flatMap((page) => {
      const { why } = this.pageNow(page);
      return why ? { page, why } : [];
    });
    return this.result(problems, found, fates, unreadPages);
  }

  /** For a check, whose rows are known by their lines. */
  judgeRows(problems: Finding[], lines: Set<number>): Recheck {
    const found = this.found.filter(({ line }) => lines.has(line));
    const foundAt = new Set(found.map(({ type, line }) => `${type} ${line}`));
    const fates = problems
      .filter(({ type, line }) => !foundAt.has(`${type} ${line}`) && !foundAt.has(`dead ${line}`))
      .map((problem): [Finding, Fate] => {
        const why = doubtOf(this.rows.hops(withoutHash(problem.url)));
        return [problem, problem.type === 'malformed' ? 'remains' : why ? { why } : 'fixed'];
      });
    return this.result(problems, found, fates, []);
  }

  /** A report leaves out a problem that a copy of the page has too, so one that is found anywhere counts. */
  private fateIfLinked(problem: Finding): Fate {
    if (this.foundAnywhere.has(keyOf(problem))) return 'remains';
    const why = doubtOf(this.rows.hops(withoutHash(problem.url)));
    return why ? { why } : 'fixed';
  }

  /** What each of these pages links to, with and without fragments. */
  private async linksOf(pages: Set<string>): Promise<Map<string, Set<string>>> {
    const links = new Map<string, Set<string>>();
    if (!this.look.seen || pages.size === 0) return links;
    const { folder, report } = this.look.seen;
    const [reader, scope] = [new StoredReader(folder), scopeOf(report)];
    try {
      for await (const records of indexRecords(folder)) {
        for (const record of records.filter(({ url }) => pages.has(url))) {
          const urls = (await reader.read(record)).document?.links.flatMap(({ url, fragment }) => {
            const page = scope.dropParams(url);
            return [page, `${page}#${fragment}`];
          });
          if (urls) links.set(record.url, new Set(urls));
        }
      }
      return links;
    } finally {
      reader.close();
    }
  }

  private result(
    problems: Finding[],
    found: Finding[],
    fates: [Finding, Fate][],
    unreadPages: Recheck['unreadPages'],
  ): Recheck {
    const { whyInconclusive } = this.look;
    const known = new Map(problems.map((problem) => [keyOf(problem), problem]));
    // Only a whole crawl knows the URL that a dead one may mean.
    const remaining = found.map((now): Finding => {
      const earlier = known.get(keyOf(now));
      const fix = now.type === 'dead' && now.reason !== 'base-forgotten' ? (earlier?.fix ?? null) : now.fix;
      return { ...now, fix, ...(earlier ? { deadSince: earlier.deadSince } : { new: true }) };
    });
    const [fixed, unseen]: [Recheck['fixed'], Recheck['unseen']] = [[], []];
    for (const [problem, fate] of fates) {
      if (fate === 'remains') remaining.push(problem);
      else if (fate === 'fixed' && !whyInconclusive) fixed.push(problem);
      else unseen.push({ ...problem, why: fate === 'fixed' ? 'Too little of the site was seen' : fate.why });
    }
    const isOpen = ({ accepted }: Finding): boolean => !accepted;
    const isBlind = whyInconclusive !== undefined || unreadPages.length > 0 || unseen.some(isOpen);
    const exitCode = remaining.some(isOpen) ? 1 : isBlind ? 2 : 0;
    return { fixed, remaining, unseen, unreadPages, whyInconclusive, exitCode };
  }
}
