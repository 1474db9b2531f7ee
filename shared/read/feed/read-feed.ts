import { type Document, type DocumentSource, MOST_UNPACKED } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { decodeMarkup } from '../decode-text.ts';
import { parsePage } from '../html/page-parser.ts';
import { linkText } from '../html/written-link.ts';
import { LineCounter } from '../line-counter.ts';
import { LINKS_PER_FILE, LinkResolver } from '../link-resolver.ts';
import { walkXml, type XmlElement } from '../xml.ts';

/** Elements whose text is a URL, as `parent>child`. Atom's `id` is a name, and so may a `guid` be. */
const URL_TEXT = /^((item|channel|image)>link|image>url|feed>(icon|logo))$/;
/** Feeds also put a count or a name in these. */
const MAYBE_URL_TEXT = /^(item>comments|(author|contributor)>uri)$/;
/** Elements whose attribute is a URL: those of RSS, Atom, Media RSS and podcasts, and HTML that was not escaped. */
const WITH_SOURCE = /^(enclosure|source|content|thumbnail|img|audio|video)$/;
const WITH_HREF = /^(a|link|image)$/;
/** What a feed reader shows or plays by itself. An enclosure waits to be asked for. */
const LOADED = /^(img|audio|video|thumbnail|image|url|icon|logo)$/;
/** The other relations name a vocabulary, or an endpoint that refuses a GET, such as `hub` and `edit`. */
const FOLLOWED_RELATION =
  /^(alternate|enclosure|related|via|self|replies|license|payment|first|last|next|prev(ious)?|(next|prev)-archive)$/;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:/i;
/** A base is parsed again for every element that adds to it. */
const LONGEST_BASE = 2000;

interface Written {
  value: string;
  line: number;
  text: string;
  /** From `xml:base`. */
  base: string | undefined;
  item: Item | undefined;
  isLoaded: boolean;
}

interface Item {
  isRss: boolean;
  title: string;
  link?: string;
  /** A `guid` that does not say whether it is a permalink. */
  guid?: Written;
}

const withoutPort = (url: string): string => url.replace(/^([^/]*\/\/[^/]*):\d+\//, '$1/');

function holdsHtml({ name, prefix, attributes }: XmlElement): boolean {
  const type = attributes.get('type');
  if (type !== undefined) return type === 'html' || type === 'text/html';
  return name === 'encoded' || (name === 'description' && prefix === '');
}

/** Reads RSS 0.9 to 2.0 and Atom (RFC 4287), with the HTML in their entries. */
export function readFeed(body: Uint8Array, { url, charset }: DocumentSource): Document {
  const { text: xml, encoding } = decodeMarkup(body, charset);
  const lines = new LineCounter(xml);
  const found: Written[] = [];
  const open: Pick<Written, 'base' | 'line' | 'text' | 'isLoaded'>[] = [];
  let item: Item | undefined;

  const written = (value: string, text = '', linesOn = 0): Written => {
    const { base, line = 1, isLoaded = false } = open.at(-1) ?? {};
    return { value: value.trim(), line: line + linesOn, text, base, item, isLoaded };
  };
  const keep = (link: Written): void => {
    // A bare fragment leads to a place in the entry itself.
    if (/^[^#]/.test(link.value) && found.length <= LINKS_PER_FILE) found.push(link);
  };
  const keepGuid = (text: string, isPermaLink: string | undefined): void => {
    if (!item || !/^\s*https?:\/\//i.test(text)) return;
    if (isPermaLink === undefined) item.guid = written(text);
    else if (isPermaLink.toLowerCase() === 'true') keep(written(text));
  };

  const isWhole = walkXml(xml, {
    open({ name, attributes, offset, parent }) {
      const outer = open.at(-1)?.base;
      const declared = attributes.get('xml:base');
      const own = declared === undefined ? undefined : URL.parse(declared, outer ?? url)?.href;
      const base = own && own.length <= LONGEST_BASE ? own : outer;
      // In RSS a `source` names another feed.
      const isLoaded = LOADED.test(name === 'source' ? (parent?.name ?? '') : name);
      open.push({ base, line: lines.lineAt(offset), text: '', isLoaded });
      if (name === 'item' || name === 'entry') item = { isRss: name === 'item', title: '' };
      if (name === 'link' && !FOLLOWED_RELATION.test(attributes.get('rel') ?? 'alternate')) return;
      if (WITH_HREF.test(name)) keep(written(attributes.get('href') ?? ''));
      if (WITH_SOURCE.test(name)) keep(written(attributes.get('url') ?? attributes.get('src') ?? ''));
    },
    text(text) {
      (open.at(-1) as (typeof open)[number]).text += text;
    },
    close(element) {
      const { name, prefix, parent, attributes } = element;
      const text = open.at(-1)?.text ?? '';
      // Another prefix marks an extension, whose words may mean anything.
      const path = prefix === parent?.prefix ? `${parent.name}>${name}` : '';
      if (URL_TEXT.test(path) || (MAYBE_URL_TEXT.test(path) && /\/|\.html?\b/.test(text))) keep(written(text));
      else if (path === 'item>guid') keepGuid(text, attributes.get('isPermaLink') ?? attributes.get('ispermalink'));
      else if (holdsHtml(element) && text.includes('<')) {
        for (const link of parsePage(text).links)
          keep({ ...written(link.value, link.text(), link.line - 1), isLoaded: link.isLoaded });
      }
      if (item && path === 'item>link') item.link ||= text.trim();
      if (item && /^(item|entry)>title$/.test(path)) item.title = linkText(text);
      if (name === 'item' || name === 'entry') {
        // Many a feed forgets to say that its ids are no links, and a reader only opens one if there is no other.
        if (item?.guid && !item.link) keep(item.guid);
        item = undefined;
      }
      open.pop();
    },
  });

  const resolver = new LinkResolver(url, encoding);
  const links: Link[] = [];
  // A base is repeated in every relative link, so a small file could otherwise fill the memory.
  let characters = 0;
  for (const one of found) {
    const value = absolute(one, url);
    characters += value.length;
    if (characters > MOST_UNPACKED) break;
    const link = resolver.resolve(value, one.line, one.text || (one.item?.title ?? ''));
    if (!link || link.url === url) continue;
    if (one.isLoaded) link.isLoaded = true;
    // WordPress leaves the port out of a feed's own address.
    if (!link.malformed && withoutPort(link.url) === withoutPort(url)) link.isAlias = true;
    links.push(link);
  }
  const isCutShort = resolver.isExhausted || characters > MOST_UNPACKED;
  // No browser shows a feed, so what it loads is no mixed content.
  return { links, isCutShort, loadsByProxy: true, unread: isWhole ? undefined : 'document-damaged' };
}

/** RSS has no rule for relative links. Those in an item were written for its page, if that is the site's. */
function absolute({ value, base, item }: Written, feedUrl: string): string {
  if (HAS_SCHEME.test(value)) return value;
  const link = item?.isRss && item.link !== value ? item.link : undefined;
  const page = link && link.length <= LONGEST_BASE ? URL.parse(link, feedUrl) : null;
  const chosen = base ?? (page?.origin === new URL(feedUrl).origin ? page.href : undefined);
  return (chosen && URL.parse(value, chosen)?.href) ?? value;
}
