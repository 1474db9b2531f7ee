import type { ProblemRecord, StoredReport, UrlRow } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { dead } from '../rules/dead.ts';
import { isProblem, type Rule } from '../rules/rule.ts';
import { RULES } from '../rules/rules.ts';
import { type Settings, SettingsError } from '../settings/settings.ts';
import { Column } from '../tables/column.ts';
import { FingerprintSet } from '../tables/fingerprint-set.ts';
import { failPolicyOf } from './fail-on.ts';

/** Such a link is part of the site's template, so every new page has it too. */
export const isOnMostPages = (holders: number, baseline: StoredReport): boolean =>
  2 * holders >= (baseline.kinds.html ?? 0);

/** A link such as `#main` has another URL on each page that holds it. */
const ownFragment = ({ url, page }: ProblemRecord): string | null =>
  url.startsWith(`${page}#`) ? url.slice(page.length) : null;

/** Whether only `problems.jsonl` or `advice.jsonl` can tell which findings of a rule a report has. */
function needsRows(rule: Rule, { counts, advice }: StoredReport): boolean {
  if (rule.isAdvice) return (advice?.[rule.id] ?? 0) > 0;
  return rule !== dead && !rule.checkRow && (!rule.count || Reflect.get(counts, rule.count.key) > 0);
}

/** Says before the crawl that a baseline is not enough for `--fail-on new`. Throws a `SettingsError`. */
export async function checkBaselineTells(
  settings: Settings,
  folder: Folder,
  report: StoredReport,
  damage: Map<string, string>,
): Promise<void> {
  const { failOn, onlyNew } = failPolicyOf(settings);
  for (const rule of onlyNew ? RULES.filter((rule) => failOn.includes(rule.id) && needsRows(rule, report)) : []) {
    const file = rule.isAdvice ? 'advice.jsonl' : isProblem(rule) ? 'problems.jsonl' : null;
    if (!file || (!damage.has(file) && (await folder.store.read(folder.prefix + file, { start: 0, end: 1 })))) continue;
    const why = damage.get(file) ?? `The baseline holds no ${file}.`;
    throw new SettingsError('failOn', `cannot tell which ${rule.wording.noun}s are new. ${why}`);
  }
}

/** The baseline's findings. `KnownDead` has the dead URLs themselves, and this the pages that held them. */
export class KnownFindings {
  /** The baseline's `problems.jsonl` is missing or damaged. */
  lacksProblemRows = false;
  /** The same for its `advice.jsonl`. */
  lacksAdviceRows = false;
  /** Its `urls.jsonl` hands on problems that it could not look at. */
  hasUnseen = false;
  private readonly urls = new FingerprintSet();
  private readonly places = new FingerprintSet();
  private readonly ownFragments = new FingerprintSet();
  private readonly ownFragmentPages = new Column(Int32Array);

  addRow(row: UrlRow): void {
    this.hasUnseen ||= row.unseenProblems !== undefined;
    for (const { id, checkRow } of RULES) if (checkRow?.(row)) this.urls.add(`${id} ${row.url}`);
  }

  addAdvice(rule: string, url: string): void {
    this.urls.add(`${rule} ${url}`);
  }

  addProblem(found: ProblemRecord): void {
    const { type, url, page } = found;
    this.urls.add(`${type} ${url}`);
    const fragment = ownFragment(found);
    if (type !== dead.id && fragment === null) return;
    if (!this.places.repeats(`${url}\n${page}`) && fragment !== null)
      this.ownFragmentPages.add(this.ownFragments.add(fragment), 1);
  }

  /** Why the baseline cannot say which findings of a rule are new, if it cannot. */
  whyUntold(rule: Rule, baseline: StoredReport): string | null {
    if (rule.whyOff?.(baseline.settings) || (rule.isAdvice && baseline.advice?.[rule.id] === undefined))
      return 'did not look for them';
    const isUnlisted = rule.isAdvice ? this.lacksAdviceRows : this.lacksProblemRows || !isProblem(rule);
    return isUnlisted && needsRows(rule, baseline) ? 'does not list them' : null;
  }

  has(found: ProblemRecord, baseline: StoredReport): boolean {
    if (this.urls.find(`${found.type} ${found.url}`) >= 0) return true;
    const pages = this.ownFragmentPages.get(this.ownFragments.find(ownFragment(found) ?? ''));
    return pages > 1 && isOnMostPages(pages, baseline);
  }

  heldDeadLink({ url, page }: ProblemRecord): boolean {
    return this.places.find(`${url}\n${page}`) >= 0;
  }
}
