import { expect, onTestFinished, test, vi } from 'vitest';
import { diffReports, localFolder } from '../../shared/index.ts';
import { checkFolder } from '../support/folder.ts';
import { range } from '../support/site.ts';

const PAGES = 200;

async function reportWith(word) {
  const files = range(PAGES, (n) => [`p${n}.md`, `# Page ${n}\n\nIt is ${word}.`]);
  return localFolder((await checkFolder({ 'README.md': '# Home', ...Object.fromEntries(files) })).folder);
}

test('the diff of one page parses the rows of that page, and not of all', async () => {
  const [older, newer] = [await reportWith('cold'), await reportWith('warm')];
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  const differences = [];
  for await (const { url, change } of diffReports(older, newer, '/p7.md')) differences.push([url, change]);
  expect(differences).toEqual([['http://site.localhost/p7.md', 'edited']]);
  expect(parse.mock.calls.length).toBeLessThan(PAGES / 4);
});
