import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { parseWarcRecord } from '../../shared/storage/warc-record.ts';
import { withRecord } from '../../shared/worker/body-job.ts';
import { readBody } from '../../shared/worker/read-body.ts';
import { ReadingThread } from '../../shared/worker/reading-thread.ts';

const jobOf = (number) => ({
  url: `http://site.test/${number}`,
  format: 'html' as const,
  head: { status: 200, statusText: 'OK', headers: { 'content-type': 'text/html' } },
  // From empty to larger than a task, so that replies come back out of order.
  body: Buffer.from(
    `<p id=a${number}>net 网络 <a href="/${number + 1}#b">next</a>`.repeat(number % 7 ? number : 50 * number),
  ),
  settings: { words: ['net', '网络'], focus: [], fragments: true, render: 'never' as const },
  archiving: number % 5 ? { time: '2026-01-01T00:00:00.000Z' } : null,
});

test('a page reads the same on the thread, and its record holds its own bytes', async () => {
  const thread = new ReadingThread();
  onTestFinished(() => thread.close());
  // A large page waits for the thread, and from then on all go there.
  await thread.read({ ...jobOf(1), body: Buffer.alloc(5_000_000, ' ') });

  const read = async (job) => withRecord(job, await thread.read(job));
  const jobs = Array.from({ length: 150 }, (_, number) => jobOf(number));
  for (const [number, { visit, record }] of (await Promise.all(jobs.map(read))).entries()) {
    const job = jobOf(number);
    expect(visit).toEqual((await readBody(job)).visit);
    const stored = record && parseWarcRecord(gunzipSync(record.gzipped)).body.toString();
    expect(stored).toBe(job.archiving ? job.body.toString() : undefined);
  }
});
