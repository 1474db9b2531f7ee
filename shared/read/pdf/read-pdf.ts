import { type Document, type DocumentSource, MOST_UNPACKED, UnreadDocument } from '../../model/document.ts';
import type { UnreadReason } from '../../model/reason.ts';
import { DocumentLinks } from '../document-links.ts';
import { withoutInvisibles } from '../excerpt.ts';
import { readPdfPage } from './pdf-page.ts';
import { pdfProperties } from './pdf-properties.ts';
import { Pdfium } from './pdfium.ts';

/** FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY. A file whose password only guards editing opens without one. */
const LOCKED = [4, 5];
/** Viewers look this far for the marks at a file's start and end. */
const MARK_BYTES = 1024;

/** Reads a PDF with the engine of Chrome's viewer. A link's `line` is its page. */
export async function readPdf(body: Uint8Array, { url }: DocumentSource): Promise<Document> {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  if (!bytes.subarray(0, MARK_BYTES + 4).includes('%PDF')) throw new UnreadDocument('document-damaged');
  const read = await Pdfium.use((pdfium) =>
    pdfium.withMemory(body.length, (pointer): Document | UnreadReason => {
      const { api } = pdfium;
      pdfium.heap.set(body, pointer);
      const document = api.FPDF_LoadMemDocument(pointer, body.length, '');
      if (document === 0) return LOCKED.includes(api.FPDF_GetLastError()) ? 'document-encrypted' : 'document-damaged';
      const pages = readPages(pdfium, document, url);
      // PDFium makes what it can of a file that lost its end, and says nothing of the rest.
      const isCut =
        !api.FPDF_DocumentHasValidCrossReferenceTable(document) && !bytes.subarray(-MARK_BYTES).includes('%%EOF');
      const properties = pdfProperties(pdfium, document, bytes, pages.text ?? '');
      api.FPDF_CloseDocument(document);
      return { ...pages, properties, unread: isCut ? 'document-damaged' : pages.unread };
    }),
  );
  if (typeof read === 'string') throw new UnreadDocument(read);
  return read;
}

function readPages(pdfium: Pdfium, document: number, url: string): Document {
  const count = pdfium.api.FPDF_GetPageCount(document);
  const links = new DocumentLinks(url);
  let text = '';
  let pictures = 0;
  let unread: UnreadReason | undefined = count > 0 ? undefined : 'document-damaged';
  for (let index = 0; index < count; index++) {
    const page = readPdfPage(pdfium, document, index);
    if (page === null) {
      unread = 'document-damaged';
      continue;
    }
    text += `${withoutInvisibles(page.text)}\n`;
    if (text.length > MOST_UNPACKED) throw new UnreadDocument('document-too-large');
    if (page.isPicture) pictures++;
    for (const link of page.links) links.add(link.uri, link.text, index + 1);
  }
  if (2 * pictures > count || (links.list.length === 0 && text.trim() === '')) unread ??= 'document-scanned';
  return {
    links: links.list,
    otherLinks: links.others,
    text,
    isCutShort: links.isCutShort,
    unread,
    mimeType: 'application/pdf',
  };
}
