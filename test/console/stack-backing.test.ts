import { expect, onTestFinished, test, vi } from 'vitest';
import { stackBacking } from '../../shared/console/stack-backing.ts';
import { blankSite } from '../../shared/service/sites/site-record.ts';
import { scratchFolder } from '../support/command.ts';
import { answer, serve } from '../support/site.ts';

test('a run with a log-in is not checked again from outside its stack, whoever gave the secrets', async () => {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const schedules = [
    { name: 'members', loggedIn: true },
    { name: 'public', loggedIn: false },
  ];
  const api = await serve({ '*': answer(200, {}, JSON.stringify({ sites: [], schedules, next: null })) });
  const { logInOf } = await stackBacking(api.origin);
  const site = blankSite('example.com');
  for (const [record, run] of [
    [{ ...site, loggedIn: true }, {}],
    [site, { reach: { loggedIn: true } }],
    [site, { schedule: 'members' }],
  ])
    await expect(logInOf(record, run)).rejects.toThrow(/^Nothing was checked: .* never leaves the stack/);
  expect(await logInOf(site, { schedule: 'public', reach: { loggedIn: false } })).toEqual({});
});
