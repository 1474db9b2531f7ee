import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

export const BIN = fileURLToPath(new URL('../../dist/bin/sitecensus.js', import.meta.url));

export function scratchFolder() {
  // A short name, since Chromium may keep its socket inside.
  const folder = mkdtempSync(join(tmpdir(), 'sc-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the built command. `ended` gives its exit code and what it printed. */
export function startCommand(args, { cwd = scratchFolder(), env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    cwd,
    env: { ...process.env, GITHUB_ACTIONS: '', SITECENSUS_NOTIFY: '', ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const collect = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const exit = new Promise((resolve) => child.on('close', resolve));
  const ended = Promise.all([exit, collect(child.stdout), collect(child.stderr)]);
  return { child, ended: ended.then(([code, stdout, stderr]) => ({ code, stdout, stderr })) };
}

export const runCommand = (args, options = {}) => startCommand(args, options).ended;

/** A report folder's contents, with `origin` left off the URLs. */
export function readFolder(folder, origin = '') {
  const text = (name) => readFileSync(join(folder, name), 'utf8');
  const lines = (name) => {
    const whole = origin ? text(name).replaceAll(`${origin}/`, '/') : text(name);
    return whole.split('\n').slice(0, -1);
  };
  const rows = (name) => lines(name).map((line) => JSON.parse(line));
  const urls = rows('urls.jsonl');
  return {
    folder,
    text,
    rows,
    urls,
    report: JSON.parse(text('report.json')),
    problems: rows('problems.jsonl'),
    dead: lines('deadlink.txt'),
    row: (url) => urls.find((row) => row.url === url),
    having: (outcome) => urls.flatMap((row) => (row.outcome === outcome ? [row.url] : [])).sort(),
    warc: () =>
      readdirSync(join(folder, 'pages'))
        .filter((name) => name.endsWith('.warc.gz'))
        .map((name) => gunzipSync(readFileSync(join(folder, 'pages', name))).toString('latin1'))
        .join(''),
  };
}

/** Crawls `site` with the built command, and reads the report. */
export async function crawlSite(site, args = [], { path = '/', env = {} } = {}) {
  const out = join(scratchFolder(), 'report');
  const ended = await runCommand(['crawl', site.origin + path, '--out', out, ...args], { env });
  if (ended.code === 2) throw new Error(ended.stderr);
  return { ...ended, ...readFolder(out, site.origin) };
}
