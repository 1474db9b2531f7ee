import { damageOf, findReport } from '../format/read-rows.ts';
import { isInconclusive, type StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { isAlike, type RunScope } from '../report/likeness.ts';

/** Where a run's report is. `name` is its path, or its prefix on a stack. */
export interface Run {
  name: string;
  folder: Folder;
}

/** A run to compare with. Its `damaged` files are left out of the comparison. */
export interface Baseline extends Run {
  id: string;
  damaged?: string[];
}

/** What is audited again and again, with its settings: a folder of reports on this machine, a schedule on a stack. */
export interface Site extends RunScope {
  name: string;
  /** Newest first. */
  runs(): Promise<Run[]>;
  /** News needs a baseline, so a run that a limit cut serves until there is a complete one. */
  wantsNews: boolean;
  /** Why a like run cannot serve, if it cannot. */
  faultOf(folder: Folder, report: StoredReport): Promise<string | undefined>;
}

export interface Choice {
  baseline?: Baseline;
  /** Why runs were passed over that might have served. */
  notes?: string[];
}

/** The run that is `named`, or `false` for none. By default the site's last that is complete, alike and sound. */
export async function chooseBaseline(site: Site, named?: Baseline | false): Promise<Choice> {
  if (named !== undefined || site.settings.baseline === false) return { baseline: named || undefined, notes: [] };
  // Of the runs that have one fault, the newest is named.
  const notes = new Map<string, string>();
  const passOver = ({ name }: Run, fault: string): null => {
    if (!notes.has(fault)) notes.set(fault, `The report in ${name} was passed over. ${fault}`);
    return null;
  };
  for await (const [run, report] of likeRuns(site, passOver)) {
    const fault = await site.faultOf(run.folder, report);
    if (!fault) return { baseline: { ...run, id: report.id }, notes: [...notes.values()] };
    passOver(run, fault);
  }
  return { notes: [...notes.values()] };
}

/** The complete ones first. */
async function* likeRuns(site: Site, passOver: (run: Run, fault: string) => null): AsyncGenerator<[Run, StoredReport]> {
  const cut: [Run, StoredReport][] = [];
  for (const run of await site.runs()) {
    const report = await findReport(run.folder, 'The baseline').catch((error) => passOver(run, damageOf(error)));
    if (!report || isInconclusive(report) || !isAlike(report, site)) continue;
    if (report.complete) yield [run, report];
    else cut.push([run, report]);
  }
  if (site.wantsNews) yield* cut;
}
