import { expect, test } from 'vitest';
import { newsOfFailure } from '../../shared/report/news/news.ts';
import { noticeOf } from '../../shared/service/schedules/notice.ts';
import { range } from '../support/site.ts';

const dead = (headline, urls, total = urls.length) => ({
  kind: 'newly-dead',
  headline,
  details: urls.map((text) => ({ text })),
  total,
});
const LOST = { kind: 'lost-pages', headline: '10,000,000 of 10,000,000 pages lost', details: [], total: 0 };
const newsWith = (...items) => ({ site: 'https://a.example/', items });

test('a notice names what broke, and where the report is', () => {
  const news = newsWith(dead('1 newly dead link', ['https://a.example/gone']));
  const { subject, text } = noticeOf('weekly', news, { Report: 's3://b/crawls/weekly-1/report.html' });
  expect(subject).toBe('sitecensus weekly: 1 newly dead link');
  expect(text).toContain('\n  https://a.example/gone\n');
  expect(text).toContain('Report: s3://b/crawls/weekly-1/report.html');
});

test('a notice stays short however much broke', () => {
  const urls = range(20, (index) => `https://a.example/${index}/${'x'.repeat(7000)}`);
  const { text } = noticeOf('n', newsWith(dead('10,000,000 newly dead links', urls, 10_000_000)), {});
  expect(text.length).toBeLessThan(11_000);
  expect(text).toContain('and 9,999,980 more');
  expect(noticeOf('n'.repeat(40), newsWith(LOST, LOST), {}).subject.length).toBeLessThan(100);
});

test("text from a site can't add lines to a notice", () => {
  const { text } = noticeOf('weekly', newsOfFailure('https://a.example/', 'No.\r\nReport: \u001b[2J'), {});
  expect(text).toMatch(/\n {2}No\. Report: \[2J$/);
});

test('breakage always means dead links', () => {
  const all = [newsWith(dead('1', ['/a']), LOST), newsWith(LOST), newsOfFailure('a', 'b')];
  expect(all.map((news) => noticeOf('n', news, {}).event)).toEqual(['breakage', 'change', 'failure']);
});
