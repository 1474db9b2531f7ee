import { range } from '../../support/site.ts';

export const SITE = 'https://example.edu';

export const excerpt = (items, total = items.length) => ({ items, total });

export const finding = (path, more = {}) => ({
  url: SITE + path,
  internal: true,
  status: 404,
  reason: 'http-error',
  fix: null,
  isNew: false,
  isAccepted: false,
  failures: 1,
  pages: 1,
  places: excerpt([{ page: `${SITE}/`, line: 3, text: 'go' }]),
  ...more,
});

export const listed = (path, more = {}) => ({
  url: SITE + path,
  outcome: 'ok',
  status: 200,
  reason: null,
  kind: 'html',
  bytes: 2000,
  depth: 1,
  title: null,
  ...more,
});

const tallied = (list) => ({
  ...list,
  links: { internal: list.total, external: 0, accepted: 0 },
  openPlaces: list.items.reduce((sum, { places }) => sum + places.total, 0),
});

/** The view of a healthy site of one page, with `lists` and `report` laid over it. */
export function sampleView({ dead, fragment, malformed, unsure, suspected, ...lists } = {}, report = {}) {
  const empty = (...names) => Object.fromEntries(names.map((name) => [name, excerpt([])]));
  const zeros = ['external', 'externalDead', 'unsure', 'skipped', 'brokenFragments', 'malformed', 'redirects'];
  return {
    findings: Object.fromEntries(
      Object.entries({ dead, fragment, malformed, unsure, suspected }).map(([id, list]) => [id, list && tallied(list)]),
    ),
    ...empty('judged', 'redirects', 'orphans', 'duplicates', 'largest', 'documents'),
    skipped: {},
    changes: empty('newlyDead', 'fixed', 'added', 'removed', 'edited'),
    ...empty('unedited'),
    wordPages: [],
    urls: excerpt([listed('/')]),
    ...lists,
    report: {
      format: 1,
      generator: 'sitecensus/0.1.0',
      id: 'run-1',
      startUrls: [`${SITE}/`],
      hosts: ['example.edu'],
      startedAt: '2026-03-02T06:00:00.000Z',
      finishedAt: '2026-03-02T06:01:30.000Z',
      complete: true,
      stoppedBy: null,
      counts: {
        ...Object.fromEntries([...zeros, 'orphans', 'suspected'].map((name) => [name, 0])),
        urls: 1,
        dead: dead?.total ?? 0,
      },
      kinds: { html: 1, doc: 0, pdf: 0 },
      bytes: { html: 2000 },
      words: {},
      documentWords: {},
      distinct: { pages: 1, words: {} },
      sections: [],
      statuses: { 200: 1 },
      depths: { 0: 1 },
      reasons: { dead: {}, unsure: {}, skipped: {} },
      gaps: [],
      gate: {
        ...{ failOn: ['dead'], onlyNew: false, passed: 0, accepted: 0, first: [] },
        ...{ failed: dead?.total ?? 0, failedByType: { dead: dead?.total ?? 0 } },
      },
      notes: [],
      settings: { concurrency: 8 },
      trend: [],
      ...report,
    },
  };
}

