import { counted, grouped } from '../shared/report/wording.ts';
import type { IndexOptions } from '../shared/stored/index-file.ts';
import { ProgressDisplay } from './progress-display.ts';

/** Shows how far the index is, if `ask` has to build it. */
export async function withProgress<Answer>(
  ask: (options: IndexOptions, end: () => void) => Promise<Answer>,
): Promise<Answer> {
  let display: ProgressDisplay | undefined;
  const end = (): void => {
    display?.end();
    display = undefined;
  };
  const onProgress = (done: number, total: number): void => {
    display ??= new ProgressDisplay(process.stderr);
    display.show(`Indexing the report, which is done once: ${grouped(done)} of ${counted(total, 'file')}`);
  };
  return ask({ onProgress }, end).finally(end);
}
