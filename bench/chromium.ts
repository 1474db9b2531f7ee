import { type Browser, chromium } from 'playwright-core';

export const NO_CHROMIUM = 'no Chromium was found: put chromium on PATH, or set CHROME_PATH';

/** With these flags the browser makes no requests of its own. */
export function launchChromium(executablePath: string): Promise<Browser> {
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
  ];
  return chromium.launch({ executablePath, args });
}
