import { decodeUtf8 } from '../../shared/read/decode-text.ts';
import { PageParser } from '../../shared/read/html/page-parser.ts';
import { pageDocument, readPage } from '../../shared/read/html/read-page.ts';
import { scanPage } from '../../shared/read/html/scan-page.ts';

export const ORIGIN = 'http://site.test';
export const PAGE_URL = `${ORIGIN}/dir/page.html`;

export const read = (html, source = {}) =>
  readPage(Buffer.from(html), { url: PAGE_URL, charset: null, xhtml: false, ...source });

/** A link's URL and fragment, without the origin if that is the test site's. */
export const pathOf = (link) => link.url.replace(ORIGIN, '') + (link.fragment && `#${link.fragment}`);

export const pathsIn = (html, source = {}) => read(html, source).links.map(pathOf);

export const collapse = (text) => text.replace(/\s+/g, ' ').trim();

export const textOf = (html, source = {}) => collapse(read(html, source).text);

/** What each of the two readers makes of a page. `scanned` is null if the scanner gives it up. */
export function readBothWays(html, xhtml = false) {
  const bytes = Buffer.from(html);
  const unscanned = { ownText: undefined, fullness: undefined, isBare: undefined };
  const documentOf = (notes) =>
    notes && { ...pageDocument(notes, 'utf-8', { url: PAGE_URL, charset: null, xhtml }), ...unscanned };
  return {
    scanned: documentOf(scanPage(bytes, xhtml)),
    parsed: documentOf(new PageParser(decodeUtf8(bytes), xhtml).read()),
  };
}
