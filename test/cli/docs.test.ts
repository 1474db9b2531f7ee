import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { REASONS } from '../../shared/model/reason.ts';
import { VERSION } from '../../shared/model/version.ts';
import { POSSIBLE_FILES } from '../../shared/report/writers/writers.ts';
import { settingsSchema } from '../../shared/settings/settings.ts';
import { runCommand } from '../support/command.ts';

const read = (path) => readFileSync(path, 'utf8');
const manifest = JSON.parse(read('package.json'));

test('the options in the docs are those of --help', async () => {
  const { stdout } = await runCommand(['crawl', '--help']);
  const documented = read('docs/reference/commands.md').match(/(?<=^\| `)--[\w-]+/gm);
  expect(documented.sort()).toEqual(stdout.match(/(?<=^ {2})--[\w-]+/gm).sort());
});

test('the docs name every setting, reason and report file', () => {
  const reasons = Object.keys(REASONS).filter(
    (reason) => !['soft-404', 'missing-fragment', 'malformed-url'].includes(reason),
  );
  const expected = {
    commands: Object.keys(settingsSchema.shape).slice(1),
    verdicts: reasons,
    'report-files': POSSIBLE_FILES,
  };
  for (const [page, names] of Object.entries(expected)) {
    expect(names.filter((name) => !read(`docs/reference/${page}.md`).includes(`\`${name}\``))).toEqual([]);
  }
});

test("the demonstration gives the README's figures", async () => {
  const args = manifest.scripts.demo.split(' ').slice(2);
  const { code, stdout } = await runCommand(args.with(1, resolve(args[1])));
  const figures = (text) => text.match(/^ +\d+ {2}\S.*$/gm);
  expect([code, figures(stdout)]).toEqual([0, figures(read('README.md'))]);
});

test("the version is the package's", () => {
  expect(VERSION).toBe(manifest.version);
});
