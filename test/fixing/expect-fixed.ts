import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fix } from '../../shared/index.ts';
import { filesIn } from '../stored/fixtures.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors } from '../support/site.ts';

/** In these sources, `«a→b»` is `a` before the fix and `b` after it. */
export const side = (files, which) =>
  Object.fromEntries(
    Object.entries<string>(files).map(([name, text]) => [name, text.replace(/«(.*?)→(.*?)»/g, which)]),
  );

/** The diff applies, writing does the same, and a second run changes nothing. */
export async function expectFixed(report, root, expected) {
  const copy = join(scratchFolder(), 'copy');
  cpSync(root, copy, { recursive: true });
  const fixes = await fix(report, root);
  expect(filesIn(root)).toEqual(filesIn(copy));
  await fix(report, root, { write: true });
  const texts = (files) =>
    Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')]));
  expect(texts(filesIn(root))).toEqual(texts(expected));
  execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], { cwd: copy, input: fixes.diff });
  expect(filesIn(copy)).toEqual(filesIn(root));
  expect((await fix(report, root)).diff).toHaveLength(0);
  return fixes;
}

export const BUILT = {
  'index.html': anchors('guide/setup/', 'guide/usage/', '2020/03/01/hello.html'),
  'guide/setup/index.html': '<h2 id=install>Install</h2><img src=../layout.png>',
  'guide/layout.png': '.',
  'guide/usage/index.html': anchors('../setup/#instal', '/guide/Setup/', '../Setup/', 'Setup.md', 'Layout.png'),
  '2020/03/01/hello.html': anchors('../../../guide/Setup/'),
};
