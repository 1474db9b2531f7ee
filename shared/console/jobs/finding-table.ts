import { createReadStream, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { allRows, readAdviceRows, readProblemRows, upgraded } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { localFolder, readLocalReport } from '../../local/report-places.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Fault, Finding, Place } from '../../model/finding.ts';
import { AcceptList } from '../../report/findings/accept-list.ts';
import type { Rule } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import type { AcceptEntry } from '../../settings/option-values.ts';
import { type OwnerOf, ownerFinder } from '../../settings/owners.ts';
import type { Settings } from '../../settings/settings.ts';
import type { CrawlSpec } from '../../settings/spec.ts';
import { originOf } from '../../url/url-parts.ts';
import { settingsIn } from '../settings-form.ts';

/** What one recheck found, by `keyOf`. */
export interface Rechecked {
  fixed: string[];
  remaining: string[];
}

/** What has been said of a site's problems, perhaps after the run. `key` changes with any of it. */
export interface Rules {
  key: string;
  today: string;
  accept: AcceptEntry[];
  owners?: Settings['owners'];
  rechecks: Rechecked[];
}

export type State = 'open' | 'accepted' | 'fixed';

export interface HeldPlace extends Place, Pick<Finding, 'template' | 'acceptedBecause'> {
  isNew: boolean;
  /** The folders in which its page lies. */
  sections: string[];
  /** The run accepted it, by an entry that names where its link leads on to. */
  isAcceptedByRun: boolean;
  state: State;
  owner?: string;
  entry?: AcceptEntry;
}

/** One rule's findings about one URL. */
export interface Group {
  rule: Rule;
  fault: Fault;
  places: HeldPlace[];
}

const DEEPEST_SECTION = 3;
/** For all reports together. */
const PLACES_KEPT = 2_000_000;

export const keyOf = ({ type, url, page }: Pick<Finding, 'type' | 'url' | 'page'>): string => `${type} ${url} ${page}`;

/** Those rows of a file whose line passes a test, which is far quicker than to parse each. */
async function* rowsWhere<Row>(path: string, isWanted: (line: string) => boolean): AsyncGenerator<Row> {
  if (!existsSync(path)) return;
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input })) if (line !== '' && isWanted(line)) yield JSON.parse(line);
  } catch (error) {
    throw error instanceof SyntaxError ? new CensusError(`${path} is damaged.`) : error;
  } finally {
    input.destroy();
  }
}

function findingOfRow({ url, outcome, status, reason, foundOn }: UrlRow): Finding {
  return { type: outcome, url, status, reason, fix: null, page: foundOn ?? url, line: 0, text: '' };
}

/** A dead start URL that no page links to has no row among the problems. Start URLs are a report's first rows. */
async function deadStartsIn(path: string, { startUrls, list }: StoredReport): Promise<Finding[]> {
  const rows: UrlRow[] = [];
  for await (const row of rowsWhere<UrlRow>(join(path, 'urls.jsonl'), () => true))
    if (rows.push(row) >= startUrls.length) break;
  return rows.filter(({ outcome, inlinks }) => outcome === 'dead' && !inlinks && !list).map(findingOfRow);
}

/** No file lists the links without a clear answer, so each stands where the crawl first met it. */
async function unsureIn(path: string): Promise<Finding[]> {
  const rows = new Map<string, UrlRow>();
  for await (const row of rowsWhere<UrlRow>(join(path, 'urls.jsonl'), (line) => line.includes('"outcome":"unsure"')))
    rows.set(row.url, row);
  return [...rows.values()]
    .filter(({ url, foundOn }) => rows.get(foundOn ?? '')?.redirectsTo !== url)
    .map(findingOfRow);
}

async function* findingsIn(path: string, report: StoredReport): AsyncGenerator<Finding[]> {
  const [folder, noFault] = [localFolder(path), { status: null, reason: null, fix: null }];
  yield* allRows(readProblemRows, folder, 'The report');
  for await (const row of rowsWhere<Finding>(join(path, 'suspected.jsonl'), () => true))
    yield [{ ...row, ...noFault, type: 'suspected', reason: 'soft-404' }];
  yield deadStartsIn(path, report);
  if (report.counts.unsure > 0) yield unsureIn(path);
  for await (const rows of report.advice ? allRows(readAdviceRows, folder, 'The report') : [])
    yield rows.map((row) => Object.assign(row, noFault, { type: row.rule }));
}

