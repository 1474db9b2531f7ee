import type { Document, DocumentSource, Fullness, Reader, Refresh } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { pageAt } from '../../url/route.ts';
import { decodeUtf8, recodeMarkup } from '../decode-text.ts';
import { excerpt, withoutInvisibles } from '../excerpt.ts';
import { LinkResolver } from '../link-resolver.ts';
import { fullnessOf } from './own-content.ts';
import type { PageNotes } from './page-notes.ts';
import { PageParser } from './page-parser.ts';
import { instantRefresh, isValidRefresh, refreshLink } from './refresh.ts';
import { Region, Sign } from './regions.ts';
import { scanPage } from './scan-page.ts';
import type { WrittenLink } from './written-link.ts';

export const TITLE_LENGTH = 300;

/** The scanner knows neither a page's regions nor how a link is sent. */
const BEYOND_SCANNER = /<(?:script|noscript|nav|main|header|footer|aside|dialog|search)|role\s*=|-method|confirm/i;

export const pageReader: Reader = { format: 'html', read: readPage };

/** Reads an HTML page as a browser with scripts off does. */
export function readPage(body: Uint8Array, source: DocumentSource): Document {
  const { bytes, encoding } = recodeMarkup(body, source.charset);
  const notes =
    (BEYOND_SCANNER.test(bytes.toString('latin1'))
      ? null
      : scanPage(bytes, source.xhtml, source.allowsRuns ? source.url : undefined)) ??
    new PageParser(decodeUtf8(bytes), source.xhtml).read();
  return pageDocument(notes, encoding, source);
}

export function pageDocument(notes: PageNotes, encoding: string, source: DocumentSource): Document {
  const resolver = new LinkResolver(source.url, encoding, notes.baseHref);
  const headerLink = source.refresh === undefined ? null : refreshLink(source.refresh, source.url);
  const { links, linksAndRuns, resources, values } = resolveLinks(notes, resolver, headerLink);
  const shown = (text: string): string => (notes.mayHaveInvisibles ? withoutInvisibles(text) : text);
  const ownText = shown(notes.ownText ?? notes.text);
  const fullness = fullnessOfPage(notes, ownText, resolver, source.url);
  return {
    title: excerpt(notes.title ?? '', TITLE_LENGTH),
    text: shown(notes.text),
    ownText,
    links,
    linksAndRuns: notes.runs.length > 0 ? linksAndRuns : undefined,
    resources,
    imagesWithoutAlt: notes.imagesWithoutAlt,
    anchors: notes.anchors,
    refresh: refreshOf(source, notes, resolver),
    isNoindex: notes.isNoindex || source.indexing?.isNoindex,
    canonical: canonicalOf(notes, resolver) ?? source.indexing?.canonical,
    hasPasswordField: notes.hasPasswordField,
    isCutShort: resolver.isExhausted || notes.hasUnreadFrame,
    hasScripts: notes.hasScripts,
    fullness,
    isBare: !headerLink && !notes.movesOn && (fullness === 'placeholder' || fullness === 'slight'),
    writtenLinks: values.join('\n'),
  };
}

function fullnessOfPage({ links, signs }: PageNotes, text: string, resolver: LinkResolver, url: string): Fullness {
  const wanted = signs & Sign.main ? Region.main : 0;
  const own = (): WrittenLink[] =>
    links.filter(({ region }) => region !== null && (region & (Region.frame | Region.main)) === wanted);
  const leadsOn = ({ value }: WrittenLink): boolean => {
    const link = resolver.resolve(value, 1, '');
    return link !== null && !link.malformed && link.url !== url;
  };
  return fullnessOf({
    text,
    signs,
    leadsOn: () => own().some(leadsOn),
    linkText: () =>
      own()
        .map((link) => link.shownText())
        .join(' '),
  });
}

interface ResolvedLinks extends Required<Pick<Document, 'links' | 'linksAndRuns' | 'resources'>> {
  values: string[];
}

function resolveLinks(notes: PageNotes, resolver: LinkResolver, first: Link | null): ResolvedLinks {
  const links = first ? [first] : [];
  const resolved: ResolvedLinks = { links, linksAndRuns: [...links], resources: [], values: [] };
  let runs = 0;
  for (let position = 0; position <= notes.links.length; position++) {
    for (let run = notes.runs.at(runs); run?.position === position; run = notes.runs.at(++runs)) {
      resolved.linksAndRuns.push(run);
      resolved.values.push(run.written);
    }
    const written = notes.links.at(position);
    const link = written && resolver.resolve(written.value, written.line, written.text());
    if (!link) continue;
    if (written.ignoresFragment) link.fragment = '';
    if (written.nofollow) link.nofollow = true;
    links.push(link);
    resolved.linksAndRuns.push(link);
    if (written.isResource) resolved.resources.push(link);
    resolved.values.push(written.value);
  }
  return resolved;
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
