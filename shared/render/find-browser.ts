import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const ON_PATH = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const ON_MAC = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) => `${name}.app/Contents/MacOS/${name}`);
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function within(folders: (string | undefined)[], names: string[]): string[] {
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));
}

/** `CHROME_PATH`, or else an installed Chrome, Chromium or Edge. A wrong `CHROME_PATH` is not made up for. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const installed = [
    ...within(env.PATH?.split(delimiter) ?? [], ON_PATH),
    ...within(['/Applications', env.HOME && join(env.HOME, 'Applications')], ON_MAC),
    ...within([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], ON_WINDOWS),
  ];
  return (env.CHROME_PATH ? [env.CHROME_PATH] : installed).find((path) => existsSync(path));
}
