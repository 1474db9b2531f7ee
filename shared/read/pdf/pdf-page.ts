import { isUtf8 } from 'node:buffer';
import type { Pdfium } from './pdfium.ts';

/** From PDFium's fpdf_doc.h and fpdf_edit.h. Chrome's viewer follows no other action out of the file. */
const URI_ACTION = 3;
const TEXT_OBJECT = 1;
const LINK_TEXT_UNITS = 400;
/** PDFium's marks for a hyphen that parts a word at the end of a line. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: one of the marks is a control character
const LINE_END_HYPHEN = /[\x02\ufffe](?:\r\n)?/g;
const UNSPACED = '[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}\\u30fc]';
const BREAK_WITHIN_WORD = new RegExp(`(?<=${UNSPACED}) ?\\r\\n(?=${UNSPACED})`, 'gu');
/** Fonts share a glyph between a radical and its ideograph, and many writers then name the radical. */
const RADICAL = /[\u2e80-\u2fdf]/g;

interface PdfLink {
  uri: string;
  text: string;
}

export interface PdfPage {
  text: string;
  links: PdfLink[];
  /** It shows something, and no text. */
  isPicture: boolean;
}

function tidy(utf16: Buffer): string {
  return utf16
    .toString('utf16le')
    .replace(LINE_END_HYPHEN, '')
    .replace(RADICAL, (radical) => radical.normalize('NFKC'))
    .replace(BREAK_WITHIN_WORD, '');
}

/** The standard asks for ASCII, and writers use these too. */
function decodeUri(bytes: Buffer): string {
  const isWide = bytes[0] === 0xfe && bytes[1] === 0xff && bytes.length % 2 === 0;
  const uri = isWide ? bytes.swap16().toString('utf16le', 2) : bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
  return uri.replaceAll('\0', '');
}

function* annotatedLinks(pdfium: Pdfium, page: number): Generator<number> {
  for (let position = 0; ; ) {
    const found = pdfium.bytesFrom(8, (pointer) => {
      pdfium.heap.writeInt32LE(position, pointer);
      pdfium.api.FPDFLink_Enumerate(page, pointer, pointer + 4);
    });
    if (found.readUInt32LE(4) === 0) return;
    position = found.readInt32LE(0);
    yield found.readUInt32LE(4);
  }
}

function linksOn(pdfium: Pdfium, document: number, page: number, textPage: number): PdfLink[] {
  const { api } = pdfium;
  const links: PdfLink[] = [];
  let lastBottom = 0;
  for (const link of annotatedLinks(pdfium, page)) {
    const action = api.FPDFLink_GetAction(link);
    if (api.FPDFAction_GetType(action) !== URI_ACTION) continue;
    const size = api.FPDFAction_GetURIPath(document, action, 0, 0);
    const path = pdfium.bytesFrom(size, (pointer) => api.FPDFAction_GetURIPath(document, action, pointer, size));
    const uri = decodeUri(path.subarray(0, -1));

    const box = pdfium.bytesFrom(16, (pointer) => api.FPDFLink_GetAnnotRect(link, pointer));
    const [left = 0, y1 = 0, right = 0, y2 = 0] = [0, 4, 8, 12].map((offset) => box.readFloatLE(offset));
    const [top, bottom] = [Math.max(y1, y2), Math.min(y1, y2)];
    // A box often touches the lines above and below, so only its middle is read.
    const margin = Math.min((top - bottom) / 4, 4);
    const text = tidy(
      pdfium.bytesFrom(2 * LINK_TEXT_UNITS, (pointer) =>
        api.FPDFText_GetBoundedText(textPage, left, top - margin, right, bottom + margin, pointer, LINK_TEXT_UNITS),
      ),
    ).replaceAll('\0', '');

    // A link that wraps has a box on each line.
    const last = links.at(-1);
    if (last?.uri === uri && Math.abs(lastBottom - top) < (top - bottom) / 2) last.text += ` ${text}`;
    else links.push({ uri, text });
    lastBottom = bottom;
  }
  return links;
}

function showsMoreThanText({ api }: Pdfium, page: number): boolean {
  for (let index = api.FPDFPage_CountObjects(page) - 1; index >= 0; index--)
    if (api.FPDFPageObj_GetType(api.FPDFPage_GetObject(page, index)) !== TEXT_OBJECT) return true;
  return false;
}

/** `null` if the page is damaged. */
export function readPdfPage(pdfium: Pdfium, document: number, index: number): PdfPage | null {
  const { api } = pdfium;
  const page = api.FPDF_LoadPage(document, index);
  if (page === 0) return null;
  const textPage = api.FPDFText_LoadPage(page);
  const count = Math.max(0, api.FPDFText_CountChars(textPage));
  const text = tidy(pdfium.bytesFrom(2 * count, (pointer) => api.FPDFText_GetText(textPage, 0, count, pointer)));
  const links = linksOn(pdfium, document, page, textPage);
  const isPicture = !/[^\s\0]/.test(text) && showsMoreThanText(pdfium, page);
  api.FPDFText_ClosePage(textPage);
  api.FPDF_ClosePage(page);
  return { text, links, isPicture };
}
