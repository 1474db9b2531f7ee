import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CHROMIUM_PACKAGE } from '../../shared/aws/stack-deployment.ts';
import { EMULATOR_FOLDER, ToolUnavailable } from './python-tool.ts';

const VERSION = '158.0.1';

/** Installs Lambda's Chromium once, outside the project's own packages. Gives the folder for `NODE_PATH`. */
export async function installLambdaChromium(): Promise<string> {
  const folder = join(EMULATOR_FOLDER, `chromium-${VERSION}`);
  const stamp = join(folder, 'installed');
  if (!existsSync(stamp)) {
    const args = ['install', '--prefix', folder, '--no-audit', '--ignore-scripts', `${CHROMIUM_PACKAGE}@${VERSION}`];
    await promisify(execFile)('npm', args).catch((error: Error) => {
      throw new ToolUnavailable(`${CHROMIUM_PACKAGE} could not be installed. (${error.message.trim()})`);
    });
    await writeFile(stamp, '');
  }
  return join(folder, 'node_modules');
}
