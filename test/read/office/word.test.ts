import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { CompoundFile } from '../../../shared/read/office/compound-file.ts';
import { hyperlinkBase } from '../../../shared/read/office/property-sets.ts';
import { compoundFile, DOCX, doc, docx, paragraph, run } from '../../support/documents.ts';
import { linksOf, read, saved, wordsOf } from '../../support/office.ts';

test.each([
  ['rules.doc', 'application/msword'],
  ['rules.docx', DOCX],
  ['rules.odt', 'application/vnd.oasis.opendocument.text'],
])('%s, which LibreOffice saved, gives what it shows', async (name, mimeType) => {
  const document = await read(saved(name));
  const shown = 'The net and the café. 网络管理网络规定 Back Write left right box Aside header Home footnote Source';
  expect(wordsOf(document).sort()).toEqual(shown.split(' ').sort());
  expect(linksOf(document).sort()).toEqual([
    ['http://example.test/%E8%A7%84%E5%AE%9A?a=1&b=2#part', '网络规定'],
    ['http://example.test/box', 'Aside'],
    ['http://example.test/header', 'Home'],
    ['http://example.test/note', 'Source'],
  ]);
  expect(document).toMatchObject({ mimeType, unread: undefined });
});

test('a .docx field may be simple, or split over runs', async () => {
  const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const instruction = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
  const document = await read(
    docx(
      paragraph(
        mark('begin'),
        instruction(' HYPERLINK \\o "A tip" "/sp'),
        instruction('lit" \\l "part" \\h'),
        mark('separate'),
        run('One'),
        mark('end'),
      ) +
        paragraph(`<w:fldSimple w:instr="hyperlink /simple">${run('Two')}</w:fldSimple>`) +
        paragraph(`<w:fldSimple w:instr="HYPERLINK \\l &quot;_Toc1&quot;">${run('Three')}</w:fldSimple>`),
    ),
  );
  expect(wordsOf(document)).toEqual(['One', 'Two', 'Three']);
  expect(linksOf(document)).toEqual([
    ['http://site.test/split#part', 'One'],
    ['http://site.test/simple', 'Two'],
  ]);
});

test.each([
  String.raw`\l "_Toc1" \* MERGEFORMAT`,
  String.raw`\l "_Hlk1" \s "1,20,25,0,,Rules"`,
  String.raw`\l "part" \o "The \"new\" rules"`,
])("a switch's argument is no target: HYPERLINK %s", async (switches) => {
  const field = (instruction) => `\x13 HYPERLINK ${instruction} \x14go\x15`;
  const document = await read(doc([field(switches), field(`"/rules" ${switches}`)]));
  expect(document.links.map(({ url }) => url)).toEqual(['http://site.test/rules']);
});

test('only a relationship that can be clicked is a link', async () => {
  const related = {
    template: ['attachedTemplate', 'file:///C:/Normal.dotm'],
    unused: ['hyperlink', '/unused'],
    logo: ['hyperlink', '/logo'],
    chart: ['hyperlink', '/chart'],
  };
  const body = paragraph(run('a'), '<a:hlinkClick r:id="logo"/><w:hyperlink r:id="chart"><a:blip/></w:hyperlink>');
  expect(linksOf(await read(docx(body, related))).map(([url]) => url)).toEqual([
    'http://site.test/logo',
    'http://site.test/chart',
  ]);
});

test.each([
  ['http://other.test/docs', { url: 'http://other.test/docs/b.pdf', malformed: false }],
  ['C:\\docs\\', { url: 'b.pdf', malformed: true }],
])('a relative link starts from the hyperlink base %s', async (base, link) => {
  const parts = unzipSync(docx('<a:hlinkClick r:id="a"/>', { a: ['hyperlink', 'b.pdf'] }));
  const relationship = '<Relationship Type="x/extended-properties" Target="app.xml"/>';
  parts['_rels/.rels'] = Buffer.from(String(Buffer.from(parts['_rels/.rels'])).replace('</', `${relationship}</`));
  parts['app.xml'] = Buffer.from(`<Properties><HyperlinkBase>${base}</HyperlinkBase></Properties>`);
  expect((await read(zipSync(parts))).links).toMatchObject([link]);

  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const value = Buffer.from(`${base}\0`, 'utf16le');
  const set = [words(0, 2, 0, 24, 2, 52), words(1, 2, 14), Buffer.from('_PID_LINKBASE\0\0\0'), words(65, value.length)];
  const summary = Buffer.concat([Buffer.alloc(64), words(68), ...set, value], 4096);
  expect(hyperlinkBase(new CompoundFile(compoundFile({ '\x05DocumentSummaryInformation': summary })))).toBe(base);
});

test('a .doc joins its pieces of one and two bytes a character', async () => {
  const document = await read(
    doc(['\x93net\x1fwork\x94 e\x1email \x13 HYPERLINK "/a\\\\', '规.doc" \x01\x14网络\x15\rend\x07']),
  );
  expect(wordsOf(document)).toEqual(['“network”', 'e-mail', '网络', 'end']);
  expect(linksOf(document)).toEqual([['http://site.test/a/%E8%A7%84.doc', '网络']]);
});

test.each([
  ['document-scanned', docx(paragraph('<a:blip/>'))],
  ['document-scanned', doc(['\x01\r'])],
  ['document-damaged', docx('', {}, { 'word/document.xml': `<w:document>${run('cut')}` })],
  [undefined, docx(paragraph())],
])('one that opens may be %s', async (unread, body) => {
  expect((await read(body)).unread).toBe(unread);
});

function looping() {
  const body = doc(['net']);
  body.writeUInt32LE(2, 512 + 4 * 3);
  return body;
}

/** Its piece table ends after the first of the two pieces. */
function lackingText() {
  const body = doc(['net', '\x13HYPERLINK /gone\x14go\x15']);
  const table = body.indexOf(Buffer.from([2, 28, 0, 0, 0]));
  body.writeUInt32LE(16, table + 1);
  body.copy(body, table + 13, table + 17, table + 25);
  return body;
}

test.each([
  ['document-encrypted', doc(['net'], { flags: 0x100 })],
  ['document-encrypted', compoundFile({ EncryptedPackage: Buffer.alloc(4096) })],
  ['document-unsupported', doc(['net'], { version: 0x68 })],
  ['document-unsupported', Buffer.from('{\\rtf1 net}')],
  ['document-too-large', docx(' '.repeat(50_000_000))],
  ['document-damaged', docx(paragraph(run('net'))).subarray(0, 200)],
  [
    'document-damaged',
    docx('', {}, { '_rels/.rels': `<Relationship Type="/officeDocument" Target="${'a'.repeat(2000)}"/>` }),
  ],
  ['document-damaged', looping()],
  ['document-damaged', lackingText()],
  ['document-damaged', Buffer.alloc(0)],
])('one that does not is %s', async (reason, body) => {
  await expect(read(body)).rejects.toMatchObject({ reason });
});

test('one long target that is named without end cuts the links short', async () => {
  const body = docx('<a:hlinkClick r:id="a"/>'.repeat(300), { a: ['hyperlink', `/${'a'.repeat(999_999)}`] });
  const { links, isCutShort } = await read(body);
  expect([links.length, isCutShort]).toEqual([50, true]);
});
