import { damageOf, findReport } from '../format/read-rows.ts';
import { isInconclusive, type StoredReport } from '../format/report-format.ts';
import type { Folder } from '../model/ports.ts';
import { isAlike, type Subject } from './likeness.ts';

export interface EarlierRun {
  /** What to call it in a message. */
  name: string;
  folder: Folder;
  report: StoredReport;
}

export interface Choice {
  baseline: EarlierRun | null;
  /** Why runs were passed over that might have served. */
  notes: string[];
}

export interface Demands {
  /** News needs a baseline, so a run that a limit cut serves until there is a complete one. */
  takesCut: boolean;
  /** What a report must be beside alike. */
  fits?(report: StoredReport): boolean;
  /** Why a like run cannot serve, if it cannot. */
  faultOf(run: EarlierRun): Promise<string | undefined>;
}

/** The run to compare with if none is named: the first of `places`, newest first, that is complete, alike and sound. */
export async function defaultBaseline(
  places: Omit<EarlierRun, 'report'>[],
  subject: Subject,
  { takesCut, fits = () => true, faultOf }: Demands,
): Promise<Choice> {
  const notes: string[] = [];
  const passOver = (name: string, fault: string): null => {
    notes.push(`The report in ${name} was passed over. ${fault}`);
    return null;
  };
  const isUsable = async (run: EarlierRun): Promise<boolean> => {
    const fault = await faultOf(run);
    if (fault) passOver(run.name, fault);
    return !fault;
  };

  const cut: EarlierRun[] = [];
  for (const place of places) {
    const report = await findReport(place.folder, 'The baseline').catch((error) =>
      passOver(place.name, damageOf(error)),
    );
    if (!report || isInconclusive(report) || !isAlike(report, subject) || !fits(report)) continue;
    const run = { ...place, report };
    if (!report.complete) cut.push(run);
    else if (await isUsable(run)) return { baseline: run, notes };
  }
  for (const run of takesCut ? cut : []) if (await isUsable(run)) return { baseline: run, notes };
  return { baseline: null, notes };
}
