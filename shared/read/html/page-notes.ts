import type { UnnamedImage } from '../../model/document.ts';
import { type Software, softwareLoading, softwareOf } from '../../url/software.ts';
import { isCanonical, saysNoindex } from '../indexing.ts';
import type { LineCounter } from '../line-counter.ts';
import { LINKS_PER_FILE } from '../link-resolver.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import { dateInMeta } from './date-modified.ts';
import { isRefresh, labelOf } from './page-links.ts';
import { isValidRefresh, refreshUrl } from './refresh.ts';
import type { Tag } from './tags.ts';
import { isUnnamed, sourceOf } from './unnamed-image.ts';
import type { WrittenLink } from './written-link.ts';

/** Any other `script` is a block of data. */
const SCRIPT_TYPE = /^$|^module$|(java|ecma)script$/;

/** All that the census wants from a page. The parser finds the tags, and this knows what they say. */
export class PageNotes {
  /** The visible text. */
  text = '';
  showsText = true;
  readonly links: WrittenLink[] = [];
  readonly anchors: string[] = [];
  title: string | null = null;
  baseHref: string | null = null;
  refresh: { content: string; isInNoscript: boolean } | null = null;
  canonicalHref: string | null = null;
  dateModified: string | undefined;
  isNoindex = false;
  isNofollow = false;
  software: Software | undefined;
  hasShadowTree = false;
  hasPasswordField = false;
  hasScripts = false;
  ownText = '';
  /** The `Sign`s of its own content. */
  signs = 0;
  /** It has a refresh, with a delay or without. */
  movesOn = false;
  /** Its `srcdoc` frames are nested too deep. */
  hasUnreadFrame = false;
  readonly imagesWithoutAlt: UnnamedImage[] = [];
  /** What the text that follows the last tag is. */
  textRole: 'content' | 'title' | 'css' | 'json-ld' = 'content';

  constructor(private readonly lines: LineCounter) {}

  /** For an `img` in a part of the page that is shown. */
  addImage(attributes: TagAttributes, offset: number): void {
    if (isUnnamed(attributes) && this.imagesWithoutAlt.length < LINKS_PER_FILE)
      this.imagesWithoutAlt.push({ source: sourceOf(attributes), line: this.lines.lineAt(offset) });
  }

  addAnchors(tag: Tag, attributes: TagAttributes): void {
    const id = attributes.value(Attribute.id);
    const name = attributes.has(Attribute.name) && tag.name === 'a' ? attributes.value(Attribute.name) : '';
    if (id !== '') this.anchors.push(id);
    if (name !== '') this.anchors.push(name);
  }

  /** For a tag with the trait `noted`. `link` is the one that it stands in. */
  note(tag: Tag, attributes: TagAttributes, isInNoscript: boolean, link: WrittenLink | null): void {
    switch (tag.name) {
      case 'img':
      case 'svg':
        link?.addImage(labelOf(attributes));
        break;
      case 'input':
        this.hasPasswordField ||= attributes.keyword(Attribute.type) === 'password';
        break;
      case 'script':
        this.hasScripts ||= SCRIPT_TYPE.test(attributes.keyword(Attribute.type));
        if (attributes.keyword(Attribute.type) === 'application/ld+json') this.textRole = 'json-ld';
        break;
      case 'style':
        if (['', 'text/css'].includes(attributes.keyword(Attribute.type))) this.textRole = 'css';
        break;
      case 'title':
        if (this.title !== null) break;
        this.title = '';
        this.textRole = 'title';
        break;
      case 'base':
        if (attributes.has(Attribute.href)) this.baseHref ??= attributes.value(Attribute.href);
        break;
      case 'link':
        if (!attributes.has(Attribute.href)) break;
        if (isCanonical(attributes.value(Attribute.rel))) this.canonicalHref ??= attributes.value(Attribute.href);
        else this.software ??= softwareLoading(attributes.value(Attribute.href));
        break;
      case 'meta':
        this.noteMeta(attributes, isInNoscript);
        break;
      case 'html':
      case 'body':
        if (attributes.has(Attribute.hidden)) this.showsText = false;
        break;
    }
  }

  private noteMeta(attributes: TagAttributes, isInNoscript: boolean): void {
    this.dateModified ??= dateInMeta(attributes);
    const name = attributes.keyword(Attribute.name);
    if (name === 'generator') this.software = softwareOf(attributes.value(Attribute.content)) ?? this.software;
    if (name === 'robots') {
      this.isNoindex ||= saysNoindex(attributes.value(Attribute.content));
      this.isNofollow ||= /\b(?:nofollow|none)\b/.test(attributes.keyword(Attribute.content).replace(/:\s*none/g, ''));
    }
    const content = isRefresh(attributes) ? attributes.value(Attribute.content) : '';
    if (content === '') return;
    if (isValidRefresh(content)) this.refresh ??= { content, isInNoscript };
    this.movesOn ||= Boolean(refreshUrl(content));
  }
}
