import { type Document, type DocumentSource, UnreadDocument } from '../../model/document.ts';
import { readDoc } from './doc.ts';
import { readDocx } from './docx.ts';

/** Word opens these under the name `.doc` too: RTF, HTML or XML, a web archive, and the files of Word 2. */
const OTHER_FORMATS = /^(\xef\xbb\xbf)?\s*(\{\\rtf|<|MIME-Version:)|^\xdb\xa5|^\xff\xfe</i;

/** Goes by the file's first bytes, since names and types confuse the two formats. */
export function readWord(body: Uint8Array, { url }: DocumentSource): Document {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const start = bytes.toString('latin1', 0, 256);
  try {
    if (start.startsWith('PK')) return readDocx(bytes, url);
    if (start.startsWith('\xd0\xcf\x11\xe0')) return readDoc(bytes, url);
  } catch (error) {
    // Anything else is an offset that leads out of the file, or a stream that does not unpack.
    if (error instanceof UnreadDocument) throw error;
  }
  throw new UnreadDocument(OTHER_FORMATS.test(start) ? 'document-unsupported' : 'document-damaged');
}
