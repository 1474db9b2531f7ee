import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from './devtools.ts';

const PROCESS_MEGABYTES = 1024;
const MEMORY_CHECK_MS = 200;

async function statusOf(id: number, field: 'RssAnon' | 'PPid'): Promise<number> {
  const status = await readFile(`/proc/${id}/status`, 'latin1').catch(() => '');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/** A browser in a container numbers its processes for itself, so a number may be some other program's here. */
async function isOurs(id: number): Promise<boolean> {
  const parent = await statusOf(id, 'PPid');
  return parent === process.pid || (parent > 1 && (await isOurs(parent)));
}

/** The heap's limit does not cover buffers or the DOM. Tabs share no process, so only one page is lost. */
export async function limitMemory(browser: Session): Promise<void> {
  for (;;) {
    const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
    for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
      if ((await statusOf(id, 'RssAnon')) <= PROCESS_MEGABYTES * 1024 || !(await isOurs(id))) continue;
      try {
        process.kill(id, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
    }
    await sleep(MEMORY_CHECK_MS, undefined, { ref: false });
  }
}
