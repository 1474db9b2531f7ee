// The entry of a thread that reads pages. It is sent the settings, and then answers each job in turn.
import { parentPort } from 'node:worker_threads';
import type { Settings } from '../shared/settings/settings.ts';
import { PageExaminer } from '../shared/worker/page-examiner.ts';
import type { PageJob } from './page-threads.ts';

parentPort?.once('message', (settings: Settings) => {
  const examiner = new PageExaminer(settings);
  parentPort?.on('message', ({ url, headers, bytes }: PageJob) => {
    try {
      parentPort?.postMessage(examiner.examine(url, { headers }, Buffer.from(bytes.buffer)));
    } catch {
      parentPort?.postMessage(null);
    }
  });
});
