import { join } from 'node:path';
import { CHROMIUM_PACKAGE } from '../../shared/aws/stack-deployment.ts';
import { installOnce, run, ToolUnavailable } from './programs.ts';

const VERSION = '158.0.1';

/** Installs Lambda's Chromium once, outside the project's own packages. Gives the folder for `NODE_PATH`. */
export async function installLambdaChromium(): Promise<string> {
  const folder = await installOnce(`chromium-${VERSION}`, (prefix) =>
    run('npm', ['install', '--prefix', prefix, '--no-audit', '--ignore-scripts', `${CHROMIUM_PACKAGE}@${VERSION}`]),
  ).catch((error: Error) => {
    throw new ToolUnavailable(`${CHROMIUM_PACKAGE} could not be installed. (${error.message.trim()})`);
  });
  return join(folder, 'node_modules');
}
