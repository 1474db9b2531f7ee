import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readDocument } from '../../../shared/read/readers.ts';
import { WordCounter } from '../../../shared/read/word-counter.ts';
import { lockedPdf, overLine, PICTURE, pdf, uri } from '../../support/documents.ts';

const read = (body) => readDocument('pdf', 'http://site.test/files/a.pdf', { headers: {} }, body);
const linksIn = async (...links) => (await read(pdf([{ lines: ['text'], links }]))).links;

test('a link has its page, and the text under it on every line that it wraps to', async () => {
  const lines = ['The old', 'rules', 'Other'];
  const { links } = await read(pdf([{ lines }, { lines, links: [uri('/old', 0), uri('/old', 1), uri('/other', 2)] }]));
  expect(links.map(({ url, line, text }) => [url, line, text])).toEqual([
    ['http://site.test/old', 2, 'The old rules'],
    ['http://site.test/other', 2, 'Other'],
  ]);
});

test.each([
  ['b.pdf', 'http://site.test/files/b.pdf'],
  ['rules.final.pdf', 'http://site.test/files/rules.final.pdf'],
  ['logo@2x.png', 'http://site.test/files/logo@2x.png'],
  ['www.other.test/a', 'http://www.other.test/a'],
  [' http://other.test/caf\\303\\251\\000', 'http://other.test/caf%C3%A9'],
  ['http://other.test/caf\\351', 'http://other.test/caf%C3%A9'],
  ['\\376\\377\\000/\\000\\351', 'http://site.test/%C3%A9'],
])('%s leads to %s', async (written, url) => {
  expect(await linksIn(uri(written))).toMatchObject([{ url, malformed: false }]);
});

test("a relative link starts from the file's own base, if it has one", async () => {
  const body = pdf([{ links: [uri('b.html')] }], { catalog: '/URI<</Base(http://other.test/docs/)>>' });
  expect((await read(body)).links).toMatchObject([{ url: 'http://other.test/docs/b.html' }]);
});

test('places in the file, addresses, and actions that a browser does not follow are no links', async () => {
  const actions = [
    '/Dest(intro)',
    '/A<</S/GoTo/D(intro)>>',
    '/A<</S/GoToR/F(b.pdf)/D(x)>>',
    '/A<</S/Launch/F(C:/b.exe)>>',
  ];
  const targets = ['#page=3', 'a.pdf#nameddest=intro', 'ann@site.test', 'mailto:ann@site.test', ''];
  expect(await linksIn(...actions.map((action) => overLine(0, action)), ...targets.map((one) => uri(one)))).toEqual([]);
});

test("a link to the author's disk is malformed, as on a page", async () => {
  expect(await linksIn(uri('file:///C:/Users/ann/b.pdf'))).toMatchObject([{ malformed: true }]);
});

test('the end of a line parts words, but for a hyphen and in Chinese', async () => {
  const { text } = await read(
    pdf([{ lines: ['a net-', 'work of net', 'work', '校园网', '络和网络', 'net'] }, { lines: ['work'] }]),
  );
  expect(new WordCounter(['network', 'net', '网络']).count(text)).toEqual([1, 2, 2]);
});

test.each([
  ['pictures', [{ content: PICTURE }], 'document-scanned'],
  ['pictures behind a typed cover', [{ lines: ['a'] }, { content: PICTURE }, { content: PICTURE }], 'document-scanned'],
  ['nothing', [{}], 'document-scanned'],
  ['text behind a picture as its cover', [{ content: PICTURE }, { lines: ['a'] }], undefined],
  ['text and blank pages', [{ lines: ['a'] }, {}, {}], undefined],
])('a file of %s', async (_, pages, unread) => {
  expect((await read(pdf(pages))).unread).toBe(unread);
});

test('a file that lost its end gives what is left, and is damaged', async () => {
  const whole = pdf([{ lines: ['first'], links: [uri('/kept')] }, { lines: ['second'] }]);
  const body = Buffer.concat([whole.subarray(0, whole.indexOf('5 0 obj')), Buffer.from('trailer<</Root 1 0 R>>')]);
  expect(await read(body)).toMatchObject({ links: [{ url: 'http://site.test/kept' }], unread: 'document-damaged' });
});

test.each([
  ['document-encrypted', lockedPdf()],
  ['document-damaged', Buffer.from('%PDF-1.4\n1 0 obj')],
  ['document-damaged', Buffer.from('<h1>Not found</h1>')],
])('%s', async (reason, body) => {
  await expect(read(body)).rejects.toMatchObject({ reason });
});

test('a stream that unpacks past the limit of memory costs that file alone', async () => {
  const bytes = deflateSync(deflateSync(Buffer.alloc(250_000_000, ' '), { level: 1 }));
  const bomb = pdf([{ stream: { bytes, filter: '[/FlateDecode/FlateDecode]' } }]);
  await expect(read(bomb)).rejects.toMatchObject({ reason: 'document-too-complex' });
  expect((await read(pdf([{ lines: ['next'] }]))).text).toBe('next\n');
});
