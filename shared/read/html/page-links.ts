import { findCssUrls } from '../css/css-urls.ts';
import { LineCounter } from '../line-counter.ts';
import { LINKS_PER_FILE } from '../link-resolver.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import { findJsonLdUrls } from './json-ld.ts';
import { lazyUrls } from './lazy-source.ts';
import { hasOtherMethod, isNofollow, mayBeAction } from './link-manner.ts';
import { refreshUrl } from './refresh.ts';
import { srcsetUrls } from './srcset.ts';
import { type Tag, Trait } from './tags.ts';
import { linkText, WrittenLink } from './written-link.ts';

/** `<link>` types that name a host, a vocabulary or an endpoint for POST. No browser loads them; many refuse a GET. */
const UNLOADED_RELATION =
  /^(?:preconnect|dns-prefetch|pingback|webmention|edituri|profile|hub|micropub|microsub|\w+_endpoint|(?:openid2?|schema)\..*)$/;
const PREVIEW_IMAGE = /(?:^|\s)(?:og|twitter):image(?::(?:url|secure_url|src))?(?:\s|$)/;
const LOADED_RELATION = /(?:^|\s)(?:stylesheet|icon|preload|modulepreload|manifest)(?:\s|$)/;

const SETS = Attribute.srcset | Attribute.imagesrcset;
const LAZY = Attribute['data-src'] | Attribute['data-srcset'];

/** Collects a page's links as they are written, in order. */
export class PageLinks {
  constructor(
    private readonly links: WrittenLink[],
    private readonly lines: LineCounter,
    private readonly linksOfSrcdoc: (html: string) => WrittenLink[],
  ) {}

  /** Returns the link that the element's content is the text of, if there is one. */
  addTag(tag: Tag, attributes: TagAttributes): WrittenLink | null {
    let anchor: WrittenLink | null = null;
    const first = this.links.length;
    for (let index = 0; index < attributes.length; index++) {
      const attribute = attributes.at(index);
      if (!(attribute & tag.linkAttributes) || !isLink(tag, attribute, attributes)) continue;
      const value = attributes.value(attribute);
      const line = this.lines.lineAt(attributes.offsetOf(attribute));
      if (attribute & (Attribute.href | Attribute['xlink:href']) && tag.traits & Trait.hyperlink) {
        if (hasOtherMethod(attributes)) continue;
        anchor = new WrittenLink(value, line, labelOf(attributes));
        this.keep(anchor);
      } else if (attribute === Attribute.srcdoc) {
        for (const link of this.linksOfSrcdoc(value)) this.keep(Object.assign(link, { line, region: null }));
      } else {
        this.addResources(tag, attribute, attributes, value, line);
      }
    }
    const own = anchor ? undefined : this.links[first];
    if (own && tag.name === 'use') own.isOwnIcon = own.value.startsWith('#');
    if (own && tag.name === 'link') own.isAlias = namesOwnPage(attributes);
    if (anchor && mayBeAction(attributes)) anchor.nofollow = true;
    if (isNofollow(attributes)) for (const link of this.links.slice(first)) link.nofollow = true;
    return anchor;
  }

  /** The content of a `<style>` element, which starts at `offset` in the page. */
  addStyle(css: string, offset: number): void {
    const linesBefore = this.lines.lineAt(offset) - 1;
    findCssUrls(css, (written, line) => this.add(written, linesBefore + line, '', true, true));
  }

  /** The same for structured data, whose files search engines fetch. */
  addJsonLd(json: string, offset: number): void {
    const linesBefore = this.lines.lineAt(offset) - 1;
    const lines = new LineCounter(json);
    findJsonLdUrls(json, (written, at) => this.add(written, linesBefore + lines.lineAt(at), '', false, true));
  }

  private addResources(tag: Tag, attribute: number, attributes: TagAttributes, value: string, line: number): void {
    const label = attribute === Attribute.style ? '' : linkText(labelOf(attributes));
    const isLoaded = comesWithPage(tag, attribute, attributes);
    const isPicture = attribute & LAZY ? tag.name !== 'iframe' : tag.name === 'img';
    const ignoresFragment = isPicture || (attribute & (SETS | Attribute.style)) !== 0;
    const add = (written: string): void => this.add(written, line, label, isLoaded, ignoresFragment);
    if (attribute === Attribute.style) findCssUrls(value, add);
    else if (attribute & SETS) srcsetUrls(value).forEach(add);
    else if (attribute & LAZY) lazyUrls(value, attribute === Attribute['data-srcset']).forEach(add);
    else add(attribute === Attribute.content && isRefresh(attributes) ? (refreshUrl(value) ?? '') : value);
  }

  /** An empty `href` leads to the page itself, but an empty resource is not loaded. */
  private add(written: string, line: number, label: string, isLoaded: boolean, ignoresFragment: boolean): void {
    if (written.trim() === '') return;
    const link = new WrittenLink(written, line, label);
    link.isLoaded = isLoaded;
    link.ignoresFragment = ignoresFragment;
    this.keep(link);
  }

  private keep(link: WrittenLink): void {
    // The one too many shows that the page was cut short.
    if (this.links.length <= LINKS_PER_FILE) this.links.push(link);
  }
}

export function labelOf(attributes: TagAttributes): string {
  return (
    attributes.value(Attribute.alt) || attributes.value(Attribute['aria-label']) || attributes.value(Attribute.title)
  );
}

export function isRefresh(attributes: TagAttributes): boolean {
  return attributes.keyword(Attribute['http-equiv']) === 'refresh';
}

/** For a `link`: a short link, or the page's card for embedding (oEmbed, section 4). No visitor meets either. */
function namesOwnPage(attributes: TagAttributes): boolean {
  return attributes.keyword(Attribute.rel) === 'shortlink' || attributes.keyword(Attribute.type).endsWith('+oembed');
}

function isLink(tag: Tag, attribute: number, attributes: TagAttributes): boolean {
  switch (attribute) {
    case Attribute.href:
      return !attributes.has(Attribute.rel) || tag.name !== 'link' || !isOnlyHint(attributes.keyword(Attribute.rel));
    case Attribute['xlink:href']:
      return !attributes.has(Attribute.href);
    case Attribute.src:
      return tag.name !== 'input' || attributes.keyword(Attribute.type) === 'image';
    case Attribute.content:
      return (
        isRefresh(attributes) ||
        PREVIEW_IMAGE.test(`${attributes.keyword(Attribute.property)} ${attributes.keyword(Attribute.name)}`)
      );
    default:
      return true;
  }
}

/** A preview image, a canonical link or a feed is for others to fetch. */
function comesWithPage(tag: Tag, attribute: number, attributes: TagAttributes): boolean {
  if (attribute === Attribute.content) return false;
  return tag.name !== 'link' || LOADED_RELATION.test(attributes.keyword(Attribute.rel));
}

function isOnlyHint(relations: string): boolean {
  if (!/\s/.test(relations)) return UNLOADED_RELATION.test(relations);
  return relations.split(/\s+/, 32).every((relation) => UNLOADED_RELATION.test(relation));
}
