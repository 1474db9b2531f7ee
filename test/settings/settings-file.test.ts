import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CensusError } from '../../shared/model/census-error.ts';
import { parseSettings } from '../../shared/settings/settings.ts';
import { readSettingsFile } from '../../shared/settings/settings-file.ts';
import { scratchFolder } from '../support/command.ts';

function read(contents) {
  const path = join(scratchFolder(), 'audit.conf');
  writeFileSync(path, contents);
  return readSettingsFile(path);
}

test('concurrency takes a word or a number', async () => {
  expect([await read('concurrency: Auto'), await read('concurrency: 12')]).toEqual([
    { concurrency: 'auto' },
    { concurrency: 12 },
  ]);
});

async function refusal(contents) {
  const error = await read(contents).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CensusError);
  return error.message;
}

const SETTINGS = {
  urls: ['https://example.edu/'],
  words: ['net', '网络'],
  maxUrls: 5000,
  order: 'depth',
  external: false,
  headers: { Cookie: 'a=1; b=2' },
};
const YAML = `urls:
  - https://example.edu/
words: [net, 网络]
maxUrls: 5000
order: depth
external: false
headers:
  Cookie: a=1; b=2
`;
const JSON_TEXT = JSON.stringify(SETTINGS, null, '\t');

describe('the same settings', () => {
  test.each([
    ['YAML', YAML],
    ['JSON with tabs', JSON_TEXT],
    ['JSON on one line', JSON.stringify(SETTINGS)],
    ['a byte order mark and CRLF', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
    ['CR alone', YAML.replaceAll('\n', '\r')],
    ['UTF-16 LE', Buffer.from(`\ufeff${YAML}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\ufeff${JSON_TEXT}`, 'utf16le').swap16()],
    ['blank rows and trailing spaces', YAML.replaceAll('\n', '  \n\n')],
    ['no-break spaces from a web page', YAML.replaceAll('  ', '\u00a0\u00a0').replaceAll(': ', ':\u00a0')],
    ['a Markdown fence', `\`\`\`yaml\n${YAML}\`\`\`\n`],
    ['document markers', `---\n${YAML}...\n---\n`],
    ['empty items and keys', `${YAML.replace('urls:', 'urls:\n  -\n  - ""\n  - ~')}rate:\nfocus: null\n`],
    ['null in a JSON list', JSON_TEXT.replace('"net",', '"net", null,')],
    ['trailing commas', JSON_TEXT.replace(/(["}])\n/g, '$1,\n')],
    ['JSON comments', `// audit\n${JSON_TEXT.replace('5000,', '5000, // it\'s "enough"\n/* two\nlines */')}`],
    ['a $schema key', JSON.stringify({ $schema: './settings.schema.json', ...SETTINGS })],
    ['kebab case and capitals', YAML.replace('maxUrls', 'max-urls').replace('urls:', 'URLs:')],
    ['snake case', YAML.replace('maxUrls', 'MAX_URLS')],
    ['a choice in capitals', YAML.replace('depth', 'Depth')],
    ['one string for a list', YAML.replace('\n  - ', ' ')],
    ['a block for a list', YAML.replace('[net, 网络]', '|\n  net\n\n  网络')],
    ['a number in quotes', YAML.replace('5000', '"5000"')],
    ['a grouped number', YAML.replace('5000', '5,000')],
    ['no', YAML.replace('false', 'no')],
    ['OFF', YAML.replace('false', '"OFF"')],
    ['headers as a list', YAML.replace('Cookie', '- Cookie')],
    ['headers as quoted lines', YAML.replace('Cookie: a=1; b=2', '- "Cookie: a=1; b=2"')],
  ])('%s', async (_, contents) => {
    expect(await read(contents)).toEqual(SETTINGS);
  });
});

test('the result passes parseSettings, and holds no defaults that would hide a flag', async () => {
  expect(parseSettings(await read(YAML)).secrets.headers).toEqual({ cookie: 'a=1; b=2' });
  expect(await read('# nothing yet\n')).toEqual({});
});

test('words stay as typed', async () => {
  const { words } = await read('words: [404, 1.10, no, null, 007, 1e3, 2024-01-02, C#]');
  expect(words).toEqual(['404', '1.10', 'no', 'null', '007', '1e3', '2024-01-02', 'C#']);
});

test('what looks like a comment inside a JSON string stays', async () => {
  expect(await read('{"exclude": ["/*/old/*", "a // b"]}')).toEqual({ exclude: ['/*/old/*', 'a // b'] });
});

test('an alias stands for its anchor', async () => {
  expect(await read('words: &topic [a, b]\nfocus: *topic')).toEqual({ words: ['a', 'b'], focus: ['a', 'b'] });
});

describe('a refusal names the file, the line and the cause', () => {
  test.each([
    ['rate: 1\nwrods: [a]', 2, '"wrods" is not a setting; did you mean "words"?'],
    ['url: example.edu', 1, 'did you mean "urls"?'],
    ['no-external: true', 1, 'did you mean "external: false"?'],
    ['out: here', 1, 'the flag --out'],
    ['colour: red', 1, 'there are urls, words'],
    ['maxUrls: 1\nrate: 1\nmax-urls: 2', 3, 'maxUrls is already set on line 1'],
    ['{"rate": 1,\n"rate": 2}', 2, 'already set'],
    ['headers:\n  A: 1\n  a: 2', 3, 'given twice'],
    ['rate: 1\n---\nrate: 2', 2, 'a second document'],
    [Buffer.from('rate: 1\nwords: [café]', 'latin1'), 2, 'save the file as UTF-8'],
    [Buffer.from('rate: 1', 'utf16le'), 1, 'save the file as UTF-8'],
    ['exclude:\n  - *.pdf', 2, 'starts with *'],
    ['exclude: [*/old/*, *]', 1, 'starts with *'],
    ['words:\n  - !important', 2, 'starts with !'],
    ['exclude:\n  - &sort=', 2, 'starts with &'],
    ['words:\n\t- a', 2, 'spaces, not tabs'],
    ['rate: 1\nwords：[a]', 2, 'full-width'],
    ['words: net, table', 1, 'one item or several'],
    ['urls: a.example b.example', 1, 'one item or several'],
    ['words:\n  net\n  table', 2, 'several lines'],
    ['words:\n  - net\n    - table', 2, 'several lines'],
    ['words:\n  -net', 2, 'after the dash'],
    ['words: [“net”]', 1, 'curly quotes'],
    ['words:\n  - note: this', 2, 'put it in quotes'],
    ['maxUrls: 1.000', 1, 'a plain number'],
    ['rate: 1,500', 1, 'a plain number'],
    ['timeout: 30s', 1, 'without a unit'],
    ['store: maybe', 1, 'true or false'],
    ['\nconcurrency: 0', 2, 'concurrency: Too small'],
    ['concurrency: many', 1, 'concurrency: must be a whole number from 1 to 256, or auto'],
    ['order: widest', 1, '"breadth"'],
    ['- example.edu', 1, 'keys with values'],
    ['{"words": ["a"\n', 1, 'bracket'],
    [`words: ${'['.repeat(30)}${']'.repeat(30)}`, 1, 'nested more than 20'],
    [`words: [&a a${', *a'.repeat(101)}]`, 1, 'over 100 aliases'],
  ])('%j', async (contents, line, cause) => {
    const message = await refusal(contents);
    expect(message).toContain(`audit.conf, line ${line}: `);
    expect(message).toContain(cause);
  });
});

test.each([
  'headers:\n  Authorization: "Bearer hunter2',
  'headers:\n  Authorization: Bearer: hunter2',
  'headers:\n  Authorization: *hunter2',
  'headers:\n  Authorization: !hunter2',
  'headers:\n  Authorization: "\\hunter2"',
  'headers:\n  Bearer hunter2: x',
  'headers:\nAuthorization: hunter2',
  'headers: [Bearer hunter2]',
  'headers: {Cookie: a, hunter2}',
  '{"Authorization": a, hunter2}',
  'urls: [https://me:hunter2@example.edu/',
  'https://me:hunter2@example.edu/: 1',
  'rate: https://me:hunter2@example.edu/',
  'order: hunter2',
])('a refusal of %j keeps the secret', async (contents) => {
  expect(await refusal(contents)).not.toContain('hunter2');
});

test('a file that is too large or too deep to parse is refused', async () => {
  expect(await refusal(`# ${'x'.repeat(1_000_000)}`)).toContain('at most 1 MB');
  expect(await refusal(`words: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toContain('nested more than 20');
});

test('a missing file and a folder are named', async () => {
  const folder = scratchFolder();
  await expect(readSettingsFile(join(folder, 'none.yaml'))).rejects.toThrow(/none\.yaml.*no such file/);
  await expect(readSettingsFile(folder)).rejects.toThrow('it is a folder');
});
