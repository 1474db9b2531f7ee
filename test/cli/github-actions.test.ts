import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { printable, printableJson } from '../../cli/printable.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { anchors, range, serve } from '../support/site.ts';

/** What the runner would obey. */
const commandsIn = (text) => text.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line));

function workspaceWith(files) {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return { root, env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: root, GITHUB_STEP_SUMMARY: join(root, 'step.md') } };
}

test.each([
  '::error::x',
  ' \u00a0::error::x',
  ':::error::x',
  'a\r::error::x',
  'a ##[error]x',
  '###[error]',
  '#\u00ad#[a]',
])('%j is printed as no command', (text) => {
  expect(commandsIn(`${printable(text)}\n${printableJson({ text })}`.replaceAll('\u00ad', ''))).toEqual([]);
  expect(JSON.parse(printableJson({ text }))).toEqual({ text });
});

test('annotations name files from the top of the workspace, and the step summary is added to', async () => {
  const { root, env } = workspaceWith({
    'step.md': 'earlier',
    'site/index.html': 'home',
    'site/::error::a,b.html': `\n<a href="gone%0A.html">##[error]x\n::error::y</a>${anchors('index.html###[error]z')}`,
  });
  const { code, stdout, stderr } = await runCommand(['crawl', '.', '--out', '../out'], {
    cwd: join(root, 'site'),
    env,
  });
  const file = 'file=site/%3A%3Aerror%3A%3Aa%2Cb.html';
  expect([code, commandsIn(stdout + stderr)]).toEqual([
    1,
    [
      `::error ${file},line=2,title=sitecensus dead::dead link http://site.localhost/gone%250A.html (404 Not found)`,
      `::warning ${file},line=3,title=sitecensus fragment::broken fragment http://site.localhost/index.html## #[error]z`,
    ],
  ]);
  const read = (name) => readFileSync(join(root, name), 'utf8');
  expect(read('step.md')).toBe(`earlier\n${read('out/summary.md')}`);
});

test('--json prints only report.json, and pages without a file get at most ten errors', async () => {
  const site = await serve({ '/': anchors(...range(12, (index) => `/gone${index}`)) });
  const { root, env } = workspaceWith({ 'step.md/in-the-way': '' });
  const { code, stdout, stderr } = await runCommand(['crawl', site.origin, '--json', '--out', 'out'], {
    cwd: root,
    env,
  });
  expect([code, stdout]).toEqual([1, readFileSync(join(root, 'out/report.json'), 'utf8')]);
  const commands = commandsIn(stderr.replaceAll(site.origin, ''));
  expect([commands.length, commands[0], commands[9]]).toEqual([
    10,
    '::error title=sitecensus dead::dead link /gone0 (404 Not found), on line 1 of /',
    '::error title=sitecensus::3 more fail the run. See the log.',
  ]);
  expect(stderr).toContain('the step summary was not written');
});

