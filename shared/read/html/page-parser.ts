import { detach } from '../excerpt.ts';
import { LineCounter } from '../line-counter.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import { type MarkupListener, MarkupScanner } from './markup-scanner.ts';
import { PageNotes } from './page-notes.ts';
import { PageStructure } from './page-structure.ts';
import { Region, regionOf, Sign, slotOf } from './regions.ts';
import { PageTags, type Tag, Trait } from './tags.ts';
import type { WrittenLink } from './written-link.ts';

const MAX_SRCDOC_NESTING = 2;

/** One pass over decoded HTML of any kind, however sloppy. */
export class PageParser implements MarkupListener {
  private readonly notes: PageNotes;
  private readonly tags: PageTags;
  private readonly structure = new PageStructure();
  private hasBodyOrFrames = false;

  constructor(
    private readonly html: string,
    private readonly isXhtml: boolean,
    srcdocNesting = 0,
  ) {
    this.tags = new PageTags(html);
    this.notes = new PageNotes(new LineCounter(html), (srcdoc) => this.linksOfSrcdoc(srcdoc, srcdocNesting + 1));
  }

  read(): PageNotes {
    new MarkupScanner(this.html, this.isXhtml, this).scan();
    const { notes, structure } = this;
    const text = structure.visibleText();
    notes.signs = structure.stack.signs;
    if (notes.showsText) notes.text = text;
    if (notes.showsText) notes.ownText = structure.stack.text.ownText((notes.signs & Sign.main) !== 0);
    return this.notes;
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
    this.notes.addText(text, offset);
    if (this.notes.textRole === 'content') this.structure.addText(text);
  }

  startTag(nameStart: number, nameEnd: number, attributes: TagAttributes, isSelfClosing: boolean): void {
    const { structure, notes } = this;
    let tag = this.tags.at(nameStart, nameEnd, false);
    if (structure.isForeign && tag.traits & Trait.leavesForeign) structure.leaveForeign();
    if (structure.isForeign || tag.name === 'svg' || tag.name === 'math') tag = this.tags.at(nameStart, nameEnd, true);

    notes.textRole = 'content';
    const isLive = !structure.isInTemplate;
    if (isLive && tag.name === 'img' && structure.current.flow !== null) notes.addImage(attributes, nameStart);
    const link = isLive ? notes.addLinks(tag, attributes) : null;
    const isOpened = structure.start(tag, attributes.has(Attribute.hidden), link);
    if (isLive) this.note(tag, attributes);
    if (isLive && isOpened) this.place(tag, attributes, link);
    if (isSelfClosing && isOpened && !(tag.traits & Trait.void) && (this.isXhtml || tag.traits & Trait.foreign)) {
      this.endTag(nameStart, nameEnd);
    }
  }

  endTag(nameStart: number, nameEnd: number): void {
    const { structure, tags } = this;
    this.notes.textRole = 'content';
    if (structure.current.tag.traits & Trait.foreign && structure.endForeign(tags.at(nameStart, nameEnd, true))) return;
    structure.end(tags.at(nameStart, nameEnd, false));
  }

  private note(tag: Tag, attributes: TagAttributes): void {
    const { structure, notes } = this;
    this.addAnchor(attributes.value(Attribute.id));
    if (tag.name === 'a') this.addAnchor(attributes.value(Attribute.name));
    if (tag.traits & Trait.noted) notes.note(tag, attributes, structure.isInNoscript, structure.current.link);
    // Frames take the place of a body that has not begun.
    if (tag.name === 'frameset' && !this.hasBodyOrFrames && structure.textSoFar().trim() === '')
      notes.showsText = false;
    this.hasBodyOrFrames ||= tag.name === 'body' || tag.name === 'frameset';
  }

  /** Notes what an element that has just started means for the page's own content. */
  private place(tag: Tag, attributes: TagAttributes, link: WrittenLink | null): void {
    const { stack } = this.structure;
    const element = stack.top;
    if (element.tag === tag && !(tag.traits & Trait.implied)) {
      element.region = regionOf(tag, attributes, element.region);
      if (element.region & ~element.below.region & Region.main) stack.addSign(Sign.main, element);
      stack.markSlot(slotOf(tag, attributes));
    }
    if (link && element.flow !== null) link.region = element.region;
    if (link || tag.traits & Trait.substance) stack.addSign(Sign.substance, element);
    if (tag.name === 'frame' || (tag.name === 'iframe' && attributes.has(Attribute.src)))
      stack.addSign(Sign.frame | Sign.substance, tag.name === 'frame' ? element : element.below);
  }

  private addAnchor(name: string): void {
    if (name !== '') this.notes.anchors.push(detach(name));
  }

  /** A bare fragment in an inline frame names a place in that frame, which has no URL to check it against. */
  private linksOfSrcdoc(html: string, nesting: number): WrittenLink[] {
    const frame = nesting <= MAX_SRCDOC_NESTING ? new PageParser(html, false, nesting).read() : null;
    this.notes.hasUnreadFrame ||= frame?.hasUnreadFrame ?? true;
    return frame?.links.filter((link) => !link.value.startsWith('#')) ?? [];
  }
}
