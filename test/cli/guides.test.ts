import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, extname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { chatServer } from '../support/chat.ts';
import { BIN, runCommand, scratchFolder } from '../support/command.ts';
import { ACCOUNT, membersSite } from '../support/members-site.ts';
import { answer, movedTo, serve, typed } from '../support/site.ts';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.xml': 'application/xml', '.pdf': 'application/pdf' };
const NEEDS_MORE_THAN_LOOPBACK = /^(npm|npx|git|systemctl) |SITECENSUS_API/m;
const GUIDES = ['docs/quick-start.md', ...readdirSync('docs/guides').map((name) => `docs/guides/${name}`)];

const blocksIn = (markdown) =>
  [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({ language, text }));
const isRunnable = ({ language, text }) => language === 'sh' && !NEEDS_MORE_THAN_LOOPBACK.test(text);
const blocksOf = (guide) => blocksIn(readFileSync(guide, 'utf8'));

const serveFolder = (folder) =>
  serve({
    '*': ({ url }) => {
      const file = join(folder, url.replace(/\/$/, '/index.html'));
      if (!existsSync(file)) return answer(404);
      return typed(TYPES[extname(file)] ?? 'application/octet-stream', readFileSync(file));
    },
  });

/** The same site, with its research at another path. */
async function serveMoved(folder) {
  const site = await serveFolder(folder);
  const fileAt = site.pages['*'];
  site.pages['/research/'] = answer(404);
  site.pages['*'] = ({ url }) => {
    const reply = fileAt({ url: url.replace('/labs/', '/research/') });
    const isPage = reply.headers['content-type'] === 'text/html';
    return isPage ? String(reply.body).replaceAll('/research/', '/labs/') : reply;
  };
  return site;
}

/** Runs scripts in `cwd`, with the built command on the PATH. */
function shellIn(cwd) {
  const bin = join(cwd, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'sitecensus'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, GITHUB_ACTIONS: '', SITECENSUS_NOTIFY: '' };
  Object.assign(env, { SITECENSUS_USER: ACCOUNT.user, SITECENSUS_PASSWORD: ACCOUNT.password });
  return (script) => promisify(execFile)('sh', ['-ec', script], { cwd, env }).catch((failure) => failure);
}

// A `yaml` block that starts with a file's name is saved. A `text` block is part of what the last `sh` block printed.
test.each(GUIDES.filter((guide) => blocksOf(guide).some(isRunnable)))('%s works as written', async (guide) => {
  const cwd = scratchFolder();
  for (const name of ['demo', 'public']) cpSync('demo', join(cwd, name), { recursive: true });
  const [site, chat, run] = [
    await (guide.includes('private') ? membersSite() : serveFolder(join(cwd, 'public'))),
    await chatServer(),
    shellIn(cwd),
  ];
  const staging = await serveMoved(join(cwd, 'demo'));
  const markdown = readFileSync(guide, 'utf8')
    .replaceAll('https://staging.example.com', staging.origin)
    .replaceAll('https://example.com', site.origin)
    .replaceAll('https://hooks.slack.com/services/...', chat.url);

  let [exports, printed] = ['', ''];
  for (const block of blocksIn(markdown)) {
    const { language, text } = block;
    const file = language === 'yaml' && /^# (\S+\.yaml)\n/.exec(text)?.[1];
    if (file || isRunnable(block))
      expect(text, 'names a host beyond loopback').not.toMatch(/:\/\/(?!127\.)|example\.\w/);
    if (file) writeFileSync(join(cwd, file), text);
    if (language === 'text') expect(printed.split('\n')).toEqual(expect.arrayContaining(text.trimEnd().split('\n')));
    if (!isRunnable(block)) continue;

    if (text.includes('# with the map')) staging.pages['/research/'] = movedTo('/labs/');
    if (text.includes('# a week later')) rmSync(join(cwd, 'public/files/syllabus.docx'));
    const { code = 0, stdout, stderr } = await run(exports + text);
    expect(code, text + stderr).toBe(Number(/# exits with (\d)/.exec(text)?.[1] ?? 0));
    exports += text.match(/^export .*\n/gm)?.join('') ?? '';
    printed = stdout;
  }
  expect(chat.heard).toHaveLength(markdown.includes('# a week later') ? 1 : 0);
});

test('the commands that need a stack name options that exist', async () => {
  const lines = blocksOf('docs/guides/deploying.md').flatMap(({ text }) => text.match(/^sitecensus .* --.*/gm) ?? []);
  expect(lines).not.toEqual([]);
  for (const line of lines) {
    const command = /^sitecensus ((?:schedule )?\w+)/.exec(line)[1];
    const { stdout } = await runCommand([...command.split(' '), '--help']);
    expect(stdout.match(/(?<=^ {2})--[\w-]+/gm)).toEqual(expect.arrayContaining(line.match(/--[\w-]+/g)));
  }
});
