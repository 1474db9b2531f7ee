import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl, readLocalReport, resume } from '../../shared/index.ts';
import { ReportFolder } from '../../shared/local/report-folder.ts';
import { REPORT_FILES } from '../../shared/report/writers/writers.ts';
import { filesIn, stored } from '../stored/fixtures.ts';
import { scratchFolder } from '../support/command.ts';
import { anchors, serve } from '../support/site.ts';

const REPORT = [...REPORT_FILES, 'pages/00000.warc.gz', 'pages/index-00000.cdxj'].sort();
const namesIn = (folder) => Object.keys(filesIn(folder)).sort();

function copyOf(...names) {
  const out = scratchFolder();
  for (const name of names) cpSync(stored(name), out, { recursive: true });
  return out;
}

function put(out, name, body: string | Buffer = 'mine') {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), body);
}

async function crawlInto(out, meanwhile = () => {}, options = {}) {
  const site = await serve({ '/': anchors('/a'), '/a': () => meanwhile() ?? 'x' });
  return crawl({ urls: [site.origin] }, { out, ...options });
}

const USERS_FILES = [
  ...['2019.warc.gz', '00001.warc.gz', '00007.warc.gz', `${randomUUID()}.warc.gz`].map((name) => `pages/${name}`),
  ...['pages/index-1.cdxj', 'pages/index-00001.cdxj', 'pages/old/00000.warc.gz'],
  ...['notes.txt', 'pages/2019.warc.gz', 'pages/00007.warc.gz', 'work/notes.txt', 'work/mine/1'].map(
    (name) => `unfinished/${name}`,
  ),
];

test.each(USERS_FILES)("a user's %s is never lost", async (name) => {
  // A copy of one of our own files is the hardest to tell apart.
  const body = readFileSync(stored(`report/pages/${name.endsWith('cdxj') ? 'index-00000.cdxj' : '00000.warc.gz'}`));
  for (const out of [copyOf('report'), copyOf('report', 'interrupted')]) {
    put(out, name, body);
    const before = filesIn(out);
    await expect(crawlInto(out)).rejects.toThrow('no part of a sitecensus report');
    expect(filesIn(out)).toEqual(before);
  }
  const out = copyOf('report');
  await crawlInto(out, () => put(out, name, body));
  expect([namesIn(out), filesIn(out)[name]]).toEqual([[...REPORT, name].sort(), body]);
});

test.each(['urls.csv', 'unfinished/urls.csv'])(
  'a %s that appears in the way stops the run, which can be resumed',
  async (name) => {
    const out = scratchFolder();
    await expect(crawlInto(out, () => put(out, name))).rejects.toThrow('in the way');
    expect(readFileSync(join(out, name), 'utf8')).toBe('mine');
    rmSync(join(out, name));
    expect((await resume(out)).report.complete).toBe(true);
    expect(namesIn(out)).toEqual(REPORT);
  },
);

test.each([
  ['report', () => {}],
  ['report', (out) => rmSync(join(out, 'pages'), { recursive: true })],
  ['stack/report', () => {}],
  ['stack/report', (out) => rmSync(join(out, 'pages/index-00000.cdxj'))],
  ['interrupted', () => {}],
])('a %s of the first release is replaced, whatever is left of its pages', async (name, change) => {
  const out = copyOf(name);
  change(out);
  await crawlInto(out);
  expect(namesIn(out)).toEqual(REPORT);
});

const INDEX = 'pages/index-00000.cdxj';
const SPOILERS = {
  torn: (bytes) => bytes.subarray(0, 60),
  emptied: () => '',
  zeroed: (bytes) => Buffer.alloc(bytes.length),
  'garbled at its end': (bytes) => `${bytes}{"url`,
};

function damagedCopy(name, files, how = 'torn') {
  const out = copyOf(name);
  for (const file of files) put(out, file, SPOILERS[how](readFileSync(join(out, file))));
  return out;
}

const DAMAGES = [
  ['report', ['report.json']],
  ['report', [INDEX]],
  ['report', ['report.json', INDEX]],
  ['stack/report', ['report.json']],
  ['stack/report', [INDEX]],
];

