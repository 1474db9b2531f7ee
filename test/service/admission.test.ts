import { expect, test } from 'vitest';
import { admit, lockedHosts } from '../../shared/service/admission.ts';
import { range } from '../support/site.ts';

const CEILINGS = { maxUrls: 1000, maxTime: 3600 };
const urls = ['https://a.example/'];

test('the ceilings are the defaults, and lower limits stand', () => {
  expect(admit({ urls }, CEILINGS).settings).toMatchObject(CEILINGS);
  expect(admit({ urls, maxUrls: 5, maxTime: 3600 }, CEILINGS).settings).toMatchObject({ maxUrls: 5, maxTime: 3600 });
});

test.each([
  [{ maxUrls: 1001 }, 'maxUrls: must be at most 1000 on this stack'],
  [{ maxTime: 3601 }, 'maxTime: must be at most 3600 on this stack'],
  [{ baseUrl: urls[0] }, 'baseUrl: is for a folder, which a stack cannot reach'],
  [{ timeout: 121 }, 'timeout: must be at most 120 on this stack'],
  [{ urls: range(51, (index) => `https://${index}.example/`) }, 'urls: must be on at most 50 hosts'],
])('a request over a limit is refused, not cut down', (more, message) => {
  expect(() => admit({ urls, ...more }, CEILINGS)).toThrow(message);
});

test('one lock covers a host under either scheme and with or without www', () => {
  const starts = ['https://www.a.example/x', 'http://a.example/', 'http://a.example:8080/'];
  expect(lockedHosts(starts)).toEqual(['a.example', 'a.example:8080']);
});
