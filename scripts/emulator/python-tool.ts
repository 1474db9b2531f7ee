import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Everything that the emulators install or write. Git ignores it. */
export const EMULATOR_FOLDER = fileURLToPath(new URL('../../.emulator/', import.meta.url));

const REQUIREMENTS = {
  ministack: 'ministack==1.5.33',
  localstack: 'localstack-core[runtime]==4.14.0',
  'cfn-lint': 'cfn-lint==1.64.0',
};

/** A tool can't be had here, which is no fault of the code under test. */
export class ToolUnavailable extends Error {}

/** Installs a pinned tool from PyPI into a virtual environment of its own, once. Gives the folder of its programs. */
export async function installTool(tool: keyof typeof REQUIREMENTS): Promise<string> {
  const requirement = REQUIREMENTS[tool];
  const folder = join(EMULATOR_FOLDER, `${tool}-${requirement.split('==')[1]}`);
  const programs = join(folder, process.platform === 'win32' ? 'Scripts' : 'bin');
  const stamp = join(folder, 'installed');
  if (existsSync(stamp)) return programs;

  console.error(`Installing ${requirement} into ${folder}`);
  const run = promisify(execFile);
  try {
    await rm(folder, { recursive: true, force: true });
    await run(process.env.PYTHON ?? 'python3', ['-m', 'venv', folder]);
    await run(join(programs, 'python'), [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--disable-pip-version-check',
      requirement,
    ]);
  } catch (error) {
    const cause = (error as Error).message.trim().split('\n').at(-1);
    throw new ToolUnavailable(
      `${requirement} could not be installed; it needs Python 3.10 or later and PyPI (${cause})`,
    );
  }
  await writeFile(stamp, '');
  return programs;
}
