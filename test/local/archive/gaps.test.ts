import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare } from '../../../shared/index.ts';
import { systemClock } from '../../../shared/model/clock.ts';
import { archivedBody, lacksOf } from '../../support/archive.ts';
import { census } from '../../support/census.ts';
import { anchors, answer, endless, serve, typed } from '../../support/site.ts';
import { archive, css, images, png } from './files.ts';

test('what only the copy lacks does not put a comparison of two sites in doubt', async () => {
  const site = await serve({ '/': images('/large.png'), '/large.png': png(Buffer.alloc(1_100_000)) });
  const [kept, plain] = [await census(site, { archive, maxFileMb: 1 }), await census(site)];
  expect(kept.report.gaps.map(({ reason }) => reason)).toEqual(['not-archived']);
  expect((await compare(kept.folder, plain.folder)).notes).toEqual([]);
});

test('the copy lacks a linked file of the site that the census was not given', async () => {
  const site = await serve({ '/': anchors('/busy.zip', '/gone.zip'), '/busy.zip': answer(429) });
  const kept = await census(site, { archive });
  expect(lacksOf(kept, site)).toEqual([',/busy.zip,rate-limited']);
  expect(kept.report.archive).toMatchObject({ incompletePages: 0, missing: { 'rate-limited': 1 } });
});

test("each host's robots.txt and `exclude` hold, and the report names the pages that lack something", async () => {
  const robots = typed('text/plain', 'User-agent: *\nDisallow: /closed');
  const other = await serve({
    '/robots.txt': robots,
    '/a.css': css('a { background: url(closed.png) }'),
    '/down.png': answer(503),
  });
  const site = await serve({
    '/robots.txt': robots,
    '/': `<link rel="stylesheet" href="${other.origin}/a.css">${anchors('/a', '/b')}`,
    '/a': images('/closed.png', '/skip.png', `${other.origin}/down.png`),
    '/b': images('/gone.png'),
  });
  const kept = await census(site, { archive, exclude: ['/skip*'], external: false });
  expect([other.requestsFor('/closed.png'), site.requestsFor('/closed.png'), site.requestsFor('/skip.png')]).toEqual([
    [],
    [],
    [],
  ]);
  expect(lacksOf(kept, site)).toEqual([
    `/,${other.origin}/closed.png,robots`,
    '/a,/closed.png,robots',
    '/a,/skip.png,excluded',
    `/a,${other.origin}/down.png,http-error`,
  ]);
  expect(kept.report.archive).toMatchObject({ pages: 3, incompletePages: 2, missing: { robots: 2, 'http-error': 1 } });
  expect(kept.report.gaps).toContainEqual(expect.objectContaining({ reason: 'not-archived', count: 3 }));
  expect(kept.report.notes.join()).toContain('2 of its 3 pages lack something that they load');
});

test('what is past a limit is a gap, and what pages load goes before downloads', async () => {
  const site = await serve({
    '/': `${anchors('/1.zip', '/big.zip', '/endless.zip', '/camera.jpg')} ${images('/1.png')}`,
    '/1.png': png(randomBytes(600_000)),
    '/1.zip': typed('application/zip', randomBytes(600_000)),
    '/big.zip': endless('application/zip', { length: 1e12 }),
    '/endless.zip': endless('application/zip'),
    '/camera.jpg': endless('multipart/x-mixed-replace'),
  });
  const limited = (limits) => census(site, { archive, ...limits }, { clock: systemClock });
  const [byFile, inAll] = [await limited({ maxFileMb: 7 }), await limited({ maxArchiveMb: 1 })];
  expect(lacksOf(byFile, site)).toEqual([
    ',/big.zip,file-limit',
    ',/camera.jpg,live-stream',
    ',/endless.zip,file-limit',
  ]);
  expect(lacksOf(inAll, site)).toEqual(
    expect.arrayContaining([',/1.zip,archive-limit', ',/endless.zip,archive-limit']),
  );
  expect(await archivedBody(inAll, `${site.origin}/1.png`)).toHaveLength(600_000);
  expect([byFile.report.complete, byFile.report.counts.unsure]).toEqual([true, 0]);
  expect(readdirSync(byFile.folder)).not.toContain('unfinished');
});

test('a download may outlast the time-out while it flows, and one that stalls is a gap', async () => {
  const slowly =
    (pieces) =>
    async ({ method }, response) => {
      response.writeHead(200, { 'content-type': 'video/mp4', 'content-length': 6e6 });
      if (method === 'HEAD') return void response.end();
      for (let piece = 0; piece < pieces; piece++) {
        response.write(Buffer.alloc(1e6));
        await systemClock.sleep(150);
      }
      if (pieces === 6) response.end();
    };
  const site = await serve({
    '/': anchors('/slow.mp4', '/stalled.mp4'),
    '/slow.mp4': slowly(6),
    '/stalled.mp4': slowly(1),
  });
  const kept = await census(site, { archive, timeout: 0.6 }, { clock: systemClock });
  expect(lacksOf(kept, site)).toEqual([',/stalled.mp4,timeout']);
  expect(kept.row('/stalled.mp4').outcome).toBe('ok');
});

test('a time limit that cuts only the archive leaves the census complete', async () => {
  const site = await serve({
    '/': images('/a.png'),
    '/a.png': ({ method }) => {
      if (method === 'HEAD') return png('');
      // The request's timer and the limit's.
      site.clock.hang();
      site.clock.hang();
    },
  });
  const kept = await census(site, { archive, maxTime: 10 });
  expect([kept.report.complete, lacksOf(kept, site)]).toEqual([true, ['/,/a.png,max-time']]);
});