function sectionsOf(page: string): string[] {
  const [sections, path] = [[] as string[], page.replace(/[?#].*/s, '')];
  let end = path.indexOf('/', originOf(page).length + 1) + 1;
  for (; end > 0 && sections.length < DEEPEST_SECTION; end = path.indexOf('/', end) + 1)
    sections.push(path.slice(0, end));
  return sections;
}

/** Names what is kept of a report. Another may be written in its place. */
export const reportKey = (path: string): string =>
  `${statSync(join(path, 'report.json'), { throwIfNoEntry: false })?.mtimeMs} ${path}`;

const tables = new LRUCache<string, FindingTable, string>({
  maxSize: PLACES_KEPT,
  sizeCalculation: ({ size }) => Math.min(size + 1000, PLACES_KEPT),
  ignoreFetchAbort: true,
  fetchMethod: (_, __, { context: path }) => FindingTable.read(path),
});

export const tableOf = (path: string): Promise<FindingTable> => tables.forceFetch(reportKey(path), { context: path });

/** It is read from the rows, so the list of problems never waits for the index, which reads every stored page. */
export class FindingTable {
  readonly groups = new Map<string, Group>();
  readonly settings: Settings;
  /** Where most of its pages are. Addresses there are shown as paths. */
  origin: string;
  size = 0;
  private rulesKey = '';
  private owners: Settings['owners'];

  private constructor(readonly report: StoredReport) {
    this.settings = settingsIn(report);
    this.origin = originOf(
      report.sections?.toSorted((a, b) => b.urls - a.urls)[0]?.folder ?? report.startUrls[0] ?? '',
    );
  }

  static async read(path: string): Promise<FindingTable> {
    const table = new FindingTable(await readLocalReport(path));
    const pages = new Map<string, Pick<HeldPlace, 'page' | 'sections'>>();
    // A section's pages share its list.
    const folders = new Map<string | undefined, string[]>();
    const byRun = table.judgesOf(table.settings, table.report.startedAt);
    for await (const findings of findingsIn(path, table.report)) {
      for (const finding of findings) {
        const { type, url, status, reason, fix, deadSince, archived, detail } = finding;
        const { file, line, documentPage, text, template, acceptedBecause } = finding;
        const rule = RULES.find(({ id }) => id === type);
        if (!rule) continue;
        const key = `${type} ${url}`;
        const group = table.groups.get(key) ?? {
          rule,
          fault: { url, status, reason, fix, deadSince, archived, detail },
          places: [],
        };
        table.groups.set(key, group);
        // Each page's address is kept once.
        if (!pages.has(finding.page)) {
          const own = sectionsOf(finding.page);
          if (!folders.has(own.at(-1))) folders.set(own.at(-1), own);
          pages.set(finding.page, { page: finding.page, sections: folders.get(own.at(-1)) as string[] });
        }
        const { page, sections } = pages.get(finding.page) as HeldPlace;
        const isAcceptedByRun = finding.accepted === true && byRun.accept.matching([finding], finding).length === 0;
        const [isNew, state, owner, entry] = [finding.new === true, 'open' as const, undefined, undefined];
        group.places.push({
          page,
          file,
          line,
          documentPage,
          text,
          template,
          acceptedBecause,
          sections,
          isAcceptedByRun,
          isNew,
          state,
          owner,
          entry,
        });
        table.size++;
      }
      // Other reports' screens need not wait for all of this one.
      if (findings.length > 1) await letOthersRun();
    }
    return table;
  }

  /** Applies the rules that hold now, so an acceptance or a new owner shows without a new run. They last until the next call. */
  under({ key, today, accept, owners = this.settings.owners, rechecks }: Rules): this {
    if (key === this.rulesKey) return this;
    const ofRun = this.settings.accept.filter(({ since }) => !since);
    const now = this.judgesOf({ ...this.settings, owners, accept: [...accept, ...ofRun] }, today);
    this.assign(owners, now.ownerOf);
    const fixed = new Set<string>();
    for (const recheck of rechecks) {
      for (const one of recheck.fixed) fixed.add(one);
      for (const one of recheck.remaining) fixed.delete(one);
    }
    for (const { rule, fault, places } of this.groups.values()) {
      const chain = !rule.isAdvice && now.accept.names(fault.url) && [{ ...fault, type: rule.id }];
      for (const place of places) {
        place.entry = chain ? now.accept.matching(chain, place)[0] : undefined;
        const isFixed = fixed.size > 0 && fixed.has(keyOf({ type: rule.id, url: fault.url, page: place.page }));
        place.state = isFixed ? 'fixed' : place.entry || place.isAcceptedByRun ? 'accepted' : 'open';
      }
    }
    this.rulesKey = key;
    return this;
  }

  /** A page's owner is worked out once, though its places lie in many groups, and again only when the owners change. */
  private assign(owners: Settings['owners'], ownerOf: OwnerOf): void {
    if (isDeepStrictEqual(owners, this.owners)) return;
    this.owners = owners;
    const known = new Map<string, string | undefined>();
    for (const { places } of this.groups.values()) {
      for (const place of places) {
        const key = place.template ? `template ${place.file ? place.page : originOf(place.page)}` : place.page;
        if (!known.has(key)) known.set(key, ownerOf(place));
        place.owner = known.get(key);
      }
    }
  }

  private judgesOf(settings: Settings, startedAt: string): { accept: AcceptList; ownerOf: OwnerOf } {
    const mounts = upgraded(this.report).folderUrls.map((url) => ({ url }));
    const spec = { settings, startedAt, mounts } as CrawlSpec;
    return { accept: new AcceptList(spec, new Map()), ownerOf: ownerFinder(spec) };
  }
}
