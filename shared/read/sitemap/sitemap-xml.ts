import { depthOf, scanXml, type XmlElement, type XmlName } from '../xml.ts';

export interface SitemapEntry {
  kind: 'page' | 'sitemap';
  written: string;
  offset: number;
  /** Set for a page's alternate: what it is, such as `hreflang de`. */
  variant?: string;
  /** The `lastmod` of its `url` element, which may come before it or after. */
  lastmod?: { written: string };
}

const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'rdf', 'feed', 'html']);
/** The elements whose text is a URL, as `parent>child`. */
const URL_ELEMENTS = new Map<string, SitemapEntry['kind']>([
  ['url>loc', 'page'],
  ['urlset>loc', 'page'],
  ['item>link', 'page'],
  ['sitemap>loc', 'sitemap'],
  ['sitemapindex>loc', 'sitemap'],
]);
/** End tags may be missing throughout, so only the innermost elements are kept. */
const REMEMBERED_DEPTH = 16;

const inLowerCase = ({ name, prefix }: XmlName): XmlName => ({
  name: name.toLowerCase(),
  prefix: prefix.toLowerCase(),
});

const attributesOf = ({ attributes }: XmlElement): Map<string, string> =>
  new Map(Array.from(attributes, ([name, value]) => [name.toLowerCase(), value]));

/** `<xhtml:link rel="alternate" hreflang="de" href="...">`. One with `media` names the page for telephones. */
function alternateIn(tag: XmlElement): SitemapEntry[] {
  const { rel, href = '', hreflang } = Object.fromEntries(attributesOf(tag));
  if (rel?.toLowerCase() !== 'alternate' || href.trim() === '') return [];
  return [
    {
      kind: 'page',
      written: href.trim(),
      offset: tag.offset,
      variant: hreflang ? `hreflang ${hreflang}` : 'alternate',
    },
  ];
}

/** The URLs of an XML sitemap, sitemap index, RSS feed or Atom feed. Null if the text is none of these. */
export function xmlEntries(xml: string): SitemapEntry[] | null {
  const entries: SitemapEntry[] = [];
  const open: XmlName[] = [];
  // Not always the first element: a script's warning may come before it.
  let root: string | undefined;
  let entry: SitemapEntry | undefined;
  let [lastmod, isInLastmod] = [{ written: '' }, false];
  // Any tag finishes an entry. One that the file's end cuts short would be a wrong URL, so it is not finished.
  const finishEntry = (): void => {
    const written = entry?.written.trim();
    if (entry && written) entries.push({ kind: entry.kind, written, offset: entry.offset, lastmod: entry.lastmod });
    [entry, isInLastmod] = [undefined, false];
  };
  scanXml(xml, {
    start(tag) {
      finishEntry();
      const [element, parent] = [inLowerCase(tag), open.at(-1)];
      if (open.push(element) > REMEMBERED_DEPTH) open.shift();
      if (ROOTS.has(element.name)) root ??= element.name;
      if (element.name === 'link' && parent?.name === 'url') entries.push(...alternateIn(tag));
      // Another prefix marks an extension, such as `image:loc`.
      if (parent?.prefix !== element.prefix) return;
      const path = `${parent.name}>${element.name}`;
      const kind = URL_ELEMENTS.get(path);
      if (element.name === 'url') lastmod = { written: '' };
      isInLastmod = path === 'url>lastmod';
      if (kind) entry = { kind, written: '', offset: tag.offset, lastmod };
      if (path !== 'entry>link') return;
      const attributes = attributesOf(tag);
      if ((attributes.get('rel') ?? 'alternate') !== 'alternate') return;
      entry = { kind: 'page', written: attributes.get('href') ?? '', offset: tag.offset };
      finishEntry();
    },
    end(tag) {
      finishEntry();
      const depth = depthOf(open, inLowerCase(tag));
      if (depth !== -1) open.length = depth;
    },
    text(text) {
      if (entry) entry.written += text;
      else if (isInLastmod) lastmod.written += text;
    },
  });
  return root === undefined || root === 'html' ? null : entries;
}
