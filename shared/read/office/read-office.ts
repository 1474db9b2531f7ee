import { type Document, UnreadDocument } from '../../model/document.ts';
import { CompoundFile } from './compound-file.ts';
import { readDoc } from './doc.ts';
import { readOpenDocument } from './open-document.ts';
import { readOpenXml } from './open-xml.ts';
import { MIME_TYPES } from './shown-text.ts';
import { ZipPackage } from './zip-package.ts';

/** Office programs open these under any name: RTF, HTML or XML, a web archive, and the files of Word 2. */
const OTHER_FORMATS = /^(\xef\xbb\xbf)?\s*(\{\\rtf|<|MIME-Version:)|^\xdb\xa5|^\xff\xfe</i;
/** The main streams of Excel's and PowerPoint's binary files. */
const OTHER_STREAMS = ['Workbook', 'Book', 'PowerPoint Document'];

function readZip(files: ZipPackage, url: string): Document | null {
  return readOpenXml(files, url) ?? readOpenDocument(files, url);
}

function readCompound(file: CompoundFile, url: string): Document | null {
  // Office Open XML with a password is wrapped in a compound file.
  if (file.has('EncryptedPackage')) throw new UnreadDocument('document-encrypted');
  if (file.has('WordDocument')) return readDoc(file, url);
  if (OTHER_STREAMS.some((name) => file.has(name))) throw new UnreadDocument('document-unsupported');
  return null;
}

function readContainer(bytes: Buffer, start: string, url: string): Document | null {
  try {
    if (start.startsWith('PK')) return readZip(new ZipPackage(bytes), url);
    return start.startsWith('\xd0\xcf\x11\xe0') ? readCompound(new CompoundFile(bytes), url) : null;
  } catch (error) {
    if (error instanceof UnreadDocument) throw error;
    // An offset that leads out of the file, or a stream that does not unpack.
    return null;
  }
}

/** Goes by the file's content, since names and types confuse the formats. `declared` is the format that they give. */
export function readOffice(body: Uint8Array, url: string, declared: string | undefined): Document {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const start = bytes.toString('latin1', 0, 256);
  const document = readContainer(bytes, start, url);
  if (document) return document;
  const isOther = OTHER_FORMATS.test(start) || (declared !== undefined && !(declared in MIME_TYPES) && start !== '');
  throw new UnreadDocument(isOther ? 'document-unsupported' : 'document-damaged');
}
