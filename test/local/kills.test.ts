import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countStoredWords, crawl, findStoredPage, localFolder, readLocalReport, resume } from '../../shared/index.ts';
import { REPORT_FILES } from '../../shared/report/writers/writers.ts';
import { filesIn } from '../stored/fixtures.ts';
import { readFolder, scratchFolder, startCommand } from '../support/command.ts';
import { anchors, answer, serve } from '../support/site.ts';

const WATCHER = new URL('../support/copy-each-state.mjs', import.meta.url);
const SLOW = 300_000;

/** Runs the command, and gives a function for each state that a kill could have left `out` in, which restores it. */
async function killedStates(args, out) {
  const states = scratchFolder();
  const run = startCommand(args, { env: { NODE_OPTIONS: `--import=${WATCHER}`, WATCHED: out, STATES: states } });
  await run.ended;
  const distinct = new Map();
  for (const name of readdirSync(states).sort()) {
    // Scratch files have their own tests, so states that differ only in those count as one.
    const files = Object.entries(filesIn(join(states, name))).filter(([file]) => !/work\/\w+\//.test(file));
    distinct.set(String(files.map(([file, bytes]) => (file === 'report.json' ? bytes : file))), name);
  }
  expect(distinct.size).toBeGreaterThan(25);
  return [...distinct.values()].map((name) => () => {
    rmSync(out, { recursive: true, force: true });
    cpSync(join(states, name), out, { recursive: true });
  });
}

function expectOnlyReport(out) {
  expect(readdirSync(out).sort()).toEqual([...REPORT_FILES, 'pages'].sort());
}

test(
  'wherever a kill comes, one whole report is there for the next run, `resume`, `words` and `page`',
  async () => {
    const [site, out] = [await serve({ '/': `net ${anchors('/a')}`, '/a': 'old' }), join(scratchFolder(), 'out')];
    const settings = { urls: [site.origin], words: ['net'] };
    const first = (await crawl(settings, { out })).report;
    Object.assign(site.pages, { '/': `net net ${anchors('/a', '/b')}`, '/a': 'new', '/b': answer(404) });
    const seen = new Set();
    for (const restore of await killedStates(
      ['crawl', site.origin, '--word', 'net', '--out', out, '--baseline', out],
      out,
    )) {
      restore();
      const report = await readLocalReport(out);
      const isNew = report.id !== first.id;
      expect((await countStoredWords(localFolder(out), ['net'])).words[0].count).toBe(isNew ? 2 : 1);
      expect(String((await findStoredPage(localFolder(out), `${site.origin}/a`)).body)).toBe(isNew ? 'new' : 'old');
      // To any other reader, the files are those of one run, or report.json is plainly no report.
      const isMoving = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')).id === undefined;
      if (!isMoving) expect(readFolder(out).urls.length).toBe(report.counts.urls);
      seen.add(isMoving ? 'moving' : isNew);

      const { changes } = (await crawl(settings, { out, baseline: out })).report;
      expect([changes.baseline.id, changes.newlyDead]).toEqual([report.id, isNew ? 0 : 1]);
      expectOnlyReport(out);

      restore();
      const hasBegun = isNew || existsSync(join(out, 'unfinished/work/spec.json'));
      await resume(out).catch((error) => expect(error.message).toContain('is finished'));
      expect(readFolder(out).report.changes?.newlyDead).toBe(hasBegun ? 1 : undefined);
      expectOnlyReport(out);
    }
    expect([...seen]).toEqual([false, 'moving', true]);
  },
  SLOW,
);

test(
  'wherever a kill comes in `resume`, the partial report or the whole one is there',
  async () => {
    const [site, out] = [await serve({ '/': `net ${anchors('/a')}` }), join(scratchFolder(), 'out')];
    const cancelling = new AbortController();
    site.pages['/a'] = () => cancelling.abort();
    await crawl({ urls: [site.origin], words: ['net'] }, { out, signal: cancelling.signal });
    site.pages['/a'] = 'net';
    for (const restore of await killedStates(['resume', out], out)) {
      restore();
      const { complete } = await readLocalReport(out);
      expect((await countStoredWords(localFolder(out), ['net'])).pages).toBe(complete ? 2 : 1);
      await resume(out).catch((error) => expect(error.message).toContain('is finished'));
      expect((await countStoredWords(localFolder(out), ['net'])).pages).toBe(2);
      expectOnlyReport(out);
    }
  },
  SLOW,
);
