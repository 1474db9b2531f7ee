import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';

/** The least memory of which half holds a document's thread with its own limit. */
const AMPLE_MEGABYTES = 1024;

/**
 * Lambda starts Node.js with flags that give the heap nearly all of the function's memory. V8 applies them to every
 * later thread too, over its `resourceLimits`, so one document could fill the function. The main heap keeps its size.
 */
export function restoreThreadLimits(functionMegabytes: number): void {
  const oldSpace = functionMegabytes < AMPLE_MEGABYTES ? Math.floor(functionMegabytes / 2) : 0;
  setFlagsFromString(`--max-old-space-size=${oldSpace}`);
  setFlagsFromString('--max-semi-space-size=0');
}

/**
 * Lambda lets a process that crashes dump its memory into /tmp. A browser's would fill that, and keep one crawl's page
 * for the next. Node.js can't set the limit, so this gives a script that does, and then becomes the program.
 */
export async function withoutCoreFiles(program: string): Promise<string> {
  const script = join(tmpdir(), 'without-core-files');
  const quoted = `'${program.replaceAll("'", "'\\''")}'`;
  await writeFile(script, `#!/bin/sh\nulimit -c 0\nexec ${quoted} "$@"\n`, { mode: 0o700 });
  return script;
}
