import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { census } from '../support/census.ts';
import { fakeClock } from '../support/clock.ts';
import { serveHttp2, trustedCertificate } from '../support/http2-site.ts';
import { anchors, serve } from '../support/site.ts';

/** Node.js reads NODE_EXTRA_CA_CERTS only when it starts. */
function trust({ NODE_EXTRA_CA_CERTS: file }) {
  const create = tls.createSecureContext;
  const spy = vi.spyOn(tls, 'createSecureContext');
  spy.mockImplementation((options) => create({ ...options, ca: readFileSync(file) }));
  onTestFinished(() => spy.mockRestore());
}

async function serveHttp1(html) {
  const { tls, env } = trustedCertificate();
  return Object.assign(await serve({ '/': html, '/a': html }, { host: '127.0.0.2', tls }), { env });
}

/** The certificates end with the year 2048. */
async function adviceOn(day, site) {
  const { rows } = await census(site, {}, { clock: fakeClock({ start: Date.parse(day) }) });
  return rows('advice.jsonl').filter(({ rule }) => rule === 'certificate-expiring');
}

test.each([
  ['HTTP/1.1', serveHttp1],
  ['HTTP/2', (html) => serveHttp2(() => html)],
])('over %s, a certificate is named once, from 14 days before its end', async (_, start) => {
  const site = await start(anchors('/a'));
  trust(site.env);
  expect(await adviceOn('2048-12-17', site)).toEqual([]);
  expect(await adviceOn('2048-12-18', site)).toMatchObject([
    { url: '/', detail: 'Its certificate expires at 2049-01-01T00:00:00Z.' },
  ]);
});

test("another site's certificate is not the owner's to renew", async () => {
  const other = await serveHttp1('x');
  trust(other.env);
  expect(await adviceOn('2048-12-30', await serve({ '/': anchors(`${other.origin}/a`) }))).toEqual([]);
  expect(other.requestsFor('/a')).toHaveLength(1);
});
