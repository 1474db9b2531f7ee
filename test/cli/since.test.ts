import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand, scratchFolder } from '../support/command.ts';
import { anchors, serve } from '../support/site.ts';

test('the line on changes names newly broken fragments, also where as many were mended', async () => {
  const site = await serve({ '/': anchors('/a#one', '/a#two', '/a#never'), '/a': '<p id=one>' });
  const cwd = scratchFolder();
  await runCommand(['crawl', site.origin], { cwd });
  site.pages['/a'] = '<p id=two>';
  const { stdout } = await runCommand(['crawl', site.origin], { cwd });
  expect(stdout).toMatch(/Since .*: 0 newly dead, 1 newly broken fragment, 0 fixed/);
  expect(readFileSync(join(cwd, /Report: (.*)report\.html/.exec(stdout)[1], 'summary.md'), 'utf8')).toContain(
    '1 newly broken fragment,',
  );
});
