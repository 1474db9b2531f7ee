import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownerFinder } from '../../shared/settings/owners.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { readSettingsFile } from '../../shared/settings/settings-file.ts';
import { scratchFolder } from '../support/command.ts';

const SITE = 'https://example.edu';
const parsed = (owners, path = '/') => parseSettings({ urls: [SITE + path], owners });

async function read(text) {
  const path = join(scratchFolder(), 'site.yaml');
  writeFileSync(path, text);
  return parsed((await readSettingsFile(path)).owners).settings.owners;
}

test.each([
  ['/about', {}, 'web'],
  ['/law/', {}, 'law'],
  ['/law', {}, 'law'],
  ['/law?tab=2', {}, 'law'],
  ['/lawn', {}, 'web'],
  ['/law/library/hours', {}, 'library'],
  ['/%E6%B3%95/a', {}, 'law'],
  ['/x', { file: 'content/law/x.md' }, 'law'],
  ['/law/', { template: true }, 'web'],
])('%s with %o belongs to %s', (path, more, owner) => {
  const owners = { library: '/law/library/*', web: ['/*'], law: ['/law/*', '/法/*', 'content/law/*'] };
  expect(ownerFinder(parsed(owners))({ page: SITE + path, ...more })).toBe(owner);
});

test("the template is the start page's where the root is nobody's, and never that of the page that shows it", () => {
  const place = { page: `${SITE}/site/law/a`, template: true };
  expect(ownerFinder(parsed({ web: '/site/*', law: '/site/law/*' }, '/site/'))(place)).toBe('web');
  expect(ownerFinder(parsed({ law: '/site/law/*' }, '/site/'))(place)).toBeUndefined();
});

test.each([
  "owners:\n  Law School: ['/law/*', /llm/*]\n  2027: /news/*",
  'owners:\n\u00a0 Law School:\u00a0[/law/*, /llm/*]\n\u00a0 2027:\u00a0/news/*',
  'Owners:\r\n  Law School :\r\n    - /law/*\r\n    - /llm/*\r\n    -\r\n  2027: [/news/*]\r\n',
  'owners:\n  - Law School: |\n      /law/*\n      /llm/*\n  - "2027": " /news/* "',
  '{"owners": {"//": "by faculty", "Law School": ["/law/*", "/llm/*",], "2027": "/news/*"}}',
])('%j is read', async (text) => {
  expect(await read(text)).toEqual({ 'Law School': ['/law/*', '/llm/*'], 2027: ['/news/*'] });
});

test.each([
  ['owners:\n  law: /a/*\n  law: /b/*', 'line 3: owners: this name is already set on line 2'],
  ['owners:\n  law: /a/*\n  Law: /b/*', 'two names differ only in their letter case'],
  ['owners:\n  law: /a/*\n  web: /a/*', 'one pattern is given to two owners'],
  ['owners:\n  /law/*: law', 'line 2: owners: the name comes first'],
  ['owners:\n  law: /a/* /b/*', 'one item or several?'],
  ['owners:\n  law: /a/*, /b/*', 'one item or several?'],
  ['owners:\n  - name: law\n    pages: /law/*', 'line 2: owners: write each owner as'],
  ['owners: [law, web]', 'write each owner as'],
  ['owners:\n  __proto__: /a/*', 'cannot be a name'],
])('%j is refused', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
