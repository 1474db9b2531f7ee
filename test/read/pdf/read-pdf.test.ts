import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readDocument } from '../../../shared/read/readers.ts';
import { WordCounter } from '../../../shared/read/word-counter.ts';
import { describedPdf, lockedPdf, overLine, PICTURE, pdf, uri, xmp, xmpTitle } from '../../support/documents.ts';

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

test('a file says what it is', async () => {
  const plain = { format: 'pdf', pages: 1, title: null, language: null, tagged: false, hasForm: false, modified: null };
  expect((await read(pdf([{ content: PICTURE }]))).properties).toEqual({ ...plain, hasText: false });
  const described = { title: 'Rules', language: 'cy-GB', tagged: true, hasText: true, hasForm: true };
  expect((await read(describedPdf())).properties).toEqual({ ...plain, ...described });
});

const info = (entries) => ({ trailer: '/Info 3 0 R', objects: [`<<${entries}>>`] });
const metadata = (...objects) => ({ catalog: '/Metadata 3 0 R', objects });
const PICTURES_XMP = xmp(xmpTitle('Logo'));
const INGREDIENT = `<rdf:Description><xmpMM:Pantry><rdf:Bag><rdf:li>${xmpTitle('Logo')}</rdf:li></rdf:Bag></xmpMM:Pantry></rdf:Description>`;

test.each([
  ['a title in UTF-16', info('/Title<FEFF89C45B9A>'), { title: '规定' }],
  ['a blank title', info('/Title( )'), { title: null }],
  ['packed XMP', metadata(xmp(xmpTitle('规定 &amp; more'), '/Filter/FlateDecode')), { title: '规定 & more' }],
  ["a picture's XMP", { objects: ['<</Subtype/Form/Metadata 4 0 R>>', PICTURES_XMP] }, { title: null }],
  ['the title of an ingredient', metadata(xmp(INGREDIENT)), { title: null }],
  ['XMP that is no stream', metadata('(text)'), { title: null }],
  ['a date with a zone', info("/ModDate(D:20190304050607-08'30')"), { modified: '2019-03-04T13:36:07.000Z' }],
  ['only a year of creation', info('/ModDate(soon)/CreationDate(D:2019)'), { modified: '2019-01-01T00:00:00.000Z' }],
  [
    'a date in XMP',
    metadata(xmp('<rdf:Description xmp:ModifyDate="2019-03-04T05:06+01:00"/>')),
    { modified: '2019-03-04T04:06:00.000Z' },
  ],
  ['an empty language', { catalog: '/Lang()' }, { language: null }],
  ['an unknown language', { catalog: '/Lang(x-unknown)' }, { language: null }],
  ['a mark without tags', { catalog: '/MarkInfo<</Marked true>>' }, { tagged: false }],
  ['an empty tree', { catalog: '/MarkInfo<</Marked true>>/StructTreeRoot<</K[]>>' }, { tagged: false }],
  ['a form without fields', { catalog: '/AcroForm<</Fields[]/DA(/Helv 0 Tf)>>' }, { hasForm: false }],
  [
    'a form by reference',
    { catalog: '/AcroForm 3 0 R', objects: ['<</Fields 4 0 R>>', '[<</FT/Tx>>]'] },
    { hasForm: true },
  ],
])('the properties of a file with %s', async (_, options, properties) => {
  expect((await read(pdf([{ lines: ['net'] }], options))).properties).toMatchObject(properties);
});
