import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { refuseSplitHeaders } from '../../cli/slips.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { serve } from '../support/site.ts';

const HEADER = 'Authorization: Bearer s3cr3t';

// A stray token is spelt as a URL of the test's site, so that a slip that got through would go nowhere else.
const slips = (token) => [
  ['--header', 'Authorization:', token],
  ['--header=Authorization:Bearer', token],
  [`-H${HEADER}`],
  ['--headers', HEADER],
  [`--header ${HEADER}`],
  [`--headers=${HEADER}\n'`],
  ['--timeout', `--header=${HEADER}`],
  ['--word', `--header=${HEADER}`],
  ['--order', 's3cr3t'],
  ['--config', HEADER],
];

test.for(['crawl', 'resume', 'schedule add'])('a slip in %s prints no token, and requests nothing', async (name) => {
  const site = await serve({ '*': 'ok' });
  const cwd = scratchFolder();
  const start = {
    crawl: [site.origin],
    resume: ['out'],
    'schedule add': ['weekly', site.origin, '--cron', '@daily', '--remote', site.origin],
  }[name];
  for (const slip of slips(`${site.origin}/s3cr3t`)) {
    const { code, stdout, stderr } = await runCommand([...name.split(' '), ...start, ...slip], { cwd });
    expect([code, stdout + stderr], String(slip)).toEqual([2, expect.not.stringContaining('s3cr3t')]);
  }
  expect([site.log, readdirSync(cwd)]).toEqual([[], []]);
});

test.for([[['http://site.test/?access_token=s3cr3t']], [['resume', HEADER]], [['words', '/?api_key=s3cr3t', 'x']]])(
  'the error for %j repeats no secret',
  async ([args]) => {
    const { code, stderr } = await runCommand(args, { env: { SITECENSUS_DEBUG: '1' } });
    expect([code, stderr]).toEqual([2, expect.not.stringContaining('s3cr3t')]);
  },
);

test.for([
  ['site.test --header Authorization: Bearer abc', true],
  ['--header Authorization:Bearer a.b.c site.test', true],
  ['site.test --header X-Key:one two', true],
  ['site.test --header Cookie:a=1; b=2.5', true],
  ['--header X-Key:one site.test other.test', false],
  ['--header X-Key:one intranet', false],
  ['site.test --header X-Empty:', false],
])('%s is a split header: %s', ([line, isSplit]) => {
  const argv = line.split(' ');
  const command = new Command().argument('[urls...]').option('--header <header>').parse(argv, { from: 'user' });
  const check = expect(() => refuseSplitHeaders(command, argv));
  (isSplit ? check : check.not).toThrow();
});
