import { expect, test } from 'vitest';
import { systemClock } from '../../../shared/model/clock.ts';
import { census } from '../../support/census.ts';
import { anchors, movedTo, serve, typed } from '../../support/site.ts';

const MODIFIED = { 'last-modified': 'Sun, 06 Nov 1994 08:49:37 GMT' };

test('a row says how many others link to it, where it ends and when it changed', async () => {
  const site = await serve({
    '/': `${anchors('/a', '/a#x', '/hop1', '/loop', '/lost', '/i.png', '/private')}<link rel=stylesheet href=/s.css>`,
    '/a': typed('text/html', anchors('/a#missing', '/hop1'), MODIFIED),
    '/hop1': movedTo('/hop2'),
    '/hop2': movedTo('/a'),
    '/loop': movedTo('/loop'),
    '/lost': movedTo('/gone'),
    '/s.css': typed('text/css', 'a { background: url(i.png) }'),
    '/i.png': typed('image/png', '.', MODIFIED),
    '/orphan': 'alone',
  });
  site.pages['/sitemap.xml'] = typed('text/plain', `${site.origin}/a\n${site.origin}/orphan\n`);
  const { urls, row, text } = await census(site, { exclude: ['/private'] });
  expect(Object.fromEntries(urls.map((one) => [one.url, [one.inlinks, one.finalUrl, one.lastModified]]))).toEqual({
    '/': [0, null, null],
    '/a': [1, null, '1994-11-06T08:49:37.000Z'],
    '/hop1': [2, '/a', null],
    '/hop2': [0, '/a', null],
    '/loop': [1, null, null],
    '/lost': [1, '/gone', null],
    '/gone': [0, null, null],
    '/s.css': [1, null, null],
    '/i.png': [2, null, '1994-11-06T08:49:37.000Z'],
    '/orphan': [0, null, null],
    '/private': [1, null, null],
  });
  expect([row('/gone').milliseconds, row('/private').milliseconds]).toEqual([0, null]);
  expect(text('urls.csv')).toContain(`,2,${site.origin}/a,,0,,\r\n`);
});

test("milliseconds is the request's own time, without its wait for a turn, and is no change", async () => {
  let [time, delay] = [0, 700];
  const clock = { ...systemClock, elapsed: () => time };
  const slowly = (html) => () => {
    time += delay;
    return html;
  };
  const site = await serve({ '/': anchors('/a', '/b'), '/a': slowly('a'), '/b': slowly('b') });
  const first = await census(site, { concurrency: 1 }, { clock });
  delay = 50;
  const second = await census(site, { concurrency: 1 }, { clock, baseline: first.folder });
  expect([first, second].map(({ urls }) => urls.map((row) => row.milliseconds))).toEqual([
    [0, 700, 700],
    [0, 50, 50],
  ]);
  expect([second.report.changes.added, second.rows('changes.jsonl')]).toEqual([0, []]);
});
