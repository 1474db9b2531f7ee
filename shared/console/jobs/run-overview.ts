import { upgraded } from '../../format/read-rows.ts';
import type { Report, StoredReport } from '../../format/report-format.ts';
import { isForEditors } from '../../report/findings/written-places.ts';
import { renderGlance } from '../../report/writers/html/sections/glance.ts';
import { renderHeadline, toneOf, verdict } from '../../report/writers/html/sections/headline.ts';
import type { ReportView, RuleFindings } from '../../report/writers/report-view.ts';
import type { Settings } from '../../settings/settings.ts';
import { scopeOf } from '../../stored/typed-url.ts';
import { givenIn, inSettingsWords } from '../settings-form.ts';
import { type FindingTable, type Rules, tableOf } from './finding-table.ts';

export interface Overview {
  origin: string;
  verdict: string;
  tone: string;
  /** Markup, as `report.html` has it. */
  headline: string;
  glance: string;
  /** The problems that are open: by rule, by owner, and those that are new. */
  byRule: Record<string, number>;
  byOwner: [owner: string, count: number][];
  fresh: number;
  /** Those that the verdict does not count. */
  others: number;
  report: Pick<Report, 'startedAt' | 'finishedAt' | 'gaps' | 'notes' | 'stoppedBy' | 'whyInconclusive'>;
  /** How it was run. `command` is present if only the command can do so again. */
  given: ReturnType<typeof givenIn>;
  owners: Settings['owners'];
  loggedIn: boolean;
  command?: string;
}

/** As much of a report's view as its headline and its figures need, after what was accepted or fixed since. */
function viewOf({ report, groups }: FindingTable): ReportView {
  const scope = scopeOf(report);
  const findings: Record<string, RuleFindings> = {};
  const counts = { ...report.counts };
  for (const { rule, fault, places } of groups.values()) {
    findings[rule.id] ??= { items: [], total: 0, openPlaces: 0, links: { internal: 0, external: 0, accepted: 0 } };
    const { links } = findings[rule.id] as RuleFindings;
    const has = (wanted: string): boolean => places.some(({ state }) => state === wanted);
    const isInternal = !/^https?:\/\//.test(fault.url) || scope.isSite(fault.url);
    if (has('open')) links[isInternal ? 'internal' : 'external']++;
    else if (has('accepted')) links.accepted++;
    else if (rule.id === 'dead') counts[isInternal ? 'dead' : 'externalDead']--;
  }
  const distinct = report.distinct ?? { pages: report.kinds.html ?? 0, words: report.words };
  return { findings, report: { ...upgraded(report), counts, distinct, gate: { failed: 0 } } } as unknown as ReportView;
}

function commandOf(report: StoredReport): string | undefined {
  if (report.list) return `sitecensus check ${report.list.file ?? 'LIST'}`;
  if (upgraded(report).folderUrls.length === 0) return undefined;
  return `sitecensus crawl ${report.folders?.map(({ path }) => path).join(' ') ?? 'FOLDER'}`;
}

export async function overview({ path, rules }: { path: string; rules: Rules }): Promise<Overview> {
  const table = (await tableOf(path)).under(rules);
  const view = viewOf(table);
  const byOwner = new Map<string, number>();
  let [fresh, others] = [0, 0];
  for (const { rule, places } of table.groups.values()) {
    const open = isForEditors(rule) ? places.filter(({ state }) => state === 'open') : [];
    if (open.some(({ isNew }) => isNew)) fresh++;
    if (open.length > 0 && rule.severity !== 'error') others++;
    for (const owner of new Set(open.map(({ owner = '/' }) => owner)))
      byOwner.set(owner, (byOwner.get(owner) ?? 0) + 1);
  }
  const { startedAt, finishedAt, gaps, notes, stoppedBy, whyInconclusive, loggedIn = false } = view.report;
  const command = commandOf(table.report);
  const worded = (message: string): string => (command ? message : inSettingsWords(message));
  const byRule = Object.entries(view.findings).map(([id, { links }]) => [id, links.internal + links.external]);
  return {
    origin: table.origin,
    verdict: verdict(view),
    tone: toneOf(view),
    headline: String(renderHeadline(view)),
    // Its links lead to parts of report.html.
    glance: String(renderGlance(view)).replace(/<\/?a\b[^>]*>/g, ''),
    byRule: Object.fromEntries(byRule),
    byOwner: [...byOwner].sort((a, b) => b[1] - a[1]),
    fresh,
    others,
    report: {
      startedAt,
      finishedAt,
      gaps,
      notes: notes.map(worded),
      stoppedBy,
      whyInconclusive: whyInconclusive && worded(whyInconclusive),
    },
    given: givenIn(table.report),
    owners: table.settings.owners,
    loggedIn,
    command,
  };
}
