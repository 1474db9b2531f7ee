import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSettings } from '../../shared/settings/settings.ts';
import { readSettingsFile } from '../../shared/settings/settings-file.ts';
import { scratchFolder } from '../support/command.ts';

const parse = (input) => parseSettings({ urls: ['a.example'], ...input }).settings;
const until = (typed) => parse({ accept: [{ url: '/a', until: typed }] }).accept[0].until;

async function read(text) {
  const path = join(scratchFolder(), 'settings.yaml');
  writeFileSync(path, text);
  return parse(await readSettingsFile(path));
}

test.each([
  ...['2027-03-31', '2027-3-31', '2027/03/31', '20270331', '2027年3月31日', '31.3.2027', '31/03/2027', '3/31/2027'],
  ...['31 March 2027', '31st Mar. 2027', 'March 31, 2027', '31-MAR-2027', '3/31/2027 12:00:00 AM'],
  ...['2027-03-31T00:00:00.000Z', '2027-03-31 00:00:00 +0200', new Date('2027-03-31')],
])('%j is a date', (typed) => {
  expect(until(typed)).toBe('2027-03-31');
});

test.each(['01/02/2027', '1.2.2027', '31/3/27', '2027-02-30', '2027-31-03', 'March 2027', '1 Ju 2027', 'soon'])(
  '%j is refused',
  (typed) => {
    expect(() => until(typed)).toThrow('accept: until: must be a date that can be read in one way only');
  },
);

test('a settings file takes patterns, entries, and types with commas', async () => {
  const { accept, failOn } = await read(
    'fail-on: New, fragment\naccept:\n  - /a#b\n  - URL: /c\n    status: 404\n    reason: 2027\n    until: 5/5/2027',
  );
  expect([failOn, accept]).toEqual([
    'new,fragment',
    [{ url: '/a#b' }, { url: '/c', status: 404, reason: '2027', until: '2027-05-05' }],
  ]);
});

test('a wrong entry is named', async () => {
  await expect(read('accept:\n  - url: /a\n    until: 1/2/2027')).rejects.toThrow(
    /line 3: accept: until: must be a date/,
  );
  await expect(read('accept:\n  - url: /a\n    untill: 2027-01-01')).rejects.toThrow('did you mean "until"');
  for (const entry of [{ page: '/a' }, { url: '/a', note: 'x' }, 5])
    expect(() => parse({ accept: [entry] })).toThrow(/^accept: .*entry/);
});

test("a start URL's secret is not kept in an entry", () => {
  const url = 'https://a.example/?access_token=made0up0value';
  expect(JSON.stringify(parse({ urls: [url], accept: [{ url, page: url }] }))).not.toContain('made0up0value');
});
