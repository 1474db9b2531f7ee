import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand, scratchFolder, startCommand } from '../support/command.ts';
import { movedTo, serve } from '../support/site.ts';

test('a wrong target gives exit 1, and is named with its line unless it is accepted', async () => {
  const [site, cwd] = [await serve({ '/a': movedTo('/'), '/': 'home' }), scratchFolder()];
  writeFileSync(join(cwd, 'old.csv'), `old;new\n${site.origin}/a;/new-a\n`);
  const run = (...args) => runCommand(['check', 'old.csv', '--out', 'out', ...args], { cwd });
  const { code, stdout } = await run();
  expect(code).toBe(1);
  expect(stdout).toMatch(/old\.csv:2.*\/a.*should end at \/new-a/s);
  const [result] = JSON.parse(readFileSync(join(cwd, 'out/report.sarif'), 'utf8')).runs[0].results;
  expect([result.ruleId, result.locations[0].physicalLocation.artifactLocation.uri]).toEqual([
    'wrong-target',
    'old.csv',
  ]);
  expect((await run('--accept', '/a')).code).toBe(0);
});

test("a check of standard input and a crawl are not each other's default baseline", async () => {
  const [site, cwd] = [await serve({ '/': 'home' }), scratchFolder()];
  const baselineOf = async (...args) => {
    const { child, ended } = startCommand([...args, '--json'], { cwd });
    child.stdin.end(site.origin);
    const { id, changes } = JSON.parse((await ended).stdout);
    return [id, changes?.baseline.id];
  };
  const [crawled] = await baselineOf('crawl', site.origin);
  const [checked, none] = await baselineOf('check', '-');
  expect(none).toBeUndefined();
  expect((await baselineOf('crawl', site.origin))[1]).toBe(crawled);
  expect((await baselineOf('check', '-'))[1]).toBe(checked);
});
