import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { again, JUNE, MAY, recordsOf, siteWith } from '../support/next-crawl.ts';
import { answer, typed } from '../support/site.ts';
import { tagged } from '../support/validating.ts';

describe('a 304', () => {
  /** Answers 304 to any condition, and otherwise sends the page. */
  const yielding = (body, headers, in304) => (request) =>
    'if-none-match' in request.headers || 'if-modified-since' in request.headers
      ? answer(304, in304)
      : typed('text/html', body, headers);
  const [A, B] = ['old', 'new'].map((body) => ({ etag: `"${hash('md5', body)}"` }));
  const weak = { etag: `W/${A.etag}` };
  const [may, june] = [{ 'last-modified': MAY }, { 'last-modified': JUNE }];
  const noindex = { ...A, 'x-robots-tag': 'noindex' };
  const canonical = { ...A, link: '</>; rel=canonical' };
  const refresh = { ...A, refresh: '0; url=/' };
  const unstored = { ...A, 'cache-control': 'no-store' };
  const policy = { ...A, 'content-security-policy': "script-src 'nonce-2'" };
  const text = { ...A, 'content-type': 'text/plain' };

  test.each([
    ['with no validator is believed', A, 'old', A, {}, []],
    ['with another tag is not believed', A, 'new', B, B, ['GET']],
    ['with the strong form of a weak tag is believed', weak, 'old', weak, A, []],
    ['updates the date', { ...A, ...may }, 'old', { ...A, ...june }, { ...A, ...june }, []],
    ['adds X-Robots-Tag', A, 'old', noindex, noindex, ['GET']],
    ['adds Link', A, 'old', canonical, canonical, ['GET']],
    ['adds Refresh', A, 'old', refresh, refresh, ['GET']],
    ['forbids storing', A, 'old', unstored, unstored, ['GET']],
    ['changes a header that no census reads', A, 'old', policy, policy, []],
    ['that leaves out an X-Robots-Tag which stands', noindex, 'old', noindex, A, ['GET']],
    ['that leaves out an X-Robots-Tag which is gone', noindex, 'old', A, A, ['GET']],
    ['with a type that is only its own', A, 'old', A, text, []],
    ['does not change the stored coding', A, 'old', A, { ...A, 'content-encoding': 'gzip' }, []],
  ])('%s', async (_, before, body, now, in304, then) => {
    const site = await siteWith(typed('text/html', 'old', before));
    const first = await census(site);
    site.pages['/a'] = yielding(body, now, in304);
    const second = await again(site, first);
    expect([second.asked, second.report.unchanged]).toEqual([['conditional', ...then], Number(!then.includes('GET'))]);
    // The archive holds only responses that the server has sent.
    const [earlier, stored] = [recordsOf(first)[1], recordsOf(second)[1]];
    if (then.includes('GET')) expect(stored.headers).toMatchObject(now);
    else expect(stored.gzipped).toEqual(earlier.gzipped);
  });

  test('leaves no cookie in the archive', async () => {
    const in304 = { 'set-cookie': 'id=0123456789', 'x-session': '0123456789' };
    const site = await siteWith(tagged('old', { in304 }));
    const next = await again(site, await census(site));
    expect([next.report.unchanged, next.warc().includes('0123456789')]).toEqual([1, false]);
  });

  test.each([400, 412, 500])('is not needed from a server that answers a condition with %i', async (status) => {
    const site = await siteWith((request) =>
      'if-none-match' in request.headers ? answer(status) : tagged('old')(request),
    );
    expect((await again(site, await census(site))).asked).toEqual(['conditional', 'GET']);
  });
});