test.each(['', '--out=census', '--out\r\ncensus'])(
  "the action's inputs reach the command as they are, and its outputs are set on a failure too, with args %j",
  (args) => {
    const { inputs, runs } = parse(readFileSync('action.yml', 'utf8'));
    expect(runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
    const { root, env } = workspaceWith({ 'my site/index.html': anchors('a.html', 'b.html', '#c') });
    const given = {
      path: 'my site',
      'fail-on': 'dead, fragment',
      accept: '/a*\n$(touch run)\n',
      external: 'false',
      args,
    };
    const step = runs.steps.at(-1);
    for (const [name, value] of Object.entries<string>(step.env)) {
      const [, input] = /inputs\.([\w-]+)/.exec(value);
      env[name] = given[input] ?? inputs[input].default ?? '';
    }
    const runner = { GITHUB_ACTION_PATH: resolve(), GITHUB_OUTPUT: join(root, 'outputs'), RUNNER_TEMP: root };
    const options = { cwd: root, env: { ...process.env, ...env, ...runner } };
    const { status } = spawnSync('bash', ['-eo', 'pipefail', '-c', step.run], options);
    const [, folder] = /^report=(.*)\nexit-code=1\n$/.exec(readFileSync(runner.GITHUB_OUTPUT, 'utf8'));
    const { gate, settings } = JSON.parse(readFileSync(resolve(root, folder, 'report.json'), 'utf8'));
    expect([status, gate.failedByType, settings.external]).toEqual([1, { dead: 1, fragment: 1 }, false]);
    expect([settings.accept[1].url, existsSync(join(root, 'run'))]).toEqual(['$(touch run)', false]);
  },
);

/** Runs one of the action's steps from a copy of its files, with scripts in the place of `programs`. */
function actionCopy(programs = {}) {
  const root = scratchFolder();
  const files = ['package.json', 'package-lock.json', 'cli', 'shared', 'scripts'];
  for (const name of files) cpSync(name, join(root, name), { recursive: true });
  mkdirSync(join(root, 'bin'));
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { steps } = parse(readFileSync('action.yml', 'utf8')).runs;
  const runner = { GITHUB_ACTION_PATH: `${root}/./`, GITHUB_OUTPUT: join(root, 'outputs'), RUNNER_TEMP: root };
  const env = { ...process.env, ...runner, PATH: join(root, 'bin') + delimiter + process.env.PATH };
  const run = (name) => {
    writeFileSync(runner.GITHUB_OUTPUT, '');
    const script = steps.find((step) => step.name === name).run;
    const { status, stdout, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', script], { env, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    return stdout + readFileSync(runner.GITHUB_OUTPUT, 'utf8');
  };
  return { root, run };
}

test("the action's cache is named after its sources", () => {
  const { root, run } = actionCopy();
  const first = run('Name the build');
  expect(first).toMatch(/^folder=.*\w\nkey=sitecensus-.*-[\da-f]{64}\nis-bare=true\n$/);
  writeFileSync(join(root, 'shared/report/writers/html/assets.generated.ts'), 'built');
  expect(run('Name the build')).toBe(first);
  writeFileSync(join(root, 'cli/bin.ts'), 'edited');
  expect(run('Name the build')).not.toBe(first);
});

test('the action installs what the command is built of, and not what only tests and a stack need', () => {
  const npm = 'if [ "$1" = ci ]; then cat package.json; mkdir node_modules; fi';
  const { root, run } = actionCopy({ npm });
  const { dependencies, devDependencies } = JSON.parse(run('Build sitecensus'));
  const whole = readFileSync('package.json', 'utf8');
  const bundled = readFileSync('dist/bin/LICENSES.txt', 'utf8').match(/^\S+(?= \d+\.\d+\.\d+$)/gm);
  const needed = ['tsx', 'esbuild', ...bundled.filter((name) => name in JSON.parse(whole).devDependencies)];
  expect(Object.keys(devDependencies)).toEqual(expect.arrayContaining(needed));
  expect(Object.keys(devDependencies).filter((name) => /cdk|client-|vitest|biome|typescript/.test(name))).toEqual([]);
  expect(dependencies).toEqual(JSON.parse(whole).dependencies);
  expect(readFileSync(join(root, 'package.json'), 'utf8')).toBe(whole);
});

test('the action keeps Git Bash from rewriting patterns, and the command refuses one that was rewritten', async () => {
  const { run } = actionCopy({ node: 'echo "$MSYS_NO_PATHCONV $MSYS2_ARG_CONV_EXCL"' });
  expect(run('Check the links')).toMatch(/^1 \*\n/);
  const { code, stderr } = await runCommand(['crawl', 'demo', '--exclude=C:/Program Files/Git/admin/*']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/--exclude.*MSYS_NO_PATHCONV=1/)]);
});

test("the guide's workflow has what code scanning needs", () => {
  const workflow = parse(/```yaml\n(on:.*?)```/s.exec(readFileSync('docs/guides/ci.md', 'utf8'))[1]);
  expect(workflow.on).toEqual({ pull_request: null, push: { branches: ['main'] } });
  expect(workflow.permissions).toEqual({ contents: 'read', 'security-events': 'write', actions: 'read' });
  expect(workflow.jobs.links.steps.at(-1).uses).toBe('github/codeql-action/upload-sarif@v4');
});
