import { join } from 'node:path';
import { CensusError } from '../model/census-error.ts';
import type { Census } from './report-folder.ts';

/** A crawl in which no start URL answered has a report, but no figures that a caller could use. */
export function throwIfNothingSeen(census: Census): Census {
  const { whyInconclusive, kinds } = census.report;
  if (whyInconclusive === undefined || Object.values(kinds).some((count) => count > 0)) return census;
  throw new CensusError(`${whyInconclusive} The report is ${join(census.folder, 'report.html')}`);
}
