import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { readDocument } from '../../shared/read/readers.ts';
import { relationships, zip } from './documents.ts';

export const ODT = 'application/vnd.oasis.opendocument.text';

export const read = (body, name = 'a.doc') =>
  readDocument('doc', `http://site.test/files/${name}`, { headers: {} }, body);
export const wordsOf = ({ text = '' }) => text.trim().split(/\s+/);
export const linksOf = ({ links }) =>
  links.map(({ url, fragment, text }) => [url + (fragment && `#${fragment}`), text]);

/** A file that LibreOffice saved. */
export const saved = (name) => readFileSync(new URL(`../read/office/${name}`, import.meta.url));

/** The same with only the parts that are read, and without compression. */
export function unpacked(name) {
  const parts = unzipSync(saved(name), { filter: (part) => !/theme|thumb|settings|Layout(?!1\.)\d/i.test(part.name) });
  return Buffer.from(zipSync(parts, { level: 0, mtime: '2024-01-01' }));
}

/** `body` is the element in `office:body`. */
export const openDocument = (content, body = 'text', parts = {}) =>
  zip({
    'content.xml': `<office:document-content><office:body><office:${body}>${content}</office:${body}></office:body></office:document-content>`,
    ...parts,
  });

/** A workbook of one sheet. */
export const xlsx = (sheet, related = {}, strings = '', parts = {}) =>
  zip({
    '_rels/.rels': relationships({ main: ['officeDocument', 'xl/workbook.xml'] }),
    'xl/workbook.xml': '<workbook><sheets><sheet sheetId="1" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': relationships({
      a: ['worksheet', '/xl/a.xml'],
      b: ['sharedStrings', 'b.xml'],
      c: ['styles', 'styles.xml'],
    }),
    'xl/a.xml': `<worksheet>${sheet}</worksheet>`,
    'xl/_rels/a.xml.rels': relationships(related),
    'xl/b.xml': `<sst>${strings}</sst>`,
    ...parts,
  });

/** A presentation of one slide. */
export const pptx = (slide, related = {}) =>
  zip({
    '_rels/.rels': relationships({ main: ['officeDocument', 'ppt/presentation.xml'] }),
    'ppt/presentation.xml':
      '<p:presentation><p:sldId id="256" r:id="a"/><p:extLst><p14:sldId id="256"/></p:extLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': relationships({ a: ['slide', 'a.xml'] }),
    'ppt/a.xml': `<p:sld>${slide}</p:sld>`,
    'ppt/_rels/a.xml.rels': relationships(related),
  });
