import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { exportReport } from '../shared/stored/export/export.ts';
import { limitHeapOfStream } from '../shared/tables/small-heap.ts';
import { withProgress } from './index-progress.ts';
import { printable } from './printable.ts';

export async function writeExport(path: string, file: string): Promise<void> {
  await readLocalReport(path);
  limitHeapOfStream();
  // Only an exit removes the drafts.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(2));
  const { files, notes } = await withProgress((options) => exportReport(localFolder(path), file, options));
  for (const written of files) process.stdout.write(`Wrote ${printable(written)}\n`);
  for (const note of notes) process.stderr.write(`${printable(note)}\n`);
}
