import { damageOf, readUrlRows } from '../../format/read-rows.ts';
import type { Store } from '../../model/ports.ts';
import type { RunScope } from '../../report/likeness.ts';
import type { Site } from '../site.ts';
import { latestPrefix, reportPrefix } from '../store-layout.ts';
import { runAt } from '../stored-report.ts';

/** A schedule knows one run, `lastId`. Where its report is gone or damaged, the schedule's own copy serves. */
export function scheduleSite(store: Store, name: string, subject: RunScope, lastId?: string): Site {
  const prefixes = lastId === undefined ? [] : [reportPrefix(lastId), latestPrefix(name)];
  return {
    ...subject,
    name,
    runs: async () => prefixes.map((prefix) => runAt(store, prefix)),
    wantsNews: true,
    // There is no time to read it all here. Report passes over damage further in.
    faultOf: (folder) => readUrlRows(folder, 0).then(() => undefined, damageOf),
  };
}
