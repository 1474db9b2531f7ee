import { type ChildProcess, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { makeBrowserFolder, removeAbandonedFolders } from './browser-folder.ts';
import { Connection } from './devtools.ts';
import { limitMemory } from './memory-limit.ts';
import { SWITCHES } from './switches.ts';
import { within } from './within.ts';

const START_MS = 60_000;
const CLOSE_MS = 10_000;
const MOST_LOG_CHARACTERS = 4000;
/** Chromium keeps a socket inside, whose whole path may have 107 bytes. A longer one is given as the working directory. */
const LONGEST_TMPDIR = 60;
/** With a process group of its own, the browser gets none of the terminal's signals, and can be killed whole. */
const HAS_GROUP = process.platform !== 'win32';

export interface BrowserBuild {
  path: string;
  args?: string[];
  /** What it can't start without. It gets none of this process's variables. */
  env?: Record<string, string>;
}

/** One running browser, with a home folder that is gone once it is. */
export interface Chromium {
  connection: Connection;
  close(): Promise<void>;
}

function kill(child: ChildProcess): void {
  try {
    if (HAS_GROUP && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

export async function launchChromium({ path, args = [], env }: BrowserBuild): Promise<Chromium> {
  await removeAbandonedFolders();
  const home = await makeBrowserFolder();
  // The sandbox refuses to run as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const profile = `--user-data-dir=${join(home, 'profile')}`;
  const hasRoom = process.platform !== 'linux' || Buffer.byteLength(home) <= LONGEST_TMPDIR;
  const [cwd, TMPDIR] = hasRoom ? [undefined, home] : [home, '.'];
  const child = spawn(resolve(path), ['--headless', ...sandbox, ...args, ...SWITCHES, profile], {
    cwd,
    env: { HOME: home, TMPDIR, ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    detached: HAS_GROUP,
  });
  let log = '';
  const note = (text: unknown): void => {
    log = `${log}${text}`.slice(-MOST_LOG_CHARACTERS);
  };
  child.on('error', note).stderr?.on('data', note);
  const ended = new Promise((end) => child.on('close', end));
  const remove = (): void => {
    process.off('exit', remove);
    kill(child);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', remove);

  const connection = new Connection(child.stdio[3] as Writable, child.stdio[4] as Readable);
  const { browser } = connection;
  // It has nothing to save. One that a script runs out of our reach, as in a container, ends once its pipe is closed.
  const close = (): Promise<void> => {
    child.stdio[3]?.destroy();
    kill(child);
    return within(CLOSE_MS, ended).then(remove, remove);
  };
  try {
    // Tabs learn from this of what their pages start.
    const filter = ['page', 'shared_worker', 'service_worker'].map((type) => ({ type }));
    await within(START_MS, browser.setMaxListeners(0).send('Target.setDiscoverTargets', { discover: true, filter }));
  } catch (cause) {
    await close();
    throw new Error(`${path} did not start\n${log}`, { cause });
  }
  // It ends with the browser.
  if (process.platform === 'linux') limitMemory(browser).catch(() => {});
  return { connection, close };
}
