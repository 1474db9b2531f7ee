import { systemClock } from '../../shared/model/clock.ts';
import { findBrowser } from '../../shared/render/find-browser.ts';
import { census } from './census.ts';

/** CI must have a browser, so there its tests fail and are not skipped. */
export const hasNoBrowser = !process.env.CI && !findBrowser();

/** A page that is empty but for what `script` puts into `app`. */
export const shell = (script) =>
  `<!doctype html><title>App</title><div id="app"></div><script>const app = document.getElementById('app'); ${script}</script>`;

/** An app that shows `views[route]`, and `views['*']` for any other route. */
export const routedApp = (views) =>
  shell(`const views = ${JSON.stringify(views)};
    app.innerHTML = views[location.hash.slice(1) || '/'] ?? views['*'].replace('$', location.hash.slice(1));`);

/** A browser knows no fake clock. */
export const renderedCensus = (site, settings = {}, options = {}) =>
  census(site, { words: ['net'], ...settings }, { clock: systemClock, ...options });
