import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl, resume } from '../../shared/index.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, serve } from '../support/site.ts';

async function afterFirstCrawl() {
  const site = await serve({ '/': anchors('/gone', '/a#nowhere'), '/a': 'a page' });
  const [baseline, out] = [join(scratchFolder(), 'baseline'), join(scratchFolder(), 'out')];
  const { report: first } = await crawl({ urls: [site.origin] }, { out: baseline });
  return { baseline, out, first, settings: { urls: [site.origin], failOn: 'new,dead,fragment' } };
}

test.each([
  ['deleted', (baseline) => rmSync(baseline, { recursive: true, force: true })],
  ['written over', (baseline) => writeFileSync(join(baseline, 'urls.jsonl'), '{')],
])('a baseline that is %s during the crawl is still compared with', async (_, spoil) => {
  const { baseline, out, first, settings } = await afterFirstCrawl();
  const { report } = await crawl(settings, { out, baseline, onProgress: () => spoil(baseline) });
  expect([report.changes.baseline.id, report.changes.newlyDead, report.gate.failed]).toEqual([first.id, 0, 0]);
});

test('and so is one that is deleted before the crawl is resumed', async () => {
  const { baseline, out, first, settings } = await afterFirstCrawl();
  await crawl(settings, { out, baseline, signal: AbortSignal.abort() });
  rmSync(baseline, { recursive: true });
  const { report } = await resume(out);
  expect([report.complete, report.changes.baseline.id, report.gate.failed]).toEqual([true, first.id, 0]);
});
