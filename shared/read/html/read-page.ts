import type { Document, DocumentSource, Refresh } from '../../model/document.ts';
import { pageAt } from '../../url/route.ts';
import { recodeMarkup } from '../decode-text.ts';
import { excerpt } from '../excerpt.ts';
import { LinkResolver } from '../link-resolver.ts';
import { fullnessOf } from './own-content.ts';
import type { PageNotes } from './page-notes.ts';
import { parsePage } from './page-parser.ts';
import { instantRefresh, isValidRefresh, refreshLink } from './refresh.ts';
import { Sign } from './regions.ts';

export const TITLE_LENGTH = 300;

/** Reads an HTML page as a browser with scripts off does. */
export function readPage(body: Uint8Array, source: DocumentSource): Document {
  const { bytes, encoding } = recodeMarkup(body, source.charset);
  const notes = parsePage(bytes, source.xhtml);
  const resolver = new LinkResolver(source.url, encoding, notes.baseHref);
  const headerLink = source.refresh === undefined ? null : refreshLink(source.refresh, source.url);
  const links = headerLink ? [headerLink] : [];
  const values: string[] = [];
  for (const written of notes.links) {
    const link = written.resolve(resolver);
    if (link === null) continue;
    // A script may bring the symbols, and a shadow tree has its own.
    if (written.isOwnIcon && (notes.hasScripts || notes.hasShadowTree)) link.fragment = '';
    links.push(link);
    values.push(written.value);
    const { article } = written;
    if (article?.permalink === written) article.url = link.url;
    else if (article?.url !== undefined && article.url !== link.url) link.quotedFrom = article.url;
  }
  const fullness = notes.hasScripts ? fullnessOf(notes, resolver, source.url) : undefined;
  return {
    title: excerpt(notes.title ?? '', TITLE_LENGTH),
    text: notes.text,
    ownText: notes.ownText,
    dateModified: notes.dateModified,
    hasMain: (notes.signs & Sign.main) !== 0,
    links,
    imagesWithoutAlt: notes.imagesWithoutAlt,
    anchors: notes.anchors,
    refresh: refreshOf(source, notes, resolver),
    isNoindex: notes.isNoindex || source.indexing?.isNoindex,
    isNofollow: notes.isNofollow,
    software: notes.software?.name,
    canonical: canonicalOf(notes, resolver) ?? source.indexing?.canonical,
    hasPasswordField: notes.hasPasswordField,
    isCutShort: resolver.isExhausted || notes.hasUnreadFrame,
    hasScripts: notes.hasScripts,
    fullness,
    isNearlyEmpty: !headerLink && !notes.movesOn && (fullness === 'placeholder' || fullness === 'slight'),
    writtenLinks: values.join('\n'),
  };
}

function canonicalOf({ canonicalHref }: PageNotes, resolver: LinkResolver): string | undefined {
  const link = canonicalHref === null ? null : resolver.resolve(canonicalHref, 1, '');
  return link && !link.malformed ? pageAt(`${link.url}#${link.fragment}`) : undefined;
}

/** The header comes before any `meta`, and before any `base`. */
function refreshOf(
  { refresh = '', url }: DocumentSource,
  page: PageNotes,
  resolver: LinkResolver,
): Refresh | undefined {
  if (isValidRefresh(refresh)) return instantRefresh(refresh, new LinkResolver(url), false);
  return page.refresh ? instantRefresh(page.refresh.content, resolver, page.refresh.isInNoscript) : undefined;
}
