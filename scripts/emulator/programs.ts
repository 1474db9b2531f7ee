import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { oncePerProcess } from './once-per-process.ts';

/** Everything that the emulators install or write. Git ignores it. */
export const EMULATOR_FOLDER = fileURLToPath(new URL('../../.emulator/', import.meta.url));

/** What the stack's functions run on. */
const LAMBDA_NODE = 24;

export const run = promisify(execFile);

/** A tool can't be had here, which is no fault of the code under test. */
export class ToolUnavailable extends Error {
  override readonly name = 'ToolUnavailable';
}

type Install = (folder: string) => Promise<unknown>;

/**
 * Has `install` fill a folder of that name, unless it has done so before. Gives the folder.
 * Emulators start side by side, and may want the same program.
 */
export function installOnce(name: string, install: Install): Promise<string> {
  const folder = join(EMULATOR_FOLDER, name);
  return oncePerProcess(folder, () => fill(folder, install));
}

async function fill(folder: string, install: Install): Promise<string> {
  const stamp = join(folder, 'installed');
  if (existsSync(stamp)) return folder;
  await rm(folder, { recursive: true, force: true });
  await install(folder);
  await writeFile(stamp, '');
  return folder;
}

/** A Python of that version or later. `PYTHON`, if it is set, is the only one that is tried. */
export async function findPython(least: string): Promise<string | null> {
  const check = ['-c', `import sys, ensurepip; assert sys.version_info >= (${least.replace('.', ', ')})`];
  const { PYTHON, PYENV_ROOT = join(homedir(), '.pyenv') } = process.env;
  if (PYTHON) return firstThatPasses([PYTHON], check);
  const others = versionsIn(join(PYENV_ROOT, 'versions'), 'python3').filter((path) => path.includes(`/${least}.`));
  // pyenv builds without optimisation, and LocalStack then takes a third longer.
  return (
    (await firstThatPasses([`python${least}`, 'python3'], check)) ??
    (await fromCondaForge('python', least, 'python3')) ??
    firstThatPasses(others, check)
  );
}

/** Node.js in the functions' version, or else the one that runs this. */
export async function findLambdaNode(): Promise<string> {
  const check = ['-e', `assert(process.version.startsWith('v${LAMBDA_NODE}.'))`];
  const { PATH = '', NVM_DIR = join(homedir(), '.nvm') } = process.env;
  const onPath = PATH.split(delimiter).map((folder) => join(folder, 'node'));
  const ofNvm = versionsIn(join(NVM_DIR, 'versions', 'node'), 'node');
  const found =
    (await firstThatPasses([process.execPath, ...onPath.filter(existsSync), ...ofNvm], check)) ??
    (await fromCondaForge('nodejs', String(LAMBDA_NODE), 'node'));
  if (found) return found;
  console.error(`Functions run on Node.js ${process.versions.node}. For ${LAMBDA_NODE}, put it or micromamba on PATH.`);
  return process.execPath;
}

/** A version manager's copies of a program. */
function versionsIn(folder: string, program: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((version) => join(folder, version, 'bin', program)) : [];
}

async function firstThatPasses(programs: string[], check: string[]): Promise<string | null> {
  for (const program of programs) if (await run(program, check).catch(() => null)) return program;
  return null;
}

/** `null` without micromamba, or if that fails, which is said. */
async function fromCondaForge(name: string, version: string, program: string): Promise<string | null> {
  const flags = ['--yes', '--quiet', '--override-channels', '--channel=conda-forge'];
  const install: Install = (folder) =>
    run('micromamba', ['create', ...flags, `--prefix=${folder}`, `${name}=${version}`]);
  try {
    return join(await installOnce(`${name}-${version}`, install), 'bin', program);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT') console.error(message.trim());
    return null;
  }
}
