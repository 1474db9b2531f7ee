import pMap from 'p-map';
import { OWNERS_FOLDER, type Report } from '../../format/report-format.ts';
import { ownsNoPage } from '../joining/unmatched-patterns.ts';
import type { ReportJob } from '../report-job.ts';
import { renderOwnerPage } from './html/render-report.ts';
import type { ReportView } from './report-view.ts';

/** At four bytes each, with a draft's suffix, they fit the 255 bytes of a file's name. */
const MOST_CHARACTERS = 45;
/** Windows takes these for devices, whatever extension follows. */
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

function stemOf(name: string): string {
  const stem = [...name.normalize()]
    .slice(0, MOST_CHARACTERS)
    .join('')
    .replace(/[<>:"/\\|?*#%\p{C}\p{Zl}\p{Zp}]|^\./gu, '_');
  return DEVICE.test(stem) ? `_${stem}` : stem;
}

/** A file for each name. No two are the same to a disk that ignores letter case. */
export function ownerFiles(names: string[]): string[] {
  const taken = new Set<string>();
  const isFree = (stem: string): boolean => taken.size < taken.add(stem.toLowerCase().toUpperCase()).size;
  // A name that needs no change keeps its file, whoever else is added.
  const plain = names.map((name) => stemOf(name) === name && isFree(name));
  return names.map((name, index) => {
    let stem = stemOf(name);
    for (let number = 2; !plain[index] && !isFree(stem); number++) stem = `${stemOf(name)}-${number}`;
    return `${OWNERS_FOLDER}${stem}.html`;
  });
}

/** `owners` in `report.json`. */
export function listOwners({ spec, state }: ReportJob): Report['owners'] {
  const names = Object.keys(spec.settings.owners ?? {});
  if (names.length === 0) return undefined;
  const files = ownerFiles(names);
  return [...names, null].map((name, index) => ({ name, file: files[index] ?? null, ...state.owners.figuresOf(name) }));
}

export async function writeOwnerPages(job: ReportJob, view: ReportView): Promise<void> {
  const { backend, state } = job;
  const { report } = view;
  async function write({ name, file }: NonNullable<Report['owners']>[number]): Promise<void> {
    if (name === null) return;
    const failedByType = state.owners.failuresOf(name);
    const failed = Object.values(failedByType).reduce((sum, count) => sum + count, 0);
    const page = renderOwnerPage(name, {
      ...view,
      findings: state.owners.findingsOf(name, view.findings),
      report: {
        ...report,
        // A mistyped pattern must not earn a clean bill.
        complete: report.complete && !ownsNoPage(job, name),
        gate: { ...report.gate, failed, failedByType },
        // The page has no inventory that could stand for this advice.
        documents: { ...report.documents, widespread: [] },
      },
    });
    await backend.store.write(backend.reportPrefix + file, Buffer.from(page));
  }
  // Nothing may still be writing when a failure is reported.
  await pMap(report.owners ?? [], write, { concurrency: 4, stopOnError: false }).catch(({ errors }: AggregateError) => {
    throw errors[0];
  });
}
