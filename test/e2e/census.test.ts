import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { REPORT_FILES } from '../../shared/report/writers/writers.ts';
import { crawlSite } from '../support/command.ts';
import { asPdf, DOCX, docx, paragraph, pdf, run, uri } from '../support/documents.ts';
import { anchors, answer, movedTo, range, typed } from '../support/site.ts';
import { withoutTiming } from '../support/timing.ts';
import { cloudOfStack } from './inside-stack.ts';
import { ownSchedule } from './scheduling.ts';
import { call, crawlOnStack, deployed, ended, serveSite, start } from './stack.ts';

/** 200 pages under one index, with files, redirects, dead links, broken fragments and links to another site. */
async function library() {
  const other = await serveSite({ '/fine': 'ok' });
  const shelf = (n) => async () => {
    await sleep(30);
    const own = [`/shelf/${(n * 7) % 200}#${n % 50 ? 'top' : 'nowhere'}`, n % 10 ? '/' : `/book/${n}.pdf`];
    return `<title>Shelf ${n}</title><p>net network</p>${anchors(...own, n % 40 ? '/moved' : `/lost/${n}`)}`;
  };
  return serveSite({
    '/': anchors(...range(200, (n) => `/shelf/${n}`), `${other.origin}/fine`, `${other.origin}/gone`),
    '/moved': movedTo('/'),
    ...Object.fromEntries(range(200, (n) => [`/shelf/${n}`, shelf(n)])),
    '*': ({ url }) => (url.startsWith('/book/') ? typed('application/pdf') : answer(404)),
  });
}

const storedUrls = (warc) => warc.match(/(?<=^WARC-Target-URI: )\S+/gm).sort();

