import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { systemClock } from '../../../shared/model/clock.ts';
import { archivedBody, lacksOf, recordsIn } from '../../support/archive.ts';
import { census } from '../../support/census.ts';
import { anchors, movedTo, serve, typed } from '../../support/site.ts';
import { archive, gets, images, png } from './files.ts';

test('a secret goes to no other host, and into no file', async () => {
  const secret = 'k7Qx93hTz81LmPq0';
  const other = await serve({ '/a.png': png('theirs') });
  const site = await serve({
    '/': `<script src="/a.js"></script>${images(`${other.origin}/a.png`, '/a.png', `/b.png?key=${secret}`)}
      ${anchors('/large.zip', '/go', '/logout')}`,
    '/a.js': typed('text/javascript', gzipSync(`key = "${secret}"`), { 'content-encoding': 'gzip' }),
    '/a.png': png(`\x89PNG ${secret}`),
    [`/b.png?key=${secret}`]: png('keyed', { 'x-echo': secret }),
    '/go': movedTo(`/b.png?key=${secret}`),
    '/large.zip': typed('application/zip', Buffer.concat([Buffer.alloc(6_500_000), Buffer.from(secret)])),
  });
  const kept = await census(site, { archive, headers: { 'X-Token': secret } }, { clock: systemClock });
  const written = [kept.warc(), kept.text('pages/files-00000.cdxj'), kept.text('not-archived.csv')].join();
  expect([written.includes(secret), written.includes('keyed')]).toEqual([false, true]);
  expect(String(await archivedBody(kept, `${site.origin}/a.js`))).toMatch(/^key = "__/);
  expect(lacksOf(kept, site)).toEqual([',/large.zip,holds-secret', '/,/a.png,holds-secret']);
  expect([JSON.stringify(other.log).includes(secret), site.requestsFor('/logout')]).toEqual([false, []]);
});

test('a secret is in no request record, even in a header that those keep', async () => {
  const site = await serve({ '/': images('/1.png'), '/1.png': png('one') });
  const kept = await census(site, { archive, headers: { Referer: 'https://portal.test/?pass=Zq8sEcret991xk' } });
  expect(gets(site, '/')[0].headers.referer).toContain('Zq8sEcret991xk');
  const requests = recordsIn(kept.warc()).filter(({ Type }) => Type === 'request');
  expect(requests.map(({ block }) => block.includes('Zq8sEcret991xk'))).toEqual([false, false]);
});
