import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../scripts/free-port.ts';
import { RedirectRules, rulesInRedirects } from '../../shared/local/folder/redirect-rules.ts';
import { writeMaps } from '../../shared/moving/maps.ts';
import { scratchFolder } from '../support/command.ts';

const ORIGIN = 'https://site.example';
const APACHE_MODULES = '/usr/lib/apache2/modules';
const ODD = [
  ...[
    'a b',
    'a"b',
    "a'b",
    'a$uri',
    '$1',
    'a;b',
    '50%25',
    '100%',
    'a%20b%23c',
    'a%3Fb',
    'a%5Cb',
    'a%5C',
    'a%0Ab',
    'a{b}',
  ],
  ...[
    'café',
    '网络/页',
    'caf%E9',
    'a.b',
    'a+b',
    '(a)[b]',
    'a*',
    ':name',
    'a|b^',
    'x//y',
    'a%2Fb',
    'd/index.html',
    'e?%{HTTP_HOST}',
  ],
  ...['q?id=5', 'q?id=5&p=2', 'q', 'q?s=a%20b&t=$host', 'r?a\\b"c', 'r?flag', '?p=7', 'long'.repeat(2500)],
];
const urlOf = (path) => new URL(`${ORIGIN}/${path}`).href;
const targetOf = (url) => url.slice(ORIGIN.length);
const NEEDS = [
  ...ODD.map((path, index) => [path, `new/${index}-${path.slice(0, 30)}`]),
  ['shop', 'shop?view=all'],
  ['slash/', 'slash'],
  ['app', 'new#/route'],
].map(([from, to]) => ({ old: urlOf(from), from: urlOf(from), to: urlOf(to), isShadowed: false }));
const LOST = ['q?id=6', 'aXb'].map(urlOf);
const PAGES = new Set([urlOf(''), ...NEEDS.map(({ to }) => to)]);
const { maps, unmapped } = writeMaps(NEEDS, {
  origin: ORIGIN,
  pages: PAGES,
  olds: [...NEEDS.map(({ from }) => from), ...LOST],
});

const lacking = (map) => unmapped.flatMap((one) => (one.map === map ? targetOf(one.old).slice(0, 20) : [])).sort();
const plain = (target) => target?.replace(/%(24|5C|3A)/g, decodeURIComponent);

/** Each rule leads to its page, and no page or other URL is redirected. */
async function expectToObey(map, locationOf) {
  const mapped = NEEDS.filter(({ old }) => !unmapped.some((one) => one.map === map && one.old === old));
  const untouched = [...PAGES, ...LOST].filter((url) => !url.includes('#'));
  const cases = [
    ...mapped.map(({ from, to }) => [from, plain(targetOf(to))]),
    ...untouched.map((url) => [url, undefined]),
  ];
  const answers = await Promise.all(cases.map(async ([url]) => [url, plain(await locationOf(targetOf(url)))]));
  expect(answers).toEqual(cases);
}

async function serverWith(program, argumentsFor) {
  const [folder, port] = [scratchFolder(), await freePort()];
  chmodSync(folder, 0o755);
  mkdirSync(join(folder, 'site'));
  const child = spawn(program, argumentsFor(folder, port), { stdio: ['ignore', 'ignore', 'inherit'], detached: true });
  const ended = once(child, 'exit');
  onTestFinished(() => child.kill() && ended);
  const locationOf = async (path) => {
    const [reply] = await once(get({ host: '127.0.0.1', port, path, agent: false }), 'response');
    expect(reply.resume().statusCode).toBeLessThan(500);
    return reply.headers.location?.replace(/^http:\/\/[^/]+/, '');
  };
  await pRetry(() => locationOf('/'), { minTimeout: 20, retries: 8 });
  return locationOf;
}

const has = (program) => spawnSync(program, ['-v']).status === 0;

test('_redirects says what it can, and lists the rest', async () => {
  const rules = new RedirectRules(rulesInRedirects(maps._redirects, '_redirects'), `${ORIGIN}/`);
  expect(rules.mistakes).toEqual([]);
  await expectToObey('_redirects', (target) => rules.match(target, false)?.to);
  expect(lacking('_redirects')).toEqual([
    '/100%',
    '/:name',
    '/a*',
    '/e?%{HTTP_HOST}',
    '/q',
    '/r?a\\b%22c',
    '/r?flag',
    '/shop',
    '/slash/',
  ]);
});

test.skipIf(!has('nginx'))('nginx obeys its map', async () => {
  const locationOf = await serverWith('nginx', (folder, port) => {
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
    const server = `server { listen 127.0.0.1:${port}; root site; log_not_found off; ${maps['nginx.conf']} }`;
    const http = `http { access_log off; large_client_header_buffers 4 32k; ${temporary.join(' ')} ${server} }`;
    writeFileSync(
      join(folder, 'conf'),
      `daemon off; master_process off; pid pid; error_log stderr emerg; events {} ${http}`,
    );
    return ['-p', folder, '-c', 'conf', '-e', 'stderr'];
  });
  await expectToObey('nginx.conf', locationOf);
  expect(await locationOf('/a.b?utm=1')).toMatch(/-a\.b\?utm=1$/);
  expect(lacking('nginx.conf')).toEqual(['/100%', `/${'long'.repeat(5)}`.slice(0, 20)]);
});

test.skipIf(!has('apache2') || !existsSync(APACHE_MODULES))('Apache obeys its map', async () => {
  const locationOf = await serverWith('apache2', (folder, port) => {
    const modules = ['mpm_event', 'authz_core', 'rewrite'].map(
      (name) => `LoadModule ${name}_module ${APACHE_MODULES}/mod_${name}.so`,
    );
    const settings = [
      `Listen 127.0.0.1:${port}`,
      'ServerName localhost',
      'PidFile pid',
      'ErrorLog log',
      'User nobody',
      'Group nogroup',
    ];
    const site = [`DocumentRoot ${folder}/site`, `<Directory ${folder}/site>`, 'AllowOverride All', '</Directory>'];
    writeFileSync(join(folder, 'conf'), [...modules, ...settings, ...site, ''].join('\n'));
    writeFileSync(join(folder, 'site/.htaccess'), maps['.htaccess']);
    return ['-d', folder, '-f', 'conf', '-X'];
  });
  await expectToObey('.htaccess', locationOf);
  expect(await locationOf('/a.b?utm=1')).toMatch(/-a\.b\?utm=1$/);
  expect(lacking('.htaccess')).toEqual(['/100%', '/a%2Fb', `/${'long'.repeat(5)}`.slice(0, 20)].sort());
});
