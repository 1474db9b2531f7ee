import { readPage } from '../../shared/read/html/read-page.ts';

export const ORIGIN = 'http://site.test';
export const PAGE_URL = `${ORIGIN}/dir/page.html`;

export const read = (html, source = {}) =>
  readPage(Buffer.from(html), { url: PAGE_URL, charset: null, xhtml: false, ...source });

/** A link's URL and fragment, without the origin if that is the test site's. */
export const pathOf = (link) => link.url.replace(ORIGIN, '') + (link.fragment && `#${link.fragment}`);

export const pathsIn = (html, source = {}) => read(html, source).links.map(pathOf);

export const collapse = (text) => text.replace(/\s+/g, ' ').trim();

export const textOf = (html, source = {}) => collapse(read(html, source).text);
