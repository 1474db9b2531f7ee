import { contentType, declaredFormat } from '../fetch/content-type.ts';
import { type Head, header } from '../model/answer.ts';
import type { Document, Format, Reader } from '../model/document.ts';
import { MARKDOWN_TYPE } from '../model/kind.ts';
import { pathOf } from '../url/url-parts.ts';
import { readStylesheet } from './css/read-stylesheet.ts';
import { readPage } from './html/read-page.ts';
import { indexingInHeaders } from './indexing.ts';
import { dialectOf, REPOSITORY_HEADER } from './markdown/dialect.ts';
import { readSitemap } from './sitemap/sitemap.ts';

/** The rarer ones are loaded when the first such file turns up. */
const READERS: Record<Exclude<Format, 'doc'>, Reader> = {
  html: readPage,
  css: readStylesheet,
  sitemap: readSitemap,
  pdf: async (body, source) => (await import('./pdf/read-pdf.ts')).readPdf(body, source),
  feed: async (body, source) => (await import('./feed/read-feed.ts')).readFeed(body, source),
  manifest: async (body, source) => (await import('./manifest/read-manifest.ts')).readManifest(body, source),
  svg: async (body, source) => (await import('./svg/read-svg.ts')).readSvg(body, source),
};

/** Reads a reply's unpacked body, whether it has just arrived or comes from the archive. */
export async function readDocument(
  format: Format,
  url: string,
  head: Pick<Head, 'headers'>,
  body: Uint8Array,
): Promise<Document> {
  if (format === 'doc') {
    const { readOffice } = await import('./office/read-office.ts');
    return readOffice(body, url, declaredFormat(format, pathOf(url), head));
  }
  const { charset, isXhtml } = contentType(head);
  const source = {
    url,
    charset,
    xhtml: isXhtml,
    refresh: header(head, 'refresh'),
    indexing: indexingInHeaders(head, url),
  };
  if (format === 'html' && header(head, 'content-type') === MARKDOWN_TYPE) {
    const { readMarkdown } = await import('./markdown/read-markdown.ts');
    return readMarkdown(body, source, header(head, REPOSITORY_HEADER), dialectOf(url, head.headers));
  }
  return READERS[format](body, source);
}
