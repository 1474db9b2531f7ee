import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { scheduleOnStack } from '../../shared/client/crawl-on-stack.ts';
import { createApi } from '../../shared/service/api/api.ts';
import { OPTIONS } from '../../shared/settings/options.ts';
import { census } from '../support/census.ts';
import { scratchFolder } from '../support/command.ts';
import { EFFECTS, obeyed, pagesFor, REFUSED, SHOWN_ELSEWHERE, settingsOf } from '../support/option-effects.ts';
import { answer, serve } from '../support/site.ts';

const api = createApi({ deployment: { ceilings: { maxUrls: 1000, maxTime: 3600 } } }, null);
const cron = '0 6 * * 1';
const list = { rows: ['a.example/old'] };

afterEach(() => void vi.unstubAllEnvs());

async function refusal(method, path, body) {
  const reply = await api.request(path, { method, body: JSON.stringify(body) });
  return { status: reply.status, ...(await reply.json()) };
}

const refusals = (body) =>
  Promise.all([refusal('POST', '/crawls', body), refusal('PUT', '/schedules/weekly', { ...body, cron })]);

test('every option is either shown to work on a stack, or refused there', () => {
  const elsewhere = { ...SHOWN_ELSEWHERE, baseline: 'next-crawl' };
  const covered = [...EFFECTS.flatMap(Object.keys), ...REFUSED.map(([key]) => key), ...Object.keys(elsewhere)];
  expect(new Set(covered)).toEqual(new Set(Object.keys(OPTIONS)));
  for (const [key, name] of Object.entries(elsewhere))
    expect(readFileSync(`test/e2e/${name}.test.ts`, 'utf8')).toContain(key);
});

test("an option's sign shows on one machine if the option is given, and only then", async () => {
  // Without a browser, as on a stack that has none.
  vi.stubEnv('CHROME_PATH', '');
  vi.stubEnv('PATH', '');
  const other = await serve({ '/': 'ok' });
  const [plainSite, ...sites] = await Promise.all([0, ...EFFECTS].map(() => serve(pagesFor(other.origin))));
  const plain = await census(plainSite);
  for (const [index, effects] of EFFECTS.entries()) {
    expect(obeyed(effects, plain, plainSite)).toEqual([]);
    expect(obeyed(effects, await census(sites[index], settingsOf(effects)), sites[index])).toEqual(
      Object.keys(effects),
    );
  }
});

test.each(REFUSED)('%s: %o is refused with its reason, in a crawl and in a schedule', async (key, value, why) => {
  const expected = { status: 400, key, message: expect.stringMatching(why) };
  expect(await refusals({ urls: ['a.example'], [key]: value })).toEqual([expected, expected]);
});

test.each([{ maxDepth: 1 }, { order: 'depth' }, { focus: ['net'] }, { sitemap: true }, { documents: true }])(
  '%o is refused with a list',
  async (setting) => {
    const expected = { status: 400, key: Object.keys(setting)[0], message: expect.stringContaining('steers a crawl') };
    expect(await refusals({ list, ...setting })).toEqual([expected, expected]);
  },
);

test.each([
  [{ urls: ['a.example'], baseline: 'c' }, /own last run/],
  [
    { list: { text: Array.from({ length: 9000 }, (_, row) => `/${row}`).join('\n') }, baseUrl: 'a.example' },
    /Split it/,
  ],
])('a schedule refuses what it cannot have (%#)', async (body, why) => {
  expect(await refusal('PUT', '/schedules/weekly', { ...body, cron })).toMatchObject({
    status: 400,
    message: expect.stringMatching(why),
  });
});

test("the command schedules no folder, and leaves out of a check a settings file's keys for crawls", async () => {
  const stack = await serve({ '*': async (request) => answer(200, {}, Buffer.concat(await request.toArray())) });
  await expect(scheduleOnStack(stack.origin, 'a', { urls: [scratchFolder()] }, { cron })).rejects.toThrow('a folder');
  const settings = { urls: ['a.example'], maxDepth: 1, rate: 2 };
  expect(await scheduleOnStack(stack.origin, 'a', settings, { cron, list })).toEqual({ rate: 2, list, cron });
});
