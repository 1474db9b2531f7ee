import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { census } from '../../support/census.ts';
import { casesOf, seeded } from '../../support/random.ts';
import { anchors, answer, range, serve, typed } from '../../support/site.ts';

const SEEDS = casesOf(15);
const RUNS = 8;
const PAGES = range(7, (index) => (index === 0 ? '/' : `/page${index}`));
const ORPHAN = PAGES.at(-1);
const TARGETS = range(6, (index) => `/target${index}`);
const BUSY = answer(429, { 'retry-after': '86400' });

/** Pages that are always there. Each links to some targets, which are dead or alive. */
function newWorld({ below, chance }) {
  const links = Object.fromEntries(PAGES.map((page) => [page, new Set(TARGETS.filter(() => chance(0.25)))]));
  for (const [index, page] of PAGES.entries()) {
    if (index > 0 && page !== ORPHAN) links[PAGES[below(index)]].add(page);
    if (index > 0 && chance(0.3)) links[page].add(PAGES[below(PAGES.length - 1)]);
  }
  return { links, alive: new Set(TARGETS.filter(() => chance(0.2))) };
}

function edit({ links, alive }, { chance, pick }) {
  const toggle = (set, item) => set.delete(item) || set.add(item);
  if (chance(0.3)) toggle(alive, pick(TARGETS));
  if (chance(0.3)) toggle(links[pick(PAGES)], pick(TARGETS));
  const corrected = pick(TARGETS);
  for (const page of chance(0.5) ? PAGES : []) if (chance(0.7)) links[page].delete(corrected);
}

/** Sets the site up for one run, and gives that run's settings. */
function stage(site, { links, alive }, { chance, below }, isClear) {
  const some = (odds) => [...PAGES.slice(1), ...TARGETS].filter(() => !isClear && chance(odds));
  for (const page of PAGES) site.pages[page] = `${page} ${anchors(...links[page])}`;
  for (const target of TARGETS) site.pages[target] = alive.has(target) ? `${target} is here` : answer(404);
  site.pages['/sitemap.xml'] =
    !isClear && chance(0.25) ? BUSY : typed('text/xml', `<urlset><url><loc>${ORPHAN}</loc></url></urlset>`);
  for (const path of some(0.1)) site.pages[path] = answer(401, { 'cf-mitigated': 'challenge' });
  const cut = isClear
    ? {}
    : [{ maxUrls: 1 + below(8) }, { maxDepth: below(3) }, { sitemap: false }, {}, {}, {}][below(6)];
  return { exclude: some(0.1), ...cut };
}

test.each(range(SEEDS, (seed) => seed))(
  'the changes of a sequence of runs agree with the truth, seed %i',
  async (seed) => {
    const random = seeded(seed);
    const world = newWorld(random);
    const site = await serve();
    /** For each URL that was dead when last judged: since when, and the pages that were seen to hold it and still do. */
    const known = new Map();
    let last = null;
    for (let index = 0; index < RUNS; index++) {
      const baseline = last?.folder;
      const isClear = index === 0 || index === RUNS - 1 || random.chance(0.15);
      const run = await census(site, stage(site, world, random, isClear), { baseline });
      const named = (change) => run.rows('changes.jsonl').flatMap((row) => (row.change === change ? [row.url] : []));
      const { counts, startedAt } = run.report;
      expect(run.urls.length).toBe(counts.urls);
      expect(named('removed').filter((url) => PAGES.includes(url) || known.has(url))).toEqual([]);
      expect(named('added').filter((url) => PAGES.includes(url) || known.has(url))).toEqual([]);

      for (const url of TARGETS) {
        const row = run.row(url);
        const holders = PAGES.filter((page) => world.links[page].has(url));
        const before = known.get(url);
        const where = `${url} in run ${index}`;
        if (baseline) expect(named('newlyDead').includes(url), where).toBe(row?.outcome === 'dead' && !before);
        if (named('fixed').includes(url)) {
          expect(before, where).toBeDefined();
          const left = before.holders.filter((page) => holders.includes(page));
          if (row?.outcome !== 'ok') expect([row, left], where).toEqual([undefined, []]);
          known.delete(url);
        } else if (before) {
          expect(row?.outcome === 'ok' || (isClear && !row), where).toBe(false);
          if (row) expect(row.deadSince, where).toBe(before.since);
          const stillHolding = before.counted.filter((page) => holders.includes(page));
          if (row?.holders !== undefined) expect(row.holders, where).toBeGreaterThanOrEqual(stillHolding.length);
        }
        if (row?.outcome !== 'dead') {
          for (const key of before ? ['holders', 'counted'] : [])
            before[key] = before[key].filter((page) => holders.includes(page));
          continue;
        }
        if (baseline && isClear) expect(row.holders, where).toBe(holders.length);
        const seen = holders.filter((page) => run.row(page)?.outcome === 'ok' || before?.holders.includes(page));
        const counted = before && !isClear ? before.counted.filter((page) => holders.includes(page)) : seen;
        known.set(url, { since: before?.since ?? startedAt, holders: seen, counted });
      }

      if (random.chance(0.5)) rmSync(join(run.folder, 'problems.jsonl'));
      last = run;
      edit(world, random);
    }
  },
);