describe.skipIf(!deployed)('a crawl on the stack', () => {
  test('reads documents, on threads of the function', async () => {
    const site = await serveSite({
      '/': anchors('/a.pdf', '/b.docx'),
      '/a.pdf': asPdf(pdf([{ lines: ['net'], links: [uri('/gone')] }])),
      '/b.docx': typed(DOCX, docx(paragraph(run('net')))),
    });
    const { summary } = await ended(await start(site, { words: ['net'] }));
    expect(summary).toMatchObject({ counts: { dead: 1 }, documentWords: { net: 2 }, gaps: [] });
  });

  test('goes from the HTTP call to the same files in S3 as a local run, with several workers at once', async () => {
    const site = await library();
    const crawl = await ended(await start(site, { words: ['net'], concurrency: 8 }));
    expect(crawl).toMatchObject({ state: 'done', stoppedBy: null, progress: { queued: 0 } });
    expect(crawl.summary).toMatchObject({
      counts: { urls: 227, dead: 5, external: 2, externalDead: 1, brokenFragments: 4 },
      kinds: { html: 201, pdf: 20 },
      words: { net: 200 },
    });
    // Each of the four lanes has two of the connections.
    expect(site.mostInFlight).toBeGreaterThan(2);
    expect(site.mostInFlight).toBeLessThanOrEqual(8);
    expect(site.log.filter(({ path }) => path.startsWith('/shelf/'))).toHaveLength(200);

    const local = await crawlSite(site, ['--word', 'net']);
    const { store } = await cloudOfStack();
    expect(crawl.location).toBe(`s3://${deployed.open.bucket}/crawls/${crawl.id}/`);
    for (const name of ['urls.jsonl', 'urls.csv', 'problems.jsonl', 'problems.csv', 'deadlink.txt']) {
      const onStack = String(await store.read(`crawls/${crawl.id}/${name}`));
      expect(withoutTiming(onStack), name).toBe(withoutTiming(local.text(name)));
    }
    for (const key of ['counts', 'distinct', 'sections']) expect(crawl.summary[key]).toEqual(local.report[key]);
    expect(Object.keys(crawl.files)).toEqual(expect.arrayContaining([...REPORT_FILES, 'pages/index-00000.cdxj']));
    expect(await (await fetch(crawl.files['deadlink.txt'])).text()).toBe(local.text('deadlink.txt'));

    const visit = async (path) =>
      (await call('GET', `/crawls/${crawl.id}/urls?url=${encodeURIComponent(site.origin + path)}`)).body;
    expect(await visit('/lost/40#x')).toEqual({
      url: `${site.origin}/lost/40`,
      visited: true,
      outcome: 'dead',
      status: 404,
    });
    expect(await visit('/unlinked')).toEqual({ url: `${site.origin}/unlinked`, visited: false });

    const { estimate, usd, usage } = crawl.summary.cost;
    expect([estimate, usd > 229 * 0.625e-6, usd < 0.05]).toEqual([true, true, true]);
    expect(usage.dynamodbWrites).toBeGreaterThanOrEqual(229);
    for (const unit of ['lambdaGbSeconds', 's3Writes', 's3BytesWritten', 'sqsRequests', 'stateTransitions']) {
      expect(usage[unit], unit).toBeGreaterThan(0);
    }
  });

  test('is cut by a limit where a local run is, and --remote downloads the same folder', async () => {
    const site = await library();
    const [remote, local] = [
      await crawlOnStack(site, ['--max-urls', '120']),
      await crawlSite(site, ['--max-urls', '120']),
    ];
    expect([remote.code, remote.report.stoppedBy]).toEqual([local.code, 'max-urls']);
    expect([withoutTiming(remote.urls), remote.problems]).toEqual([withoutTiming(local.urls), local.problems]);
    expect(storedUrls(remote.warc())).toEqual(storedUrls(local.warc()));
  });

  test("keeps to the host's rate across workers", async () => {
    const site = await serveSite({ '/': anchors(...range(160, (n) => `/${n}`)), '*': 'ok' });
    const { summary } = await ended(await start(site, { rate: 20, concurrency: 16 }));
    const times = site.log.map(({ time }) => time);
    const inFourSecondsFrom = (from) => times.filter((time) => time >= from && time < from + 4000).length;
    expect(summary.kinds.html).toBe(161);
    // Requests that left evenly can arrive bunched on a busy machine. Four lanes at the full rate would make 160.
    expect(Math.max(...times.map(inFourSecondsFrom))).toBeLessThanOrEqual(100);
  });

  test('joins a long file inside S3, for its report and for its schedule', async () => {
    const menu = anchors(...range(60, (n) => `/gone/${n}/${'x'.repeat(1000)}`));
    // A copy of a page would be no place for a problem.
    const pages = Object.fromEntries(range(120, (n) => [`/${n}`, `<title>Page ${n}</title><p>Page ${n}</p>${menu}`]));
    const site = await serveSite({ '/': anchors(...Object.keys(pages)), ...pages });
    const schedule = ownSchedule();
    await schedule.put({ urls: [site.origin] });
    expect((await schedule.run()).state).toBe('done');

    const local = Buffer.from((await crawlSite(site)).text('problems.jsonl'));
    const stored = await (await cloudOfStack()).store.read(`schedules/${schedule.name}/latest/problems.jsonl`);
    expect([local.length > 7e6, stored.equals(local)]).toEqual([true, true]);
  });

  test('fails on what --fail-on names and --accept does not, as on one machine', async () => {
    const site = await serveSite({ '/': anchors('/gone', '/#nope', '/#old') });
    const args = ['--fail-on', 'fragment', '--accept', '/#old', '--json'];
    const [remote, local] = [await crawlOnStack(site, args), await crawlSite(site, args)];
    const { gate } = JSON.parse(remote.stdout);
    expect([remote.code, gate]).toMatchObject([1, { failedByType: { fragment: 1 }, passed: 1, accepted: 1 }]);
    for (const name of ['report.sarif', 'summary.md']) expect(remote.text(name)).toBe(local.text(name));
    const { status, body } = await call('POST', '/crawls', { urls: [site.origin], failOn: ['fragments'] });
    expect([status, body.key, body.message]).toEqual([400, 'failOn', expect.stringContaining('dead, ')]);
  });

  test('is compared with an earlier one', async () => {
    const site = await serveSite({ '/': anchors('/a', '/b'), '/a': 'ok' });
    const before = await crawlOnStack(site);
    site.pages = { '/': anchors('/a', '/b'), '/b': 'ok' };
    const after = await crawlOnStack(site, ['--baseline', before.folder, '--fail-on', 'new']);
    expect([after.code, after.report.changes]).toMatchObject([1, { newlyDead: 1, fixed: 1, added: 0, removed: 0 }]);
  });
});
