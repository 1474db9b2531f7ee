import { upgraded } from '../format/read-rows.ts';
import { isInconclusive, type StoredReport } from '../format/report-format.ts';
import { RULES } from '../rules/rules.ts';
import { type Settings, SettingsError } from '../settings/settings.ts';

/** Which findings fail a run. */
export interface FailPolicy {
  /** Ids of rules. */
  failOn: string[];
  /** Only those that the baseline doesn't have. */
  onlyNew: boolean;
}

/** Throws a `SettingsError`. The settings' own check cannot do this, since it does not know the rules. */
export function failPolicyOf({ failOn }: Pick<Settings, 'failOn'>): FailPolicy {
  if (failOn === 'none') return { failOn: [], onlyNew: false };
  const ids = RULES.map(({ id }) => id);
  const names = (failOn === 'new' ? 'new,dead' : failOn).split(',');
  if (!names.every((name) => name === 'new' || ids.includes(name)))
    throw new SettingsError('failOn', `takes any of ${ids.join(', ')} and new, or none alone`);
  return { failOn: ids.filter((id) => names.includes(id)), onlyNew: names.includes('new') };
}

/** Failing on new breakage needs a baseline that the user chose, not the default one. */
export function checkFailOn(settings: Settings, baseline: string | false | undefined): void {
  if (failPolicyOf(settings).onlyNew && !baseline) throw new SettingsError('failOn', '"new" needs --baseline');
}

/** What the command exits with. */
export function exitCodeOf(report: StoredReport): 0 | 1 | 2 {
  if (isInconclusive(report)) return 2;
  return upgraded(report).gate.failed > 0 ? 1 : 0;
}
