import type { Document, DocumentSource, Reader, Refresh } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { pageAt } from '../../url/route.ts';
import { decodeMarkup } from '../decode-text.ts';
import { excerpt, withoutInvisibles } from '../excerpt.ts';
import { LinkResolver } from '../link-resolver.ts';
import { isBare } from './bare-page.ts';
import { PageParser } from './page-parser.ts';
import { instantRefresh, isValidRefresh, refreshLink } from './refresh.ts';

export const TITLE_LENGTH = 300;

export const pageReader: Reader = { format: 'html', read: readPage };

/** Reads an HTML page as a browser with scripts off does. */
export function readPage(body: Uint8Array, source: DocumentSource): Document {
  const { text: html, encoding } = decodeMarkup(body, source.charset);
  const parser = new PageParser(html, source.xhtml);
  const content = parser.read();

  const resolver = new LinkResolver(source.url, encoding, parser.baseHref);
  const headerLink = source.refresh === undefined ? null : refreshLink(source.refresh, source.url);
  const links: Link[] = headerLink ? [headerLink] : [];
  const resources: Link[] = [];
  const values: string[] = [];
  for (const written of content.links) {
    const link = resolver.resolve(written.value, written.line, written.text());
    if (link === null) continue;
    if (written.ignoresFragment) link.fragment = '';
    if (written.nofollow) link.nofollow = true;
    links.push(link);
    if (written.isResource) resources.push(link);
    values.push(written.value);
  }

  return {
    title: excerpt(parser.title ?? '', TITLE_LENGTH),
    text: withoutInvisibles(content.text),
    links,
    resources,
    imagesWithoutAlt: parser.imagesWithoutAlt,
    anchors: parser.anchors,
    refresh: refreshOf(source, parser, resolver),
    isNoindex: parser.isNoindex || source.indexing?.isNoindex,
    canonical: canonicalOf(parser, resolver) ?? source.indexing?.canonical,
    hasPasswordField: parser.hasPasswordField,
    isCutShort: resolver.isExhausted || parser.hasUnreadFrame,
    hasScripts: parser.hasScripts,
    isBare: !headerLink && isBare(parser, content.text, resolver, source.url),
    writtenLinks: values.join('\n'),
  };
}

function canonicalOf({ canonicalHref }: PageParser, resolver: LinkResolver): string | undefined {
  const link = canonicalHref === null ? null : resolver.resolve(canonicalHref, 1, '');
  return link && !link.malformed ? pageAt(`${link.url}#${link.fragment}`) : undefined;
}

/** The header comes before any `meta`, and before any `base`. */
function refreshOf(
  { refresh = '', url }: DocumentSource,
  page: PageParser,
  resolver: LinkResolver,
): Refresh | undefined {
  if (isValidRefresh(refresh)) return instantRefresh(refresh, new LinkResolver(url), false);
  return page.refresh ? instantRefresh(page.refresh.content, resolver, page.refresh.isInNoscript) : undefined;
}
