import { describe, expect, test } from 'vitest';
import { documentFormat } from '../../../shared/model/kind.ts';
import { readDocument } from '../../../shared/read/readers.ts';
import { compoundFile, doc, docx, paragraph, pdf, relationships, run, uri, zip } from '../../support/documents.ts';
import { linksOf, openDocument, pptx, read, saved, wordsOf, xlsx } from '../../support/office.ts';

const MODIFIED = '2019-03-04T05:06:07.000Z';
const inCell = (content, attributes = '') =>
  openDocument(
    `<table:table-row><table:table-cell ${attributes}>${content}</table:table-cell></table:table-row>`,
    'spreadsheet',
  );

describe('a file that LibreOffice saved gives what it shows', () => {
  test.each(['xlsx', 'ods'])('fees.%s', async (format) => {
    const document = await read(saved(`fees.${format}`));
    const shown = 'net net net 网络 网络 Rules Apply 960123 two lines footer box Aside';
    // Each sheet of a workbook has a footer of its own.
    expect(wordsOf(document).sort()).toEqual(`${shown}${format === 'xlsx' ? ' footer' : ''}`.split(' ').sort());
    expect(linksOf(document).sort()).toEqual([
      ['http://example.test/box', 'Aside'],
      ['http://example.test/cell?a=1&b=2#part', 'Rules'],
      ['http://example.test/formula', 'Apply'],
    ]);
    expect(document.unread).toBeUndefined();
    expect(document.properties).toMatchObject({ format, title: 'Fees & dates', pages: null, modified: MODIFIED });
  });

  test.each(['pptx', 'odp'])('talk.%s', async (format) => {
    const document = await read(saved(`talk.${format}`));
    expect(wordsOf(document).sort()).toEqual(
      'The net 网络 notes master Home Old rules Back left right'.split(' ').sort(),
    );
    expect(document.links.map(({ url, line, text }) => [url, line, text]).sort()).toEqual([
      ['http://example.test/master', 1, 'Home'],
      ['http://example.test/rules', 2, 'Old rules'],
      ['http://example.test/shape', 2, ''],
    ]);
    expect(document.unread).toBeUndefined();
    const properties = { format, pages: 2, title: 'Open day', language: 'cy-GB', modified: MODIFIED };
    expect(document.properties).toEqual({ ...properties, tagged: null, hasText: true, hasForm: false });
  });
});

describe('a relative link', () => {
  const formats = {
    docx: (target) => docx('<a:hlinkClick r:id="a"/>', { a: ['hyperlink', target] }),
    doc: (target) => doc([`\x13HYPERLINK "${target}"\x14go\x15`]),
    xlsx: (target) => xlsx('<hyperlink ref="A1" r:id="a"/>', { a: ['hyperlink', target] }),
    pptx: (target) => pptx('<a:hlinkClick r:id="a"/>', { a: ['hyperlink', target] }),
    // As LibreOffice saves it: from within the file.
    odt: (target) =>
      openDocument(`<text:p><text:a xlink:href="${target.replace(/^(?![/#]|www)/, '../')}">go</text:a></text:p>`),
  };
  const ON_DISK = [
    '../../../AppData/Local/Temp/b.docx',
    '../Documents%20and%20Settings/b.doc',
    '/Users/ann/b.docx',
    '../../b.doc',
  ];
  const ledTo = ({ links }) => links.map(({ url, malformed }) => (malformed ? `malformed ${url}` : url));

  test.each(Object.entries(formats))(
    "in a %s leads from its URL, unless it was meant for its author's disk",
    async (_, make) => {
      expect(ledTo(await read(make('b.pdf')))).toEqual(['http://site.test/files/b.pdf']);
      expect(ledTo(await read(make('../rules/')))).toEqual(['http://site.test/rules/']);
      for (const target of ON_DISK) expect(ledTo(await read(make(target)))).toEqual([`malformed ${target}`]);
      expect(ledTo(await read(make('/users/ann/')))).toEqual(['http://site.test/users/ann/']);
      expect(ledTo(await read(make('www.other.test/a')))).toEqual(['http://www.other.test/a']);
      expect(ledTo(await read(make('#place')))).toEqual([]);
    },
  );

  test("in a PDF leads from its URL, unless it was meant for its author's disk", async () => {
    const body = pdf([{ links: ['../desktop/', ...ON_DISK].map((target) => uri(target)) }]);
    expect(ledTo(await readDocument('pdf', 'http://site.test/files/a.pdf', { headers: {} }, body))).toEqual([
      'http://site.test/desktop/',
      ...ON_DISK.map((target) => `malformed ${target}`),
    ]);
  });
});

