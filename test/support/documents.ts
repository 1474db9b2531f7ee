import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { typed } from './site.ts';

export const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
export const asPdf = (body) => typed('application/pdf', body);

const FONTS = `/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>
/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>`;
export const PICTURE = 'q 400 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q';

/** A link annotation over a line of a page, counted from 0. */
export const overLine = (line, action) =>
  `<</Type/Annot/Subtype/Link/Rect[18 ${147 - 14 * line} 380 ${161 - 14 * line}]${action}>>`;
export const uri = (target, line = 0) => overLine(line, `/A<</S/URI/URI(${target})>>`);

function shown(line) {
  const wide = Buffer.from(line, 'utf16le').swap16().toString('hex');
  return /^[ -~]*$/.test(line) ? `/F 12 Tf (${line}) Tj T*` : `/C 12 Tf <${wide}> Tj T*`;
}

/** A PDF with a page for each `{ lines, links, content }`. `content` is drawn in place of the lines. */
export function pdf(pages, { catalog = '', trailer = '', objects: extra = [] } = {}) {
  const first = 3 + extra.length;
  const kids = pages.map((_, index) => `${first + 2 * index} 0 R`).join(' ');
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]>>`,
    ...extra,
  ];
  for (const {
    lines = [],
    links = [],
    content = `BT 14 TL 20 150 Td ${lines.map(shown).join(' ')} ET`,
    stream = null,
  } of pages) {
    const packed = (stream?.bytes ?? deflateSync(content)).toString('latin1');
    const forms = extra.map((_, index) => `/X${index} ${3 + index} 0 R`).join('');
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents ${objects.length + 2} 0 R/Resources<</Font<<${FONTS}>>/XObject<<${forms}>>>>/Annots[${links.join('')}]>>`,
      `<</Length ${packed.length}/Filter${stream?.filter ?? '/FlateDecode'}>>\nstream\n${packed}\nendstream`,
    );
  }
  let file = '%PDF-1.5\n';
  const offsets = objects.map((object, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, '0')} 00000 n \n`;
  });
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join('')}trailer\n<</Size ${size}/Root 1 0 R${trailer}>>`;
  return Buffer.from(`${file}${end}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

export const xmp = (description, filter = '') => {
  const xml = `<x:xmpmeta><rdf:RDF>${description}</rdf:RDF></x:xmpmeta>`;
  const bytes = (filter ? deflateSync(xml) : Buffer.from(xml)).toString('latin1');
  return `<</Type/Metadata/Subtype/XML/Length ${bytes.length}${filter}>>\nstream\n${bytes}\nendstream`;
};
export const xmpTitle = (title) =>
  `<rdf:Description><dc:title><rdf:Alt><rdf:li xml:lang="x-default">${title}</rdf:li></rdf:Alt></dc:title></rdf:Description>`;

/** It has tags, a language, a form, and in its XMP the title "Rules". */
export const describedPdf = (pages = [{ lines: ['net'] }]) =>
  pdf(pages, {
    catalog: '/Metadata 3 0 R/Lang(cy-GB)/MarkInfo<</Marked true>>/StructTreeRoot 4 0 R/AcroForm<</Fields[5 0 R]>>',
    objects: [xmp(xmpTitle('Rules')), '<</Type/StructTreeRoot/K[<</S/Document>>]>>', '<</FT/Tx/T(name)>>'],
  });

export function lockedPdf() {
  const key = `<${'ab'.repeat(32)}>`;
  const trailer = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`;
  return pdf([{ lines: ['net'] }], { trailer });
}

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
export const run = (text, properties = '') => `<w:r>${properties}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...runs) => `<w:p>${runs.join('')}</w:p>`;

export function zip(files, level: 0 | 6 = 6) {
  const entries = Object.entries(files).map(([name, xml]: [string, string]) => [name, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level, mtime: '2024-01-01' }));
}

/** `all` has `[type, target]` for each id. */
export const relationships = (all) =>
  `<Relationships>${Object.entries(all)
    .map(
      ([id, [type, target]]: [string, string[]]) =>
        `<Relationship Id="${id}" Type="${OFFICE}/${type}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`;

/** `parts` are further files, and replace those of the same name. */
export function docx(body, related = {}, parts = {}, level: 0 | 6 = 6) {
  const files = {
    '_rels/.rels': relationships({ main: ['officeDocument', 'word/document.xml'] }),
    'word/_rels/document.xml.rels': relationships(related),
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    ...parts,
  };
  return zip(files, level);
}

/** A compound file whose streams each fill whole sectors, and are too long for the mini stream. */
export function compoundFile(streams: Record<string, Buffer>) {
  const END = 0xfffffffe;
  const [header, fat, directory] = [
    Buffer.alloc(512, 0xff).fill(0, 0, 0x4c),
    Buffer.alloc(512, 0xff),
    Buffer.alloc(512),
  ];
  header.write('d0cf11e0a1b11ae1', 'hex');
  header.writeUInt16LE(9, 0x1e);
  for (const [at, value] of [
    [0x2c, 1],
    [0x30, 1],
    [0x3c, END],
    [0x44, END],
    [0x4c, 0],
  ])
    header.writeUInt32LE(value, at);
  fat.writeUInt32LE(END, 4);
  const entries = [['Root Entry', Buffer.alloc(0)] as const, ...Object.entries(streams)];
  let sector = 2;
  for (const [id, [name, bytes]] of entries.entries()) {
    const entry = directory.subarray(128 * id).fill(0xff, 0x44, 0x50);
    entry.writeUInt16LE(entry.write(name, 'utf16le') + 2, 0x40);
    if (id + 1 < entries.length) entry.writeUInt32LE(id + 1, id === 0 ? 0x4c : 0x48);
    entry.writeUInt32LE(sector, 0x74);
    entry.writeUInt32LE(bytes.length, 0x78);
    for (let left = bytes.length / 512; left > 0; left--, sector++)
      fat.writeUInt32LE(left > 1 ? sector + 1 : END, 4 * sector);
  }
  return Buffer.concat([header, fat, directory, ...Object.values(streams)]);
}

/** A .doc with a piece for each text. As in Word's own files, one that fits in Latin-1 takes a byte a character. */
export function doc(pieces, { flags = 0, version = 0xc1 } = {}) {
  const [word, table] = [Buffer.alloc(4096), Buffer.alloc(4096)];
  const tableBytes = 4 + 12 * pieces.length;
  table.writeUInt8(2);
  table.writeUInt32LE(tableBytes, 1);
  let [position, at] = [0, 1024];
  for (const [index, text] of pieces.entries()) {
    const isNarrow = !/[\u0100-\uffff]/.test(text);
    position += text.length;
    table.writeUInt32LE(position, 9 + 4 * index);
    table.writeUInt32LE(isNarrow ? 0x40000000 + 2 * at : at, 11 + 4 * pieces.length + 8 * index);
    at += word.write(text, at, isNarrow ? 'latin1' : 'utf16le');
  }
  word.writeUInt16LE(0xa5ec);
  word.writeUInt16LE(version, 2);
  word.writeUInt16LE(flags, 0x0a);
  word.writeUInt32LE(position, 0x4c);
  word.writeUInt32LE(5 + tableBytes, 0x1a6);
  return compoundFile({ WordDocument: word, '0Table': table });
}
