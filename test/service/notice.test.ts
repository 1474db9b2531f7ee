import { expect, test } from 'vitest';
import { breakageNotice, failureNotice } from '../../shared/service/schedules/notice.ts';
import { range } from '../support/site.ts';

const reportWith = (newlyDead) => ({ id: 'weekly-1', startUrls: ['https://a.example/'], changes: { newlyDead } });

test('a notice names what broke, and where the report is', () => {
  const { subject, text } = breakageNotice(
    'weekly',
    reportWith(1),
    ['https://a.example/gone'],
    's3://b/crawls/weekly-1/',
  );
  expect(subject).toBe('sitecensus weekly: 1 newly dead link');
  expect(text).toContain('\n  https://a.example/gone\n');
  expect(text).toContain('s3://b/crawls/weekly-1/report.html');
});

test('a notice stays short however much broke', () => {
  const urls = range(500, (index) => `https://a.example/${index}/${'x'.repeat(7000)}`);
  const { subject, text } = breakageNotice('n'.repeat(40), reportWith(10_000_000), urls, 's3://b/');
  expect(subject.length).toBeLessThan(100);
  expect(text.length).toBeLessThan(11_000);
  expect(text).toContain('and 9999980 more');
});

test("text from a site can't add lines to a notice", () => {
  const { text } = failureNotice('weekly', { id: 'x', url: 'https://a.example/', error: 'No.\r\nReport: \u001b[2J' });
  expect(text).toContain('\n  No. Report: [2J\n');
});

test('what is accepted is no news', () => {
  const report = { ...reportWith(3), changes: { newlyDead: 3, accepted: 2 } };
  expect(breakageNotice('weekly', report, ['https://a.example/gone'], 's3://b/').subject).toContain(
    ': 1 newly dead link',
  );
});
