import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, readlink, rmdir, stat, writeFile } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CensusError } from '../model/census-error.ts';
import { removeFile } from '../storage/held-file.ts';
import { hasCode, ifMissing } from './durable-file.ts';

// Other processes go by these times, so they are real ones and not the crawl's `Clock`.
const HEARTBEAT_MS = 1000;
const LEASE_MS = 30_000;

/** The name says who holds it, so that there is no moment at which a lock exists and is unsigned. */
export const LOCK_FILE = /^sitecensus-(\w+)-(\d+)-(\d+)-\w+\.lock$/;

interface Holder {
  /** The same for processes that see each other's ids: those of one machine, or of one container. */
  machine: string;
  pid: number;
  /** Tells it from a later process with its id: its start in Linux's ticks, or else the boot in seconds. */
  born: number;
}

const bootSecond = (): number => Math.round(Date.now() / 1000 - uptime());
const orEmpty = (text: Promise<string>): Promise<string> => text.catch(() => '');

async function linuxProcess(pid: number): Promise<{ isZombie: boolean; born: number } | null> {
  // A new pid namespace may have been left with the /proc of the one around it.
  if ((await orEmpty(readlink('/proc/self'))) !== String(process.pid)) return null;
  const line = await orEmpty(readFile(`/proc/${pid}/stat`, 'utf8'));
  // proc(5): the state is field 3, and the start is field 22.
  const fields = line.slice(line.lastIndexOf(') ') + 2).split(' ');
  return line ? { isZombie: fields[0] === 'Z', born: Number(fields[19]) } : null;
}

async function thisProcess(): Promise<Holder> {
  const linux = await linuxProcess(process.pid);
  const boot = await orEmpty(readFile('/proc/sys/kernel/random/boot_id', 'utf8'));
  const namespace = await orEmpty(readlink('/proc/self/ns/pid'));
  return {
    machine: createHash('sha256').update([hostname(), boot, namespace, !linux].join()).digest('hex').slice(0, 16),
    pid: process.pid,
    born: linux?.born ?? bootSecond(),
  };
}

/** `null` if that can't be seen from here. */
async function isAlive({ machine, pid, born }: Holder, self: Holder): Promise<boolean | null> {
  if (machine !== self.machine) return null;
  if (!(await isRunning(pid))) return false;
  const linux = await linuxProcess(pid);
  if (linux) return linux.born === born;
  return pid !== self.pid && Math.abs(born - bootSecond()) < 60 ? true : null;
}

async function isRunning(pid: number): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
  // A killed process that nobody has waited for still takes signals.
  return !(await linuxProcess(pid))?.isZombie;
}

/**
 * Gives a folder to one run at a time. Each contender first adds its own file and then looks for others, so of two that
 * start together at least one sees the other, and steps back. A holder that can't be seen from here, as in another
 * container, shows that it lives by writing to its file.
 */
export class FolderLock {
  private readonly heartbeat: NodeJS.Timeout;

  private constructor(
    private readonly folder: string,
    private readonly file: string,
    private readonly name: string,
  ) {
    const beat = (): Promise<void> => writeFile(file, '.', { flag: 'r+' }).catch(() => {});
    this.heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  }

  /** Waits, for at most one lease, only while it is open whether the holder lives. `name` is for messages. */
  static async take(folder: string, name: string): Promise<FolderLock> {
    const self = await thisProcess();
    const inUse = (who: string): CensusError => new CensusError(`${name} is in use by another crawl (${who}).`);
    const firstSeen = new Map<string, number>();
    for (; ; await sleep(50 + Math.random() * 200)) {
      const own = `sitecensus-${self.machine}-${self.pid}-${self.born}-${randomUUID().slice(0, 8)}.lock`;
      const file = join(folder, own);
      await mkdir(folder, { recursive: true });
      // A run that has just ended may have removed the folder again.
      if ((await writeFile(file, '.').catch(ifMissing(null))) === null) continue;
      const rivals = await livingRivals(folder, own, self);
      if (rivals.length === 0) return new FolderLock(folder, file, name);
      await removeFile(file);
      // A contender's file is gone by the next round; a holder's is still there.
      for (const { lock, alive, beatAt, pid } of rivals) {
        if (!firstSeen.has(lock)) firstSeen.set(lock, beatAt);
        else if (alive || firstSeen.get(lock) !== beatAt) {
          throw inUse(alive ? `process ${pid}` : 'in another container, or on another machine');
        }
      }
    }
  }

  /** A run that was frozen for longer than its lease must not write into its successor's files. */
  check(): void {
    if (!existsSync(this.file)) throw new CensusError(`${this.name} was taken over or removed while this crawl ran.`);
  }

  /** Also removes the folder, if nothing else is in it. */
  async release(): Promise<void> {
    clearInterval(this.heartbeat);
    await removeFile(this.file);
    await rmdir(this.folder).catch(() => {});
  }
}

interface Rival {
  lock: string;
  pid: number;
  alive: boolean | null;
  beatAt: number;
}

/** Removes the locks of the dead. */
async function livingRivals(folder: string, own: string, self: Holder): Promise<Rival[]> {
  // The file system's clock, since those of two machines may differ.
  const now = (await stat(join(folder, own))).mtimeMs;
  const rivals: Rival[] = [];
  for (const lock of await readdir(folder)) {
    const [, machine, pid, born] = LOCK_FILE.exec(lock) ?? [];
    if (machine === undefined || lock === own) continue;
    const alive = await isAlive({ machine, pid: Number(pid), born: Number(born) }, self);
    const beatAt = (await stat(join(folder, lock)).catch(ifMissing(null)))?.mtimeMs ?? 0;
    if (alive ?? Math.abs(now - beatAt) < LEASE_MS) rivals.push({ lock, pid: Number(pid), alive, beatAt });
    else await removeFile(join(folder, lock));
  }
  return rivals;
}
