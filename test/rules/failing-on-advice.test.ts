import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatSummary } from '../../cli/summary.ts';
import { exitCodeOf } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { anchors, movedTo, serve } from '../support/site.ts';

const home = (...paths) => `<title>Home</title>${anchors(...paths)}`;
const untitledSite = () =>
  serve({ '/': home('/a', '/old'), '/a': anchors('/old'), '/b': 'two', '/old': movedTo('/a') });
const failures = ({ report }) => report.gate.first.map(({ type, url }) => `${type} ${new URL(url).pathname}`);

test('a named rule fails the run in every format, at each place', async () => {
  const site = await untitledSite();
  const { report, text, problems, folder } = await census(site, { failOn: 'missing-title,moved-link' });
  expect([exitCodeOf(report), report.gate.failedByType, problems]).toEqual([
    1,
    { 'missing-title': 1, 'moved-link': 2 },
    [],
  ]);
  for (const said of [formatSummary(report, folder), ...['junit.xml', 'report.sarif', 'summary.md'].map(text)])
    expect(said).toContain(`It has moved to ${site.origin}/a`);
  expect(text('junit.xml')).toContain('failures="2"');
});

test("with new, only advice that the baseline doesn't have fails", async () => {
  const site = await untitledSite();
  const baseline = (await census(site)).folder;
  const again = () => census(site, { failOn: 'new,missing-title,moved-link' }, { baseline });
  expect(failures(await again())).toEqual([]);
  site.pages['/'] = home('/a', '/old', '/b');
  const grown = await again();
  expect(failures(grown)).toEqual(['missing-title /b']);
  expect(grown.rows('advice.jsonl').filter((row) => row.new)).toMatchObject([{ url: '/b' }]);
});

test('a baseline without its advice says so', async () => {
  const site = await untitledSite();
  const { folder: baseline, report } = await census(site);
  const again = (failOn) => census(site, { failOn }, { baseline });
  rmSync(join(baseline, 'advice.jsonl'));
  await expect(again('new,missing-title')).rejects.toThrow(/cannot tell which missing titles are new.*advice\.jsonl/);
  expect((await again('new')).text('advice.jsonl')).not.toContain('"new"');

  writeFileSync(join(baseline, 'report.json'), JSON.stringify({ ...report, advice: undefined }));
  const afterEarlierRelease = await again('new,missing-title');
  expect(failures(afterEarlierRelease)).toEqual(['missing-title /a']);
  expect(afterEarlierRelease.report.notes).toContain(
    'All missing titles count as new, since the baseline did not look for them.',
  );
});

test('accept takes advice only where it would fail the run', async () => {
  const site = await untitledSite();
  const accept = [{ url: '/a', reason: 'a frame' }];
  const gated = await census(site, { failOn: 'missing-title', accept });
  expect([exitCodeOf(gated.report), gated.report.gate.accepted]).toEqual([0, 1]);
  expect(gated.rows('advice.jsonl')).toContainEqual(expect.objectContaining({ url: '/a', acceptedBecause: 'a frame' }));
  const { report, text } = await census(site, { accept });
  expect(text('report.html')).toContain('aria-label="Moved links"');
  expect([report.gate.accepted, report.notes]).toEqual([0, ['The accept entry /a matched nothing (a frame).']]);
});
