import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { runCommand } from '../support/command.ts';
import { article, prose, siteOf } from '../support/moves.ts';
import { anchors, answer, serve } from '../support/site.ts';

test('recheck takes a header again, and says why it cannot pass a page that it could not read', async () => {
  const site = await serve({ '/': anchors('/a'), '/a': anchors('/gone') });
  const { folder } = await census(site, { headers: { 'x-key': 's3cret-value' } });
  site.pages['/a'] = answer(410);
  const { code, stdout, stderr } = await runCommand([
    'recheck',
    folder,
    '--header',
    'X-Key: s3cret-value',
    '--rate',
    '100',
  ]);
  expect([code, stdout.split('\n')[0], stderr]).toEqual([
    2,
    '0 problems fixed, 0 remaining, 1 not seen',
    'sitecensus: 1 page could not be read.\n',
  ]);
  expect(site.requestsFor('/a').at(-1).headers['x-key']).toBe('s3cret-value');
});

test('compare prints JSON, and refuses what is no report', async () => {
  const sites = [await siteOf({ '/a': article('A', prose(1)) }), await siteOf({ '/b': article('B', prose(1)) })];
  const [old, now] = [(await census(sites[0])).folder, (await census(sites[1])).folder];
  const { code, stdout } = await runCommand(['compare', old, now, '--json']);
  expect([code, JSON.parse(stdout).counts]).toEqual([1, { lost: 0, moved: 1, unsure: 0, redirected: 0, kept: 1 }]);
  expect(await runCommand(['compare', old, 'nowhere'])).toMatchObject({
    code: 2,
    stderr: 'sitecensus: There is no folder nowhere.\n',
  });
});
