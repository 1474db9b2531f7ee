import type { UnnamedImage } from '../../model/document.ts';
import { detach } from '../excerpt.ts';
import { isCanonical, saysNoindex } from '../indexing.ts';
import { LINKS_PER_FILE } from '../link-resolver.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import { type MarkupListener, MarkupScanner } from './markup-scanner.ts';
import { isRefresh, labelOf, PageLinks } from './page-links.ts';
import { PageStructure } from './page-structure.ts';
import { isValidRefresh, refreshUrl } from './refresh.ts';
import { PageTags, type Tag, Trait } from './tags.ts';
import { isUnnamed, sourceOf } from './unnamed-image.ts';
import type { WrittenLink } from './written-link.ts';

const MAX_SRCDOC_NESTING = 2;
/** Any other `script` is a block of data. */
const SCRIPT_TYPE = /^$|^module$|(java|ecma)script$/;

/** One pass over decoded HTML, which gathers all that the census wants from it. */
export class PageParser implements MarkupListener {
  title: string | null = null;
  baseHref: string | null = null;
  refresh: { content: string; isInNoscript: boolean } | null = null;
  canonicalHref: string | null = null;
  isNoindex = false;
  hasPasswordField = false;
  hasScripts = false;
  noscriptText = '';
  /** Where its `a`, `area`, frames and refresh lead, as written. Only the refresh may stand in `noscript`. */
  readonly pageLinks: string[] = [];
  /** Its `srcdoc` frames are nested too deep. */
  hasUnreadFrame = false;
  readonly anchors: string[] = [];
  readonly imagesWithoutAlt: UnnamedImage[] = [];
  private readonly tags: PageTags;
  private readonly structure = new PageStructure();
  private readonly found: PageLinks;
  /** What the text that follows the last tag is. */
  private textRole: 'content' | 'title' | 'css' = 'content';
  private hasBodyOrFrames = false;
  private showsText = true;

  constructor(
    private readonly html: string,
    private readonly isXhtml: boolean,
    srcdocNesting = 0,
  ) {
    this.tags = new PageTags(html);
    this.found = new PageLinks(html, (srcdoc) => this.linksOfSrcdoc(srcdoc, srcdocNesting + 1));
  }

  read(): { text: string; links: WrittenLink[] } {
    new MarkupScanner(this.html, this.isXhtml, this).scan();
    return { text: this.showsText ? this.structure.visibleText() : '', links: this.found.links };
  }

  isForeign(): boolean {
    return this.structure.isForeign;
  }

  isRawText(): boolean {
    return (this.structure.current.tag.traits & Trait.rawText) !== 0;
  }

  doctype(): void {
    this.structure.hasDoctype = true;
  }

  text(text: string, offset: number): void {
    if (this.textRole === 'content' && this.structure.isInNoscript) this.noscriptText += ` ${text}`;
    if (this.textRole === 'content') this.structure.addText(text);
    else if (this.textRole === 'css') this.found.addStyle(text, offset);
    else this.title += text;
  }

  startTag(nameStart: number, nameEnd: number, attributes: TagAttributes, isSelfClosing: boolean): void {
    const { structure } = this;
    let tag = this.tags.at(nameStart, nameEnd, false);
    if (structure.isForeign && tag.traits & Trait.leavesForeign) structure.leaveForeign();
    if (structure.isForeign || tag.name === 'svg' || tag.name === 'math') tag = this.tags.at(nameStart, nameEnd, true);

    this.textRole = 'content';
    const isLive = !structure.isInTemplate;
    if (isLive && tag.name === 'img') this.noteImage(attributes, nameStart);
    const link = isLive && attributes.has(tag.linkAttributes) ? this.found.addTag(tag, attributes) : null;
    if (link && !structure.isInNoscript) this.pageLinks.push(link.value);
    const isOpened = structure.start(tag, attributes.has(Attribute.hidden), link);
    if (isLive) this.note(tag, attributes);
    if (isSelfClosing && isOpened && !(tag.traits & Trait.void) && (this.isXhtml || tag.traits & Trait.foreign)) {
      this.endTag(nameStart, nameEnd);
    }
  }

  endTag(nameStart: number, nameEnd: number): void {
    const { structure, tags } = this;
    this.textRole = 'content';
    if (structure.current.tag.traits & Trait.foreign && structure.endForeign(tags.at(nameStart, nameEnd, true))) return;
    structure.end(tags.at(nameStart, nameEnd, false));
  }

  private note(tag: Tag, attributes: TagAttributes): void {
    if (attributes.has(Attribute.id)) this.addAnchor(attributes.value(Attribute.id));
    switch (tag.name) {
      case 'a':
        if (attributes.has(Attribute.name)) this.addAnchor(attributes.value(Attribute.name));
        break;
      case 'img':
      case 'svg':
        this.structure.current.link?.addImage(labelOf(attributes));
        break;
      case 'input':
        this.hasPasswordField ||= attributes.keyword(Attribute.type) === 'password';
        break;
      case 'script':
        this.hasScripts ||= SCRIPT_TYPE.test(attributes.keyword(Attribute.type));
        break;
      case 'frame':
      case 'iframe':
        if (!this.structure.isInNoscript) this.pageLinks.push(attributes.value(Attribute.src));
        break;
      case 'style':
        if (['', 'text/css'].includes(attributes.keyword(Attribute.type))) this.textRole = 'css';
        break;
      case 'title':
        if (this.title !== null || tag.traits & Trait.foreign) break;
        this.title = '';
        this.textRole = 'title';
        break;
      case 'base':
        if (attributes.has(Attribute.href)) this.baseHref ??= attributes.value(Attribute.href);
        break;
      case 'link':
        if (attributes.has(Attribute.href) && isCanonical(attributes.value(Attribute.rel)))
          this.canonicalHref ??= attributes.value(Attribute.href);
        break;
      case 'meta': {
        if (attributes.keyword(Attribute.name) === 'robots')
          this.isNoindex ||= saysNoindex(attributes.value(Attribute.content));
        const content = isRefresh(attributes) ? attributes.value(Attribute.content) : '';
        if (isValidRefresh(content)) this.refresh ??= { content, isInNoscript: this.structure.isInNoscript };
        if (content !== '') this.pageLinks.push(refreshUrl(content) ?? '');
        break;
      }
      case 'html':
      case 'body':
        if (attributes.has(Attribute.hidden)) this.showsText = false;
        this.hasBodyOrFrames ||= tag.name === 'body';
        break;
      case 'frameset':
        // Frames take the place of a body that has not begun.
        if (!this.hasBodyOrFrames && this.structure.textSoFar().trim() === '') this.showsText = false;
        this.hasBodyOrFrames = true;
        break;
    }
  }

  private noteImage(attributes: TagAttributes, offset: number): void {
    const isShown = this.structure.current.flow !== null;
    if (isShown && isUnnamed(attributes) && this.imagesWithoutAlt.length < LINKS_PER_FILE)
      this.imagesWithoutAlt.push({ source: sourceOf(attributes), line: this.found.lineAt(offset) });
  }

  private addAnchor(name: string): void {
    if (name !== '') this.anchors.push(detach(name));
  }

  /** A bare fragment in an inline frame names a place in that frame, which has no URL to check it against. */
  private linksOfSrcdoc(html: string, nesting: number): WrittenLink[] {
    const frame = nesting <= MAX_SRCDOC_NESTING ? new PageParser(html, false, nesting) : null;
    const links = frame?.read().links ?? [];
    this.hasUnreadFrame ||= frame?.hasUnreadFrame ?? true;
    return links.filter((link) => !link.value.startsWith('#'));
  }
}
