import { shell } from './app.ts';
import { asPdf, pdf } from './documents.ts';
import { anchors, answer, typed } from './site.ts';

const LINKS = ['/a#nowhere', '/skip', '/gone', '/known', '/b?utm=1', '/closed', '/paper.pdf', '/app'];

/** A site on which each option makes a difference. */
export const pagesFor = (otherSite) => ({
  '/': `net ${anchors(...LINKS, otherSite)}`,
  '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /closed'),
  '/sitemap.xml': ({ headers }) =>
    typed('application/xml', `<urlset><url><loc>http://${headers.host}/orphan</loc></url></urlset>`),
  '/a': anchors('/deep'),
  '/paper.pdf': asPdf(pdf([{ lines: ['net'] }])),
  '/app': shell(''),
  '*': ({ url }) => (/^\/(skip|b\b|closed|deep|orphan)/.test(url) ? `page ${url}` : answer(404)),
});

const wasAsked = (path) => (seen) => seen.log.some((request) => request.path === path);
const isSkipped = (path, why) => (seen) => seen.row(path)?.reason === why;
const sent = (name, value) => (seen) => seen.log.every(({ headers }) => headers[name] === value);
/** The tests of pacing and of limits show the effect. It takes time, so here the crawl only has to have the value. */
const held = (key, value) => ({ value, shows: (seen) => seen.report.settings[key] === value });

/**
 * Settings that can stand together, each with the sign by which a run shows that it was obeyed. A run is seen as its
 * `report`, a `row` of it by path, its `warc` files' text, and the site's `log`.
 */
export const EFFECTS = [
  {
    words: { value: ['net'], shows: (seen) => seen.report.words.net === 1 },
    maxDepth: { value: 1, shows: isSkipped('/deep', 'max-depth') },
    exclude: { value: ['/skip'], shows: isSkipped('/skip', 'excluded') },
    dropParams: { value: ['utm'], shows: wasAsked('/b') },
    render: { value: 'never', shows: (seen) => seen.row('/app').outcome === 'ok' && !seen.row('/app').rendered },
    fragments: { value: false, shows: (seen) => seen.report.counts.brokenFragments === 0 },
    documents: { value: false, shows: (seen) => seen.row('/paper.pdf').documentWords === undefined },
    store: { value: false, shows: (seen) => seen.warc === '' },
    ignoreRobots: { value: true, shows: wasAsked('/closed') },
    headers: { value: { 'X-Key': 'k' }, shows: sent('x-key', 'k') },
    userAgent: { value: 'parity', shows: sent('user-agent', 'parity') },
    accept: { value: [{ url: '/known', until: '2999-01-01' }], shows: (seen) => seen.report.gate.accepted === 1 },
    owners: { value: { 'Web / 网': ['/*'] }, shows: (seen) => seen.report.owners?.[0].problems > 0 },
    concurrency: held('concurrency', 3),
    timeout: held('timeout', 25),
    maxTime: held('maxTime', 500),
  },
  {
    focus: { value: ['net'], shows: (seen) => seen.warc.includes('net') && !seen.warc.includes('page /skip') },
    order: held('order', 'best'),
    rate: held('rate', 200),
    maxUrls: { value: 5, shows: (seen) => seen.report.stoppedBy === 'max-urls' },
    include: { value: ['/*o*', '/a', '/b*', '/skip', '*.pdf'], shows: isSkipped('/app', 'excluded') },
    external: { value: false, shows: (seen) => seen.report.reasons.skipped.external === 1 },
    sitemap: { value: false, shows: (seen) => !wasAsked('/sitemap.xml')(seen) },
    failOn: { value: ['fragment'], shows: (seen) => String(Object.keys(seen.report.gate.failedByType)) === 'fragment' },
    archive: { value: true, shows: (seen) => seen.warc.includes('WARC-Type: request') },
    maxFileMb: held('maxFileMb', 10),
    maxArchiveMb: held('maxArchiveMb', 100),
    fresh: held('fresh', true),
    quiet: held('quiet', true),
  },
];

/** A stack answers these values with a 400 that says why. */
export const REFUSED = [
  ['urls', ['./public'], /a folder or a file, which a stack cannot reach/],
  ['urls', ['C:\\site\\README.md'], /a folder or a file/],
  ['baseUrl', 'https://a.example/', /for a folder, which a stack cannot reach/],
  ['render', 'always', /Deploy it with render: true/],
  ['quiet', false, /tells only news/],
];

/** By the end-to-end test that shows it at work, through the API and in a schedule. */
export const SHOWN_ELSEWHERE = {
  notify: 'news',
  login: 'log-in',
  user: 'log-in',
  password: 'log-in',
  expect: 'log-in',
};

export const settingsOf = (effects) =>
  Object.fromEntries(Object.entries(effects).map(([key, { value }]) => [key, value]));

/** The options whose effect a run shows. */
export function obeyed(effects, { report, row, warc }, { log }) {
  const seen = { report, row, log, warc: warc() };
  return Object.keys(effects).filter((key) => effects[key].shows(seen));
}
