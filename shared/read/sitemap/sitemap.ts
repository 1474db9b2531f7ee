import { gunzip } from '../../fetch/unpack.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Document, DocumentSource } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { decodeMarkup } from '../decode-text.ts';
import { excerpt } from '../excerpt.ts';
import { LineCounter } from '../line-counter.ts';
import { LinkResolver } from '../link-resolver.ts';
import { type SitemapEntry, xmlEntries } from './sitemap-xml.ts';

/** The limit of the sitemaps protocol. */
const UNPACKED_BYTES = 50 * 1024 * 1024;
const VARIANT_LENGTH = 50;
/** Prose, such as "Not found", must not be taken for a relative URL. */
const URL_LINE = /^[ \t]*(https?:\/\/.+|\/\S*(?=[ \t]*$))/gim;

const XML_END = /<\/(\w+:)?(urlset|sitemapindex|rss|rdf|feed)\s*>|<(\w+:)?(urlset|sitemapindex)\b[^<>]*\/>/i;

/** Reads a sitemap, sitemap index or feed, gzipped or not. Throws a `CensusError` if it cannot be unpacked. */
export function readSitemap(body: Uint8Array, { url }: DocumentSource): Document {
  const { text } = decodeMarkup(unpack(body, url), null);
  const inXml = xmlEntries(text);
  const entries = inXml ?? (text.trimStart().startsWith('<') ? [] : [...textEntries(text)]);
  const resolver = new LinkResolver(url);
  const lines = new LineCounter(text);
  const pages: Link[] = [];
  const sitemaps = new Set<string>();
  // Each language of a page names all the others, so most alternates are listed already.
  const hasAlternates = entries.some(({ variant }) => variant);
  const listed = new Set(hasAlternates ? entries.flatMap(({ variant, written }) => (variant ? [] : written)) : []);
  for (const { kind, written, offset, lastmod, variant = '' } of entries) {
    if (variant && listed.size === listed.add(written).size) continue;
    const link = resolver.resolve(written, lines.lineAt(offset), excerpt(variant, VARIANT_LENGTH));
    if (link === null) continue;
    if (kind === 'page') pages.push({ ...link, fragment: '', date: excerpt(lastmod?.written ?? '', 40) || undefined });
    else if (!link.malformed) sitemaps.add(link.url);
  }
  if (inXml === null && pages.length === 0) return { links: [] };
  const isCutShort = resolver.isExhausted || (inXml !== null && !XML_END.test(text));
  return { links: pages, sitemaps: [...sitemaps], isCutShort };
}

function unpack(body: Uint8Array, url: string): Uint8Array {
  if (body[0] !== 0x1f || body[1] !== 0x8b) return body;
  try {
    return gunzip(Buffer.from(body.buffer, body.byteOffset, body.length), { maxOutputLength: UNPACKED_BYTES });
  } catch (error) {
    const fault = error instanceof RangeError ? 'unpacks to more than 50 MB' : 'is a damaged gzip file';
    throw new CensusError(`The sitemap ${url} ${fault}.`, { cause: error });
  }
}

function* textEntries(text: string): Iterable<SitemapEntry> {
  for (const line of text.matchAll(URL_LINE)) yield { kind: 'page', written: line[0].trim(), offset: line.index };
}
