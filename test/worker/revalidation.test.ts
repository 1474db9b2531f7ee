import { hash } from 'node:crypto';
import { readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { formatSummary } from '../../cli/summary.ts';
import { crawl, resume } from '../../shared/index.ts';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { readFolder, scratchFolder } from '../support/command.ts';
import { again, factsOf, MAY, recordsOf, siteWith, WARC, WORDS } from '../support/next-crawl.ts';
import { anchors, range, serve } from '../support/site.ts';
import { askedFor, tagged } from '../support/validating.ts';

describe('a crawl with a baseline', () => {
  test('downloads only what changed, stands alone, and serves as the next baseline', async () => {
    const pdf = readFileSync(new URL('../../demo/files/survey.pdf', import.meta.url));
    const site = await serve({
      '/': tagged(anchors('/a#gone', '/packed', '/changes', '/goes', '/file.pdf', '/large')),
      '/a': tagged(`old ${anchors('/dead')}`, { headers: { 'last-modified': MAY } }),
      '/packed': tagged(gzipSync('old old'), { headers: { 'content-encoding': 'gzip' } }),
      '/changes': tagged('old'),
      '/goes': tagged('old goes'),
      '/file.pdf': tagged(pdf, { type: 'application/pdf' }),
      '/large': tagged(`<!--${range(20_000, (n) => hash('sha256', `${n}`))}-->`),
    });
    const settings = { external: false };
    const first = await census(site, { ...WORDS, ...settings });
    Object.assign(site.pages, { '/changes': tagged('new'), '/goes': undefined });
    const second = await again(site, first, settings);
    expect([first.report.unchanged, second.report.unchanged]).toEqual([undefined, 4]);
    expect([askedFor(site, '/'), second.asked, askedFor(site, '/changes')]).toEqual([
      ['GET'],
      ['conditional'],
      ['conditional'],
    ]);
    expect(formatSummary(second.report, second.folder)).toContain('4 unchanged');
    const recordOfA = (report) => recordsOf(report).find(({ url }) => url.endsWith('/a')).gzipped;
    expect(recordOfA(second)).toEqual(recordOfA(first));

    rmSync(first.folder, { recursive: true });
    const third = await again(site, second, settings);
    expect([third.report.unchanged, recordsOf(third).length]).toEqual([5, 6]);
  });

  test.each([
    [{ fresh: true }, ['GET'], undefined, 2],
    [{ store: false }, ['conditional'], 1, 0],
    [{ focus: ['start'] }, ['conditional'], 1, 1],
    [{ focus: ['old'] }, ['conditional'], 1, 1],
  ])('with %j', async (settings, asked, unchanged, stored) => {
    const site = await serve({ '/': `start ${anchors('/a')}`, '/a': tagged('old') });
    const next = await again(site, await census(site), settings);
    const records = stored > 0 ? recordsOf(next).length : next.warc().length;
    expect([next.asked, next.report.unchanged, records]).toEqual([asked, unchanged, stored]);
  });

  test('reads a large page whose headers are long, and not once its end is damaged', async () => {
    const noise = (length) => range(length, (n) => hash('sha256', `${n}`)).join('');
    const site = await siteWith(tagged(`old <!--${noise(20_000)}-->`, { headers: { 'x-long': [noise(90), 'b'] } }));
    const first = await census(site);
    const second = await again(site, first);
    expect([second.asked, recordsOf(second)[1].headers['x-long']]).toEqual([['conditional'], [noise(90), 'b']]);
    truncateSync(join(first.folder, WARC), 500_000);
    expect((await again(site, first)).asked).toEqual(['conditional', 'GET']);
  });

  test('does not read a stored document under --no-documents', async () => {
    const pdf = readFileSync(new URL('../../demo/files/survey.pdf', import.meta.url));
    const site = await siteWith(tagged(pdf, { type: 'application/pdf' }));
    const first = await census(site, { external: false });
    expect((await again(site, first, { documents: false })).asked).toEqual(['GET']);
  });

  test('uses the report that it replaces, also when it is resumed', async () => {
    const paths = range(30, (n) => `/${n}`);
    const site = await serve({ '/': anchors(...paths), '*': (request) => tagged(`old ${request.url}`)(request) });
    const out = join(scratchFolder(), 'out');
    const first = await census(site, WORDS, { out });
    const stop = new AbortController();
    const onProgress = ({ done }) => done >= 5 && stop.abort();
    const settings = { urls: [site.origin], concurrency: 1, ...WORDS };
    const cut = await crawl(settings, { out, signal: stop.signal, onProgress, clock: fakeClock() });
    expect(cut.report.stoppedBy).toBe('cancelled');
    await resume(out, { clock: fakeClock() });
    const second = readFolder(out, site.origin);
    expect([second.report.unchanged, recordsOf(second).length, factsOf(second)]).toEqual([
      expect.closeTo(29, -0.5),
      31,
      factsOf(first),
    ]);
  });

  test('asks in full for a page that needs a browser now', async () => {
    const site = await siteWith(tagged('<script>document.write(1)</script>'));
    const first = await census(site, { render: 'never' });
    process.env.CHROME_PATH = join(scratchFolder(), 'none');
    const next = await again(site, first).finally(() => delete process.env.CHROME_PATH);
    expect([next.asked, next.report.unchanged]).toEqual([['conditional', 'GET'], 0]);
  });
});
