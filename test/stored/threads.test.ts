import { cpSync, statSync, truncateSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Tinypool } from 'tinypool';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { pdfWith } from '../../bench/sites/generated-pages.ts';
import { CensusError, compare, crawl, diffReports, localFolder, query, search } from '../../shared/index.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, answer, range, serve } from '../support/site.ts';

const PATHS = range(200, (index) => `/p${String(index).padStart(3, '0')}`);

async function all(answers) {
  const found = [];
  for await (const one of answers) found.push(one);
  return found;
}

/** Two crawls, between which each page gets the same word: in its `main` if it is the last, and else in a bare menu. */
async function twoReports() {
  const page = (path, word) =>
    `<h1>Story ${path}</h1>${path === PATHS.at(-1) ? `<main>Text ${word}</main>` : `<div>Menu ${word}</div>`}<a href="/p001#none"></a>`;
  const pagesWith = (word) => Object.fromEntries(PATHS.map((path) => [path, page(path, word)]));
  const site = await serve({
    '/': anchors(...PATHS, '/z.pdf'),
    '/z.pdf': answer(200, { 'content-type': 'application/pdf' }, pdfWith('Story on paper')),
    ...pagesWith(''),
  });
  const [older, newer] = [scratchFolder(), scratchFolder()];
  await crawl({ urls: [site.origin] }, { out: older });
  Object.assign(site.pages, pagesWith('more'));
  await crawl({ urls: [site.origin] }, { out: newer });
  return [older, newer];
}

/** Each look at the clock then finds that all work is long. */
function stretchTime() {
  let now = performance.now();
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 60_000));
}

describe.runIf(availableParallelism() > 1)('work that is shared among threads', () => {
  test('gives the same answers in the same order, and the same refusal', async () => {
    const [older, newer] = await twoReports();
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    const folder = localFolder(newer);
    async function answers() {
      vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
      return {
        links: await all(query(folder, 'SELECT * FROM links')),
        texts: await all(search(folder, 'story')),
        markup: await all(search(folder, '<h1>', { source: true })),
        selected: await all(search(folder, 'h1', { select: true })),
        edits: (await all(diffReports(localFolder(older), folder))).map(({ url }) => new URL(url).pathname),
        move: await compare(older, newer),
      };
    }
    const alone = await answers();
    expect([alone.texts.length, alone.selected.length, alone.edits]).toEqual([201, 200, [PATHS.at(-1)]]);

    stretchTime();
    const run = vi.spyOn(Tinypool.prototype, 'run');
    expect(await answers()).toEqual(alone);
    const busy = run.mock.contexts.filter((pool, at) => pool.options.workerData && run.mock.calls[at][0].length > 0);
    expect(new Set(busy.map((pool) => pool.options.workerData.name))).toEqual(
      new Set(['links', 'texts', 'source', 'select', 'main', 'profiles']),
    );

    const damaged = scratchFolder();
    cpSync(newer, damaged, { recursive: true });
    truncateSync(
      join(damaged, 'pages/00000.warc.gz'),
      Math.floor(0.8 * statSync(join(newer, 'pages/00000.warc.gz')).size),
    );
    const failure = await all(search(localFolder(damaged), 'h1', { select: true })).catch((error) => error);
    expect([failure instanceof CensusError, failure.message]).toEqual([true, expect.stringContaining('is damaged')]);
  });
});
