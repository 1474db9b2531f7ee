import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readFolder, runCommand, scratchFolder } from '../support/command.ts';
import { answer, movedTo, range } from '../support/site.ts';
import { call, deployed, serveSite } from './stack.ts';

describe.skipIf(!deployed)('a check on a stack', () => {
  test('gives what a local one does', async () => {
    const site = await serveSite({
      '*': ({ url }) => (url.startsWith('/old/') ? movedTo(url.replace('old', 'new')) : 'text'),
      '/gone': answer(404),
      '/broken': answer(500),
      '/signed?token=s3cret-value': movedTo('/new/signed'),
    });
    const rows = [
      '/gone,',
      '/broken,',
      '/old/x,/new/y',
      '/signed?token=s3cret-value,/new/signed',
      ...range(40, (index) => `/old/${index},/new/${index}`),
    ];
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'old.csv'), ['old,new', ...rows.map((row) => site.origin + row)].join('\n'));
    const run = async (out, ...args) => {
      const { code } = await runCommand(['check', 'old.csv', '--out', out, ...args], { cwd });
      const { problems, text } = readFolder(join(cwd, out), site.origin);
      return { code, problems, list: text('list.csv') };
    };
    const remote = await run('remote', '--remote', deployed.open.apiUrl);
    expect(remote.problems.map(({ type, file, line }) => `${type} ${file}:${line}`)).toEqual([
      'dead old.csv:2',
      'dead old.csv:3',
      'wrong-target old.csv:4',
    ]);
    expect(remote).toEqual({ ...(await run('local')), code: 1 });
  });

  test.each([
    [{ list: { text: 'no URL here' } }, 'list', /holds no URL/],
    [{ list: { rows: [5] } }, 'list', /rows/],
    [{ list: { rows: ['example.invalid/a'] }, urls: ['example.invalid'] }, 'urls', /with a list/],
    [{ list: { text: 'example.invalid/a\n'.repeat(12_000) } }, 'body', /200000 bytes/],
  ])('refuses bad request %#', async (request, key, message) => {
    expect(await call('POST', '/crawls', request)).toEqual({
      status: 400,
      body: { key, message: expect.stringMatching(message) },
    });
  });
});
