import { contentType } from '../fetch/content-type.ts';
import { type Head, header } from '../model/answer.ts';
import type { Document, Format, Reader } from '../model/document.ts';
import { MARKDOWN_TYPE } from '../model/kind.ts';
import { stylesheetReader } from './css/read-stylesheet.ts';
import { pageReader } from './html/read-page.ts';
import { indexingInHeaders } from './indexing.ts';
import { sitemapReader } from './sitemap/sitemap.ts';

/** On a Markdown page: the URL of its repository's top, from which a link that starts with `/` leads. */
export const REPOSITORY_HEADER = 'x-repository';

/** Loads a reader when the first such file turns up. */
function lazily(format: Format, load: () => Promise<Reader['read']>): Reader {
  return { format, read: async (body, source) => (await load())(body, source) };
}

const READERS: Reader[] = [
  pageReader,
  stylesheetReader,
  sitemapReader,
  lazily('pdf', async () => (await import('./pdf/read-pdf.ts')).readPdf),
  lazily('doc', async () => (await import('./word/read-word.ts')).readWord),
  lazily('feed', async () => (await import('./feed/read-feed.ts')).readFeed),
  lazily('svg', async () => (await import('./svg/read-svg.ts')).readSvg),
];

/** Reads a reply's unpacked body, whether it has just arrived or comes from the archive. */
export async function readDocument(
  format: Format,
  url: string,
  head: Pick<Head, 'headers'>,
  body: Uint8Array,
): Promise<Document> {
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
    return readMarkdown(body, source, header(head, REPOSITORY_HEADER));
  }
  return READERS.find((reader) => reader.format === format)?.read(body, source) ?? { links: [] };
}
