import { expect, test } from 'vitest';
import { census } from '../../support/census.ts';
import { anchors, serve } from '../../support/site.ts';
import { LAST_ROTTEN, LAST_SOUND, MORE_ROTTEN, MORE_SOUND } from './more-sites.ts';
import { ROTTEN } from './rotten-sites.ts';
import { SOUND } from './sound-sites.ts';
import { WORDLESS_ROTTEN, WORDLESS_SOUND } from './wordless-sites.ts';

/** Crawls one page that links to each sample, and gives the names of those that are suspected and of the others. */
async function judge(samples) {
  const host = async (pages) => (await serve(pages)).origin;
  const links = new Map();
  for (const [name, sample] of Object.entries(samples)) links.set(name, await sample(host));
  const { row, rows, report } = await census(await serve({ '/': anchors(...links.values()) }));
  const isSuspected = (name) => row(links.get(name)).suspected === true;
  const advised = rows('advice.jsonl').filter(({ url }) => row(url)?.suspected);
  expect([report.counts.externalDead, report.gaps, advised]).toEqual([0, [], []]);
  const names = [...links.keys()];
  return { suspected: names.filter(isSuspected), passed: names.filter((name) => !isSuspected(name)) };
}

test('no sound link is suspected', async () => {
  expect((await judge({ ...SOUND, ...MORE_SOUND, ...LAST_SOUND, ...WORDLESS_SOUND })).suspected).toEqual([]);
});

test('rotten links are suspected', async () => {
  expect((await judge({ ...ROTTEN, ...MORE_ROTTEN, ...LAST_ROTTEN, ...WORDLESS_ROTTEN })).passed).toEqual([]);
});
