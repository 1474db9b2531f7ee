import { decodeXML } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

export interface SitemapEntry {
  kind: 'page' | 'sitemap';
  written: string;
  offset: number;
}

interface XmlElement {
  prefix: string;
  name: string;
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
const REMEMBERED_DEPTH = 16;

/** The URLs of an XML sitemap, sitemap index, RSS feed or Atom feed. Null if the text is none of these. */
export function xmlEntries(xml: string): SitemapEntry[] | null {
  const collector = new EntryCollector(xml);
  const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, collector);
  tokenizer.write(xml);
  tokenizer.end();
  return collector.root === null || collector.root === 'html' ? null : collector.entries;
}

class EntryCollector implements TokenizerCallbacks {
  readonly entries: SitemapEntry[] = [];
  /** Not always the first element: a script's warning may come before it. */
  root: string | null = null;
  private readonly open: XmlElement[] = [];
  private entry: SitemapEntry | null = null;
  /** Set while the attributes of an Atom entry's `<link>` are read. */
  private atomLink: { attributes: Map<string, string>; offset: number } | null = null;
  private attributeName = '';

  constructor(private readonly xml: string) {}

  onopentagname(start: number, end: number): void {
    this.finishEntry();
    const element = this.elementAt(start, end);
    const parent = this.open.at(-1);
    if (this.open.push(element) > REMEMBERED_DEPTH) this.open.shift();
    if (this.root === null && ROOTS.has(element.name)) this.root = element.name;
    // Another prefix marks an extension, such as `image:loc`.
    if (parent?.prefix !== element.prefix) return;
    const path = `${parent.name}>${element.name}`;
    const kind = URL_ELEMENTS.get(path);
    if (kind !== undefined) this.entry = { kind, written: '', offset: start };
    if (path === 'entry>link') this.atomLink = { attributes: new Map(), offset: start };
  }

  onattribname(start: number, end: number): void {
    if (this.atomLink !== null) this.attributeName = this.xml.slice(start, end).toLowerCase();
  }

  onattribdata(start: number, end: number): void {
    this.atomLink?.attributes.set(this.attributeName, decodeXML(this.xml.slice(start, end)));
  }

  onopentagend(): void {
    if (this.atomLink === null) return;
    const { attributes, offset } = this.atomLink;
    this.atomLink = null;
    if ((attributes.get('rel') ?? 'alternate') !== 'alternate') return;
    this.entry = { kind: 'page', written: attributes.get('href') ?? '', offset };
    this.finishEntry();
  }

  onselfclosingtag(): void {
    this.onopentagend();
    this.finishEntry();
    this.open.pop();
  }

  onclosetag(start: number, end: number): void {
    this.finishEntry();
    const { prefix, name } = this.elementAt(start, end);
    const depth = this.open.findLastIndex((element) => element.name === name && element.prefix === prefix);
    if (depth !== -1) this.open.length = depth;
  }

  ontext(start: number, end: number): void {
    if (this.entry !== null) this.entry.written += decodeXML(this.xml.slice(start, end));
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.entry !== null) this.entry.written += this.xml.slice(start, end - endOffset);
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  /** An entry that the file's end cuts short would be a wrong URL, so it is not finished. */
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}

  private finishEntry(): void {
    if (this.entry === null) return;
    this.entry.written = this.entry.written.trim();
    if (this.entry.written !== '') this.entries.push(this.entry);
    this.entry = null;
  }

  private elementAt(start: number, end: number): XmlElement {
    const written = this.xml.slice(start, end).toLowerCase();
    const colon = written.indexOf(':');
    return { prefix: written.slice(0, colon + 1), name: written.slice(colon + 1) };
  }
}
