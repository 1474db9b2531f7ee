import { describe, expect, test } from 'vitest';
import { runCommand } from '../../support/command.ts';
import { deployed, skipOnGap } from '../stack.ts';

describe.skipIf(!deployed)('the API', () => {
  test('refuses a call that is unsigned, or signed with an unknown key', async (context) => {
    skipOnGap(context, 'callers');
    expect((await fetch(`${deployed.open.apiUrl}crawls`)).status).toBe(403);
    const env = { AWS_ACCESS_KEY_ID: 'AKIAUNKNOWNUNKNOWN00' };
    const { code, stderr } = await runCommand(['list', '--remote', deployed.open.apiUrl], { env });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^sitecensus: The API refused the call.*\n$/)]);
  });
});