test.each(DAMAGES)('a %s with a damaged %j is replaced, with a note', async (name, files) => {
  for (const how of Object.keys(SPOILERS)) {
    const out = damagedCopy(name, files, how);
    const { report } = await crawlInto(out);
    expect(namesIn(out)).toEqual(REPORT);
    expect(report.notes).toEqual(
      files.map((file) => expect.stringContaining(`damaged ${file}, which was passed over`)),
    );
  }
});

test.each(DAMAGES)("a user's files in a %s with a damaged %j are never lost", async (name, files) => {
  const anothers = gzipSync('WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://other.example/\r\n\r\n');
  for (const mine of ['notes.txt', 'pages/00001.warc.gz', `pages/${randomUUID()}.warc.gz`, 'pages/index-1.cdxj']) {
    const out = damagedCopy(name, files);
    put(out, mine, anothers);
    const before = filesIn(out);
    await expect(crawlInto(out)).rejects.toThrow(`holds ${mine}, which is no part`);
    expect(filesIn(out)).toEqual(before);
  }
});

test.each(USERS_FILES)(
  "a user's %s is never lost beside a damaged index, though it is a copy of ours",
  async (name) => {
    const out = damagedCopy('report', [INDEX]);
    put(out, name, readFileSync(stored(`report/${name.endsWith('cdxj') ? INDEX : 'pages/00000.warc.gz'}`)));
    await expect(crawlInto(out)).rejects.toThrow('no part of a sitecensus report');
  },
);

test("files that only have a report's names are a user's", async () => {
  const [bare, rewritten, reindexed] = [scratchFolder(), copyOf('report'), copyOf('report')];
  for (const name of ['report.json', 'report.html', 'urls.jsonl']) put(bare, name);
  put(rewritten, 'report.json', '{"mine":true}');
  put(reindexed, INDEX, 'localhost)/ 20260101000000 {"offset": "0", "filename": "00000.warc.gz"}\n');
  for (const out of [bare, rewritten, reindexed]) await expect(crawlInto(out)).rejects.toThrow('no part of');
});

test('a move that the first release began is finished', async () => {
  const out = copyOf('report');
  put(out, 'unfinished/sitecensus-run.json', '{}');
  for (const name of ['urls.jsonl', 'report.json']) renameSync(join(out, name), join(out, 'unfinished', name));
  await expect(resume(out)).rejects.toThrow('is finished');
  expect(filesIn(out)).toEqual(filesIn(stored('report')));
});

/** Stages a run that ended as `stoppedBy` says, with its scratch files, and publishes it. */
function finishRun(out, stoppedBy) {
  return ReportFolder.claim(out, async (folder) => {
    const report = { ...(await readLocalReport(stored('report'))), id: 'later', stoppedBy };
    const files = { ...filesIn(stored('report')), 'work/spec.json': '{}', 'report.json': JSON.stringify(report) };
    for (const [name, body] of Object.entries(files)) await folder.staging.write(name, Buffer.from(body));
    return folder.publish(report);
  });
}

test.each(['unreachable', 'error'])('a run that ends %s is over, and pushes out no report', async (stoppedBy) => {
  const empty = scratchFolder();
  expect(await finishRun(empty, stoppedBy)).toMatchObject({ folder: empty, resumeFrom: null });
  expect(namesIn(empty)).toEqual(Object.keys(filesIn(stored('report'))).sort());

  const out = copyOf('report');
  expect(await finishRun(out, stoppedBy)).toMatchObject({ folder: join(out, 'unfinished'), resumeFrom: null });
  await expect(resume(out)).rejects.toThrow('is finished');
  expect(filesIn(out)).toMatchObject(filesIn(stored('report')));
  expect(filesIn(join(out, 'unfinished'))).toEqual(filesIn(empty));
  await expect(crawlInto(out, undefined, { baseline: join(out, 'unfinished') })).rejects.toThrow('Copy the baseline');

  // Even with the earlier report gone, it is not taken for one that was on its way up.
  for (const name of readdirSync(out)) if (name !== 'unfinished') rmSync(join(out, name), { recursive: true });
  await expect(resume(out)).rejects.toThrow('no unfinished crawl');
  expect(existsSync(join(out, 'report.json'))).toBe(false);
  await crawlInto(out);
  expect(namesIn(out)).toEqual(REPORT);
});

test('a run that a limit cut replaces the earlier report', async () => {
  const out = copyOf('report');
  await finishRun(out, 'max-urls');
  expect((await readLocalReport(out)).id).toBe('later');
});
