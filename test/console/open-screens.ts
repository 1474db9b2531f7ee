import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { launchChromium } from '../../bench/chromium.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { SOON } from '../support/console.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const chromium = findBrowser();

/** A browser at a console. `noise` has each fault of a script, each refusal by the page's policy, and each request to elsewhere. */
export async function openScreens(app) {
  const browser = await launchChromium(chromium);
  const noise = [];
  async function visitor(address, options = {}) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(SOON.timeout);
    page.on('pageerror', (error) => noise.push(error.message));
    page.on(
      'console',
      (message) => message.type() === 'error' && !/status of 4/.test(message.text()) && noise.push(message.text()),
    );
    page.on('request', (asked) => asked.url().startsWith(app.address.origin) || noise.push(asked.url()));
    await page.goto(address);
    return page;
  }
  const page = await visitor(app.address.href);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const settled = () => page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.waiting'));
  return {
    page,
    noise,
    visitor,
    button,
    settled,
    close: () => browser.close(),
    see: (text) => page.getByText(text).first().waitFor(),
    menu: (name) => page.getByRole('navigation').getByRole('link', { name }).click(),
    texts: (selector) => expect.poll(() => page.locator(selector).allInnerTexts(), SOON),
    /** Fills the open dialog's fields, and sends it. */
    async answer(submit, fields = {}) {
      const dialog = page.getByRole('dialog');
      for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
      await dialog.getByRole('button', { name: submit, exact: true }).click();
    },
    async seriousFaults() {
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    },
  };
}
