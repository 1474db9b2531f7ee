import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BIN, crawlSite } from '../support/command.ts';
import { anchors, serve, typed } from '../support/site.ts';

const run = promisify(execFile);
/** util-linux's `script` gives a command a real terminal. */
const hasScript = String(spawnSync('script', ['--version']).stdout).includes('util-linux');

const PAGES = [
  ['text/html', Buffer.from('<meta charset=gbk>\xcd\xf8\xc2\xe7', 'latin1'), '<meta charset=gbk>网络'],
  ['text/html; charset=shift_jis', Buffer.from('93fa967b', 'hex'), '日本'],
  ['text/html', Buffer.from('\ufeffé\x1b[2J网', 'utf16le'), 'é[2J网'],
  ['text/html; charset=iso-2022-jp', Buffer.from('\x1b$BF|K\\\x1b(B'), '日本'],
  [
    'text/html; charset=utf-8',
    Buffer.from('a\x1b]0;b\x07\x9b1m\u202ec\u2066\u200f\u061c\td\r\ne\b'),
    'a]0;b1mc\td\r\ne',
  ],
];

test.runIf(hasScript)('`page` prints text to a terminal, and the bytes to a pipe', async () => {
  const pages = Object.fromEntries(PAGES.map(([type, body], index) => [`/${index}`, typed(type, body)]));
  const { folder } = await crawlSite(await serve({ '/': anchors(...Object.keys(pages)), ...pages }));
  for (const [index, [, body, text]] of PAGES.entries()) {
    const args = [BIN, 'page', folder, `/${index}`];
    const line = [process.execPath, ...args].map((word) => `'${word}'`).join(' ');
    expect((await run('script', ['-qec', line, '/dev/null'])).stdout).toBe(text);
    expect((await run(process.execPath, args, { encoding: 'buffer' })).stdout).toEqual(body);
  }
});