test.each([
  ['00000\\ 000000', '1632960123', '01632 960123'],
  ['&quot;£&quot;#,##0.00', '1200', '£1,200.00'],
  ['[$-407]d\\. mmmm yyyy', '45358', '7. März 2024'],
  ['d mmmm yyyy', '43896', '7 March 2024', { date1904: 1 }],
  ['[h]:mm', '1.5', '36:00', { date1904: 1 }],
  ['d mmmm yyyy', '2024-03-07T00:00:00', '7 March 2024', { type: 'd' }],
  [14, '45376', '3/25/2024'],
  [31, '45358', '2024年3月7日'],
  [0, '441632960123', '441632960123'],
  [49, '4.41632960123E+11', '441632960123'],
  [0, '19.989999999999998', '19.99'],
  ['&quot;unclosed', '12', '12'],
])('a cell in the format %s shows %s as %s', async (...[code, value, shown, { date1904 = 0, type = 'n' } = {}]) => {
  const id = typeof code === 'number' ? code : 164;
  const body = xlsx(`<c s="1" t="${type}"><v>${value}</v></c>`, {}, '', {
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets><sheet r:id="a"/></sheets></workbook>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts>
      <cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="${id}"/></cellXfs></styleSheet>`,
  });
  expect((await read(body)).text).toBe(`${shown}\n`);
});

test('a workbook has shared, inline and computed texts', async () => {
  const cells = [
    '<c t="s"><v>1</v></c><c t="s"/><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c>',
    '<c t="inlineStr"><is><t>two_x000D_lines</t></is></c>',
    '<c t="str"><f>HYPERLINK(B2)</f><v>http://other.test/b</v></c>',
    '<c t="str"><f>HYPERLINK("http://other.test/"&amp;B2,"Computed")</f><v>Computed</v></c>',
    '<oddFooter>&amp;L&amp;"Arial,Bold"&amp;12R&amp;&amp;D&amp;RPage&amp;P</oddFooter>',
  ];
  const strings = '<si><t>unused</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とうきょう</t></rPh></si>';
  const document = await read(xlsx(cells.join(''), {}, strings));
  expect(wordsOf(document)).toEqual(['東京', 'two', 'lines', 'http://other.test/b', 'Computed', 'R&D', 'Page']);
  expect(linksOf(document)).toEqual([['http://other.test/b', 'http://other.test/b']]);
});

test.each([
  ['xlsx', xlsx('<c><f>HYPERLINK("http://other.test/","Go ""on""")</f><v></v></c>')],
  ['xlsx with 0', xlsx('<c><f>HYPERLINK("http://other.test/", "Go ""on""")</f><v>0</v></c>')],
  ['ods', inCell('', `table:formula='of:=HYPERLINK("http://other.test/";"Go ""on""")'`)],
])('a link that no program has computed yet is read: %s', async (_, body) => {
  const document = await read(body);
  expect([wordsOf(document), linksOf(document)]).toEqual([['Go', '"on"'], [['http://other.test/', 'Go "on"']]]);
});

test("a slide's runs with one target are one link, and a section adds no slide", async () => {
  const linked = (text) => `<a:r><a:rPr><a:hlinkClick r:id="a"/></a:rPr><a:t>${text}</a:t></a:r>`;
  const slide = `<a:p>${linked('Old ')}${linked('rules')}<a:r><a:t> here</a:t></a:r><a:fld type="slidenum"><a:t>1</a:t></a:fld></a:p>`;
  const document = await read(pptx(slide, { a: ['hyperlink', 'http://other.test/'] }));
  expect([wordsOf(document), linksOf(document)]).toEqual([
    ['Old', 'rules', 'here'],
    [['http://other.test/', 'Old rules']],
  ]);
  expect(document).toMatchObject({ properties: { pages: 1 }, unread: undefined });
});

const control = (marks) => docx(`<w:sdt><w:sdtPr>${marks}</w:sdtPr></w:sdt>`);
const inLanguages = (text) =>
  docx(
    paragraph(run(text)),
    { s: ['styles', 'styles.xml'] },
    {
      'word/styles.xml': `<w:styles><w:docDefaults><w:lang w:val="en-US" w:eastAsia="zh-CN" w:bidi="ar-SA"/></w:docDefaults>
      <w:style w:default="1"><w:lang w:val="de-DE"/></w:style><w:style><w:lang w:val="la"/></w:style></w:styles>`,
    },
  );
const described = docx(
  '',
  {},
  {
    '_rels/.rels': relationships({
      main: ['officeDocument', 'word/document.xml'],
      core: ['core-properties', 'core.xml'],
      app: ['extended-properties', 'app.xml'],
    }),
    'core.xml':
      '<cp:core><dc:title> Two\n lines </dc:title><dcterms:modified>1601-01-01T00:00:00Z</dcterms:modified></cp:core>',
    'app.xml': '<Properties><Pages>12</Pages></Properties>',
  },
);

function summarised() {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const set = [words(0, 4, 1, 40, 14, 48, 13, 56, 2, 68), words(2, 1251, 3, 7, 64)];
  const time = Buffer.from(BigUint64Array.of(BigInt(Date.parse(MODIFIED) - Date.UTC(1601, 0)) * 10_000n).buffer);
  const summary = Buffer.concat(
    [Buffer.alloc(44), words(48), ...set, time, words(30, 4), Buffer.from('c0eaf200', 'hex')],
    4096,
  );
  const plain = doc(['net']);
  const [word, table] = [plain.subarray(1536, 5632), plain.subarray(5632)];
  return compoundFile({ WordDocument: word, '0Table': table, '\x05SummaryInformation': summary });
}

test.each([
  [
    'a .docx',
    described,
    { format: 'docx', title: 'Two lines', pages: 12, modified: null, language: null, hasText: false },
  ],
  ['a .doc', summarised(), { format: 'doc', title: 'Акт', pages: 7, modified: MODIFIED }],
  ['an .odt', saved('rules.odt'), { format: 'odt', title: null, pages: 1, language: 'en-US', hasForm: false }],
  ['German', inLanguages('Regeln'), { language: 'de-DE' }],
  ['Chinese', inLanguages('网络管理规定 PDF'), { language: 'zh-CN' }],
  ['Arabic', inLanguages('قواعد'), { language: 'ar-SA' }],
  ['a form field', doc(['\x13 FORMTEXT \x14name\x15']), { hasForm: true }],
  ['a check box', control('<w14:checkbox/>'), { hasForm: true }],
  [
    "a cover page's title",
    control('<w:dataBinding w:xpath="/ns1:coreProperties[1]/ns0:title[1]"/><w:text/>'),
    { hasForm: false },
  ],
  ['a control', openDocument('<text:p><draw:control/></text:p>'), { hasForm: true }],
])('the properties of %s', async (_, body, properties) => {
  expect((await read(body)).properties).toMatchObject(properties);
});

test.each([
  ['document-scanned', pptx('<a:blip/>')],
  ['document-scanned', openDocument('<draw:page><draw:image/></draw:page>', 'presentation')],
  ['document-damaged', xlsx('<c t="s"><v>7</v></c>')],
  ['document-damaged', zip({ 'content.xml': '<office:document-content><office:body><office:text><text:p>cut' })],
  [undefined, inCell('<text:p/>', 'table:number-columns-repeated="99999999999"')],
])('one that opens may be %s', async (unread, body) => {
  expect((await read(body)).unread).toBe(unread);
});

test.each([
  ['document-encrypted', 'a.odt', openDocument('', 'text', { 'META-INF/manifest.xml': '<manifest:encryption-data/>' })],
  ['document-too-large', 'a.ods', inCell('<text:p>net</text:p>', 'table:number-columns-repeated="99999999999"')],
  [
    'document-too-large',
    'a.xlsx',
    xlsx('<c t="s"><v>0</v></c>'.repeat(600), {}, `<si><t>${'a'.repeat(99_999)}</t></si>`),
  ],
  ['document-unsupported', 'a.odt', openDocument('', 'drawing')],
  ['document-unsupported', 'a.xlsx', compoundFile({ Workbook: Buffer.alloc(4096) })],
  ['document-unsupported', 'a.xlsx', zip({ '_rels/.rels': relationships({ a: ['officeDocument', 'workbook.bin'] }) })],
  ['document-unsupported', 'a.xls', Buffer.from('name\tfee\n')],
  ['document-unsupported', 'a.pages', zip({ 'Index/Document.iwa': '' })],
  ['document-damaged', 'a.xls', Buffer.alloc(0)],
  ['document-damaged', 'a.pptx', zip({ 'a.txt': '' })],
  ['document-damaged', 'a.odp', saved('talk.odp').subarray(0, 4000)],
])('one that does not is %s: %s', async (reason, name, body) => {
  await expect(read(body, name)).rejects.toMatchObject({ reason });
});

test.each([
  ['sheet', '/a.XLSX', 'application/vnd.ms-excel', 'xlsx'],
  ['sheet', '/get', 'application/vnd.ms-excel', 'xls'],
  ['sheet', '/a.csv', 'application/vnd.ms-excel', undefined],
  ['sheet', '/a.xls', 'text/csv', undefined],
  ['slides', '/get.php', 'application/vnd.oasis.opendocument.presentation', 'odp'],
  ['document', '/a.epub', '', undefined],
  ['archive', '/a.docx', 'application/zip', 'docx'],
  ['archive', '/a.zip', 'application/zip', undefined],
  ['html', '/a.docx', 'text/html', undefined],
])('a %s named %s and served as %s is declared as %s', (kind, name, type, format) => {
  expect(documentFormat(kind, name, type)).toBe(format);
});
