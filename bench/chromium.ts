import { type Browser, chromium } from 'playwright-core';
import { SWITCHES } from '../shared/render/switches.ts';

export const NO_CHROMIUM = 'no Chromium was found: put chromium on PATH, or set CHROME_PATH';

/** With these flags the browser makes no requests of its own. */
export function launchChromium(executablePath: string): Promise<Browser> {
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
    // Or else each new page also loads parts of the browser's own window.
    ...SWITCHES.filter((flag) => flag.startsWith('--disable-features=')),
  ];
  return chromium.launch({ executablePath, args });
}
