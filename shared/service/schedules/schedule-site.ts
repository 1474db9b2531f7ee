import { damageOf, readUrlRows } from '../../format/read-rows.ts';
import type { Store } from '../../model/ports.ts';
import type { RunScope } from '../../report/likeness.ts';
import type { Site } from '../site.ts';
import { latestPrefix, reportPrefix } from '../store-layout.ts';
import { runAt } from '../stored-report.ts';

/** `ids` are of its last run, or of several. Where their reports are gone or damaged, the schedule's own copy serves. */
export function scheduleSite(store: Store, name: string, subject: RunScope, ids: string | string[] = []): Site {
  const prefixes = ids.length === 0 ? [] : [...[ids].flat().map(reportPrefix), latestPrefix(name)];
  return {
    ...subject,
    name,
    runs: async () => prefixes.map((prefix) => runAt(store, prefix)),
    wantsNews: true,
    // There is no time to read it all here. Report passes over damage further in.
    faultOf: (folder) => readUrlRows(folder, 0).then(() => undefined, damageOf),
  };
}