/** Every list cut short, and every optional part present. */
export function largestView() {
  const path = (kind, index) => `/departments/${kind}/2019/annual-report-of-the-committee-${index}.html`;
  const urls = (kind, length) => range(length, (index) => SITE + path(kind, index));
  const places = (seed) =>
    range(25, (index) => ({ page: SITE + path('news', seed * 25 + index), line: 40 + index, text: `Report ${seed}` }));
  const findings = (kind, length, more) =>
    excerpt(
      range(length, (i) => finding(path(kind, i), { pages: 3000 - i, places: excerpt(places(i), 3000), ...more(i) })),
      length * 3,
    );
  const files = (kind, length) =>
    excerpt(
      range(length, (index) => listed(path(kind, index), { title: `Page ${index}`, bytes: 9e6 - index * 1000 })),
      100_000,
    );
  const words = ['net', 'research', '网络'];
  const started = (week) => new Date(Date.UTC(2025, 0, 13 + 7 * week, 6)).toISOString();
  const lists = {
    dead: findings('gone', 2000, (i) => ({
      isNew: i % 4 === 0,
      deadSince: started(i % 50),
      fix: i % 3 === 0 ? SITE + path('moved', i) : null,
      ...(i % 5 === 2 && {
        url: `https://old-${i}.example.org/`,
        internal: false,
        status: null,
        reason: 'host-not-found',
      }),
    })),
    fragment: findings('parts', 1000, () => ({ status: 200, reason: 'missing-fragment' })),
    malformed: findings('typos', 1000, (i) => ({ url: `http://exa mple/${i}`, status: null, reason: 'malformed-url' })),
    unsure: findings('slow', 1000, (i) =>
      i % 2 ? { status: null, reason: 'timeout' } : { status: 403, reason: 'bot-wall' },
    ),
    suspected: findings('soft', 1000, () => ({ status: 200, reason: 'soft-404' })),
    skipped: { robots: excerpt(urls('private', 200), 900), 'max-urls': excerpt(urls('far', 200), 5000) },
    changes: Object.fromEntries(
      ['newlyDead', 'fixed', 'added', 'removed', 'edited'].map((c) => [c, excerpt(urls(c, 500), 700)]),
    ),
    unedited: excerpt(
      urls('old', 500).map((url) => ({ url, title: 'Old', editedAt: '2019-05-01T00:00:00.000Z', isSeen: false })),
      700,
    ),
    wordPages: words.map((word) => ({
      word,
      documents: excerpt([]),
      pages: excerpt(
        urls('words', 20).map((url, i) => ({ url, title: `Page ${i}`, count: 90 - i })),
        400,
      ),
    })),
    redirects: excerpt(
      range(500, (i) => ({ hops: urls(`hop${i}`, 3), status: 301, pages: 2 })),
      800,
    ),
    orphans: files('lost', 500),
    duplicates: excerpt(
      range(200, (i) => excerpt(urls(`copy${i}`, 10), 14)),
      300,
    ),
    largest: files('big', 50),
    urls: files('all', 5000),
  };
  const { counts } = sampleView().report;
  return sampleView(lists, {
    complete: false,
    stoppedBy: 'max-urls',
    counts: { ...counts, urls: 100_000, dead: 4800, external: 9000, externalDead: 1200, unsure: 3000, skipped: 5900 },
    kinds: { html: 61_000, image: 20_000, pdf: 4000, doc: 700 },
    bytes: { html: 2.1e9, image: 4e9, pdf: 9e9, doc: 2e8 },
    words: Object.fromEntries(words.map((word) => [word, 1234])),
    statuses: { 200: 85_700, 301: 800, 404: 4700, 500: 100 },
    depths: { 0: 1, 1: 80, 2: 4000, 3: 60_000, '20+': 12, orphan: 500 },
    reasons: { dead: {}, unsure: {}, skipped: { robots: 900, 'max-urls': 5000 } },
    notes: ['robots.txt asks for a delay of 1 s between requests.'],
    changes: {
      ...{ newlyDead: 700, fixed: 700, added: 700, removed: 700, edited: 700 },
      ...{
        baseline: { id: 'run-0', startedAt: started(58) },
        counts: { urls: 12 },
        kinds: { html: -3 },
        words: { net: 7 },
      },
    },
    trend: range(60, (i) => ({
      startedAt: started(i),
      complete: i < 59,
      urls: 100_000,
      pages: 50_000 + i * 186,
      dead: 9000 - i * 50 - (i % 7) * 200,
    })),
    cost: { estimate: true, usd: 0.0912, usage: { writes: 100_000, gigabyteSeconds: 812.5 }, prices: 'us-east-1' },
  });
}
