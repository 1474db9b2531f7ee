import { hasFile, type UpgradedReport, upgraded } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { ProblemRecord, UrlRow } from '../../format/row-format.ts';
import type { Folder } from '../../model/ports.ts';
import { dead } from '../../rules/dead.ts';
import { isProblem, type Rule } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import { type Settings, SettingsError } from '../../settings/settings.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { failPolicyOf } from '../fail-on.ts';

/** Such a link is part of the site's template, so every new page has it too. */
export const isOnMostPages = (holders: number, baseline: UpgradedReport): boolean =>
  2 * holders >= (baseline.kinds.html ?? 0);

/** A link such as `#main` has another URL on each page that holds it. */
const ownFragment = ({ url, page }: ProblemRecord): string | null =>
  url.startsWith(`${page}#`) ? url.slice(page.length) : null;

const fileOf = (rule: Rule): string | null =>
  rule.isAdvice ? 'advice.jsonl' : isProblem(rule) ? 'problems.jsonl' : null;

/** Whether only `problems.jsonl` or `advice.jsonl` can tell which findings of a rule a report has. */
function needsRows(rule: Rule, { counts, advice }: UpgradedReport): boolean {
  if (rule.isAdvice) return (advice[rule.id] ?? 0) > 0;
  return rule !== dead && !rule.checkRow && (!rule.count || Reflect.get(counts, rule.count.key) > 0);
}

/** Says before the crawl that a baseline is not enough for `--fail-on new`. Throws a `SettingsError`. */
export async function checkBaselineTells(
  settings: Settings,
  folder: Folder,
  stored: StoredReport,
  damage: Map<string, string>,
): Promise<void> {
  const report = upgraded(stored);
  const { failOn, onlyNew } = failPolicyOf(settings);
  for (const rule of onlyNew ? RULES.filter((rule) => failOn.includes(rule.id) && needsRows(rule, report)) : []) {
    const file = fileOf(rule);
    if (!file || (!damage.has(file) && (await hasFile(folder, file)))) continue;
    const why = damage.get(file) ?? `The baseline holds no ${file}.`;
    throw new SettingsError('failOn', `cannot tell which ${rule.wording.noun}s are new. ${why}`);
  }
}

/** The baseline's findings as fingerprints, which tell whether one of this run is new. */
export class KnownFindings {
  missingFiles: string[] = [];
  private readonly urls = new FingerprintSet();
  private readonly places = new FingerprintSet();
  private readonly ownFragments = new FingerprintSet();
  private readonly ownFragmentPages = new Column(Int32Array);

  addRow(row: UrlRow): void {
    for (const { id, checkRow } of RULES) if (checkRow?.(row)) this.urls.add(`${id} ${row.url}`);
  }

  addAdvice(rule: string, url: string): void {
    this.urls.add(`${rule} ${url}`);
  }

  /** `false` if it is known to repeat one on the same page. */
  addProblem(found: ProblemRecord): boolean {
    const { type, url, page } = found;
    this.urls.add(`${type} ${url}`);
    const fragment = ownFragment(found);
    if (type !== dead.id && fragment === null) return true;
    if (this.places.repeats(`${url}\n${page}`)) return false;
    if (fragment !== null) this.ownFragmentPages.add(this.ownFragments.add(fragment), 1);
    return true;
  }

  /** Why the baseline cannot say which findings of a rule are new, if it cannot. */
  whyUntold(rule: Rule, baseline: UpgradedReport): string | null {
    if (rule.whyOff?.(baseline.settings) || (rule.isAdvice && baseline.advice[rule.id] === undefined))
      return 'did not look for them';
    const file = fileOf(rule);
    const isUnlisted = file === null || this.missingFiles.includes(file);
    return isUnlisted && needsRows(rule, baseline) ? 'does not list them' : null;
  }

  has(found: ProblemRecord, baseline: UpgradedReport): boolean {
    if (this.urls.find(`${found.type} ${found.url}`) >= 0) return true;
    const pages = this.ownFragmentPages.get(this.ownFragments.find(ownFragment(found) ?? ''));
    return pages > 1 && isOnMostPages(pages, baseline);
  }

  heldDeadLink({ url, page }: ProblemRecord): boolean {
    return this.places.find(`${url}\n${page}`) >= 0;
  }
}
