import { inflateSync } from 'node:zlib';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { MOST_UNPACKED } from '../../model/document.ts';
import type { DocumentProperties } from '../../model/document-properties.ts';
import { statedDate, statedLanguage, statedTitle } from '../stated-properties.ts';
import { attribute, walkXml } from '../xml.ts';
import type { Pdfium } from './pdfium.ts';

/** From PDFium's fpdf_formfill.h. The higher numbers are XFA. */
const [NO_FORM, ACRO_FORM] = [0, 1];
/** ISO 32000, 7.9.4. */
const PDF_DATE = /^(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-]\d\d)'?(\d\d)?)?/;

function pdfDate(text: string): string | null {
  const [, year, month = '01', day = '01', hour = '00', minute = '00', second = '00', hours, minutes = '00'] =
    PDF_DATE.exec(text.trim()) ?? [];
  return statedDate(`${year}-${month}-${day}T${hour}:${minute}:${second}${hours ? `${hours}:${minutes}` : 'Z'}`);
}

/**
 * The catalog's entries for which PDFium has no call. They are looked up in a copy that it writes, where every
 * object stands once, outside object streams and without encryption. Only a file that needs the copy pays for it.
 */
class Catalog {
  private copy: Buffer | undefined;

  constructor(
    private readonly pdfium: Pdfium,
    private readonly document: number,
  ) {}

  get hasFields(): boolean {
    return /^\s*\[\s*[^\s\]]/.test(this.valueAt('AcroForm', 'Fields').toString('latin1', 0, 100));
  }

  /** The XMP of the file itself. Its pictures may have their own. */
  get metadata(): string {
    const object = this.valueAt('Metadata');
    const start = object.indexOf('stream\r\n');
    if (start < 0) return '';
    const bytes = object.subarray(start + 'stream\r\n'.length, object.lastIndexOf('\r\nendstream'));
    try {
      // The copy keeps packed metadata packed, but drops its `/Filter`. No XML starts as zlib's header does (RFC 1950).
      const isPacked = bytes.readUInt8(0) % 16 === 8;
      return legacyHookDecode(isPacked ? inflateSync(bytes, { maxOutputLength: MOST_UNPACKED }) : bytes, 'utf-8');
    } catch {
      // No viewer minds metadata that does not unpack.
      return '';
    }
  }

  /** From where a value starts to the end of its object. Empty if there is none. */
  private valueAt(...keys: string[]): Buffer {
    this.copy ??= this.written();
    const { copy } = this;
    let value = copy.subarray(copy.lastIndexOf('\ntrailer'));
    for (const key of ['Root', ...keys]) {
      const entry = new RegExp(`/${key}(?![\\w#])(?:\\s*(\\d+) \\d+ R)?`).exec(value.toString('latin1'));
      if (!entry) return Buffer.alloc(0);
      const heading = `\n${entry[1]} 0 obj`;
      const start = entry[1] ? copy.indexOf(heading) : 0;
      if (start < 0) return Buffer.alloc(0);
      value = entry[1]
        ? copy.subarray(start + heading.length, copy.indexOf('\r\nendobj', start))
        : value.subarray(entry.index + entry[0].length);
    }
    return value;
  }

  private written(): Buffer {
    const { pdfium, document } = this;
    const { api } = pdfium;
    const writer = api.PDFiumExt_OpenFileWriter();
    api.EPDF_RemoveEncryption(document);
    api.PDFiumExt_SaveAsCopy(document, writer);
    const size = api.PDFiumExt_GetFileWriterSize(writer);
    const copy = pdfium.bytesFrom(size, (pointer) => api.PDFiumExt_GetFileWriterData(writer, pointer, size));
    api.PDFiumExt_CloseFileWriter(writer);
    return copy;
  }
}

/** A title may come in several languages, with the default first. A date is an element or an attribute. */
function readXmp(xml: string): Map<string, string> {
  const found = new Map<string, string>();
  const note = (name: string, value = ''): void => {
    if (!found.has(name) && value.trim() !== '') found.set(name, value);
  };
  walkXml(xml, {
    open(element) {
      if (element.name !== 'Description') return;
      // Deeper down stand the titles and dates of the files that this one was made of.
      if (element.parent?.name !== 'RDF') return 'skip';
      for (const name of ['ModifyDate', 'CreateDate']) note(name, attribute(element, name));
    },
    text(text, element) {
      const property = element.name === 'li' ? element.parent?.parent : element;
      if (property?.parent?.name === 'Description') note(property.name, text);
    },
  });
  return found;
}

/** The flag alone is often set on files that have no structure. */
function isTagged({ api }: Pdfium, document: number): boolean {
  const page = api.FPDFCatalog_IsTagged(document) ? api.FPDF_LoadPage(document, 0) : 0;
  if (page === 0) return false;
  // Whatever the page, this counts the children of the whole tree's root.
  const tree = api.FPDF_StructTree_GetForPage(page);
  const children = api.FPDF_StructTree_CountChildren(tree);
  api.FPDF_StructTree_Close(tree);
  api.FPDF_ClosePage(page);
  return children > 0;
}

/** `bytes` is the file, which `document` has open. */
export function pdfProperties(pdfium: Pdfium, document: number, bytes: Buffer, text: string): DocumentProperties {
  const { api } = pdfium;
  const textFrom = (get: (pointer: number, size: number) => number): string => {
    const size = get(0, 0);
    return pdfium.bytesFrom(size, (pointer) => get(pointer, size)).toString('utf16le');
  };
  const info = (key: string): string => textFrom((pointer, size) => api.FPDF_GetMetaText(document, key, pointer, size));
  const catalog = new Catalog(pdfium, document);
  const title = statedTitle(info('Title'));
  const modified = pdfDate(info('ModDate')) ?? pdfDate(info('CreationDate'));
  // A stream's dictionary is never packed, so a file without this name has no XMP.
  const xmp = (title && modified) || !bytes.includes('/Metadata') ? null : readXmp(catalog.metadata);
  const formType = api.FPDF_GetFormType(document);
  return {
    format: 'pdf',
    pages: api.FPDF_GetPageCount(document) || null,
    title: title ?? statedTitle(xmp?.get('title')),
    language: statedLanguage(textFrom((pointer, size) => api.FPDFCatalog_GetLanguage(document, pointer, size))),
    tagged: isTagged(pdfium, document),
    hasText: text.trim() !== '',
    // Many files that an editor has touched keep a form without fields.
    hasForm: formType !== NO_FORM && (formType !== ACRO_FORM || catalog.hasFields),
    modified: modified ?? statedDate(xmp?.get('ModifyDate') ?? xmp?.get('CreateDate')),
  };
}
