import { decodeHTML } from 'entities/decode';
import { LineCounter } from '../line-counter.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import { dateInJsonLd } from './date-modified.ts';
import { Markup } from './markup.ts';
import { MissingMarks } from './missing-marks.ts';
import { type LateMoves, OpenElements } from './open-elements.ts';
import { PageLinks } from './page-links.ts';
import { PageNotes } from './page-notes.ts';
import { PageStructure } from './page-structure.ts';
import { PageText } from './page-text.ts';
import { QuotedArticles } from './quoted-articles.ts';
import { Region, regionOf, Sign, slotOf } from './regions.ts';
import { PageTags, type Tag, Trait } from './tags.ts';
import { Tokenizer, type TokenListener } from './tokenizer.ts';
import type { WrittenLink } from './written-link.ts';

const MAX_SRCDOC_NESTING = 2;
const SHADOW_ROOT = /\sshadowrootmode\s*=\s*["']?(?:open|closed)\b/i;
const INK = /[^\t\n\f ]/;
/** Most tags have none of these and no attribute that matters, and only nest. */
const TELLING = Trait.noted | Trait.landmark | Trait.list | Trait.custom | Trait.substance;

/** Reads HTML of any kind, however sloppy, nearly always in one pass. A buffer is valid UTF-8. */
export function parsePage(html: Buffer | string, isXhtml = false, srcdocNesting = 0): PageNotes {
  const markup = new Markup(typeof html === 'string' ? Buffer.from(html) : html);
  const parser = new PageParser(markup, isXhtml, srcdocNesting, null);
  const notes = parser.read();
  const { lateMoves } = parser.stack;
  return lateMoves ? new PageParser(markup, isXhtml, srcdocNesting, lateMoves).read() : notes;
}

/** Passes each token to the page's structure, and to its notes. */
class PageParser implements TokenListener {
  private readonly notes: PageNotes;
  private readonly links: PageLinks;
  private readonly marks: MissingMarks;
  private readonly articles: QuotedArticles;
  readonly tags: PageTags;
  readonly stack: OpenElements;
  readonly structure: PageStructure;
  private hasBodyOrFrames = false;
  /** A `span` or the like that has only had text so far. Most end like that, and never need a place on the stack. */
  private waiting: Tag | null = null;

  constructor(
    private readonly markup: Markup,
    private readonly isXhtml: boolean,
    srcdocNesting: number,
    foreseen: LateMoves | null,
  ) {
    this.tags = new PageTags(markup);
    this.stack = new OpenElements(new PageText(markup), foreseen);
    this.structure = new PageStructure(this.stack);
    const lines = new LineCounter(markup.latin1);
    this.notes = new PageNotes(lines);
    this.marks = new MissingMarks(this.notes);
    this.articles = new QuotedArticles(this.notes.links);
    this.links = new PageLinks(this.notes.links, lines, (html) => this.linksOfSrcdoc(html, srcdocNesting + 1));
  }

  read(): PageNotes {
    const { notes, stack } = this;
    new Tokenizer(this.markup, this.isXhtml, this).run();
    stack.closeFrom(1);
    notes.signs = stack.signs;
    const texts = stack.text.finish((notes.signs & Sign.main) !== 0);
    return notes.showsText ? Object.assign(notes, texts) : notes;
  }

  text(start: number, end: number, hasEntities: boolean): void {
    const { notes, markup } = this;
    if (notes.textRole !== 'content') {
      const text = hasEntities ? decodeHTML(markup.slice(start, end)) : markup.slice(start, end);
      if (notes.textRole === 'json-ld') notes.dateModified ??= dateInJsonLd(text);
      if (notes.textRole === 'css') this.links.addStyle(text, start);
      else if (notes.textRole === 'json-ld') this.links.addJsonLd(text, start);
      else notes.title += text;
    } else if (!(this.stack.top.tag.traits & Trait.tableFrame) || INK.test(markup.latin1.slice(start, end))) {
      this.structure.addText(start, end, hasEntities);
    }
  }

  startTag(named: Tag, attributes: TagAttributes, isSelfClosing: boolean): Tag | null {
    const { structure, notes } = this;
    let tag = named;
    notes.textRole = 'content';
    this.startWaiting();
    if (attributes.length === 0 && !isSelfClosing && structure.onlyNests(tag)) {
      this.waiting = tag;
      return null;
    }
    if (structure.isForeign && tag.traits & Trait.leavesForeign) structure.leaveForeign();
    if (structure.isForeign || tag.traits & Trait.entersForeign) tag = this.tags.asForeign();

    const isTelling = (attributes.length > 0 || tag.traits & TELLING) && !structure.isInTemplate;
    const isOpened = isTelling
      ? this.startAndNote(tag, attributes)
      : structure.start(tag, attributes.has(Attribute.hidden), null);
    if (!isOpened || tag.traits & Trait.void) return null;
    if (!isSelfClosing || !(this.isXhtml || tag.traits & Trait.foreign)) return tag;
    this.endTag(named);
    return null;
  }

  endTag(tag: Tag): void {
    const { structure, tags } = this;
    this.notes.textRole = 'content';
    if (tag === this.waiting) {
      this.waiting = null;
      return;
    }
    this.startWaiting();
    if (this.stack.top.tag.traits & Trait.foreign && structure.endForeign(tags.asForeign())) return;
    structure.end(tag);
  }

  private startWaiting(): void {
    if (this.waiting === null) return;
    this.structure.start(this.waiting, false, null);
    this.waiting = null;
  }

  /** False if browsers ignore the tag where it stands. */
  private startAndNote(tag: Tag, attributes: TagAttributes): boolean {
    const { structure, stack, notes } = this;
    const isNoted = (tag.traits & Trait.noted) !== 0;
    if (isNoted && tag.name === 'img' && stack.top.flow !== null) notes.addImage(attributes, this.tags.start);
    const link = attributes.has(tag.linkAttributes) ? this.links.addTag(tag, attributes) : null;
    const isOpened = structure.start(tag, attributes.has(Attribute.hidden), link);
    // No fragment leads into a shadow tree.
    if (!structure.isInShadowTree) notes.addAnchors(tag, attributes);
    if (isNoted) this.note(tag, attributes);
    if (isOpened) this.place(tag, attributes, link);
    return isOpened;
  }

  private note(tag: Tag, attributes: TagAttributes): void {
    const { stack, notes } = this;
    notes.note(tag, attributes, this.structure.isInNoscript, stack.top.link);
    if (tag.name === 'template' && SHADOW_ROOT.test(attributes.written())) {
      this.structure.attachShadow();
      notes.hasShadowTree = true;
    }
    if (tag.name === 'frame' || (tag.name === 'iframe' && attributes.has(Attribute.src)))
      stack.addSign(Sign.frame | Sign.substance, tag.name === 'frame' ? stack.top : stack.top.below);
    // Frames take the place of a body that has not begun.
    if (tag.name === 'frameset' && !this.hasBodyOrFrames && !stack.text.hasInk) notes.showsText = false;
    this.hasBodyOrFrames ||= tag.name === 'body' || tag.name === 'frameset';
  }

  /** Notes what an element that has just started means for the page's own content. */
  private place(tag: Tag, attributes: TagAttributes, link: WrittenLink | null): void {
    const { stack } = this;
    const element = stack.top;
    if (element.tag === tag && !(tag.traits & Trait.implied)) {
      element.region = this.structure.isInNoscript ? Region.frame : regionOf(tag, attributes, element.region);
      if (element.region & ~element.below.region & Region.main) stack.addSign(Sign.main, element);
      stack.markSlot(slotOf(tag, attributes));
    }
    if (link && element.flow !== null) link.region = element.region;
    this.articles.see(element, link);
    if (link || this.notes.software) this.marks.see(element, attributes, link);
    if (link || tag.traits & Trait.substance) stack.addSign(Sign.substance, element);
  }

  /** A bare fragment in an inline frame names a place in that frame, which has no URL to check it against. */
  private linksOfSrcdoc(html: string, nesting: number): WrittenLink[] {
    const frame = nesting <= MAX_SRCDOC_NESTING ? parsePage(html, false, nesting) : null;
    this.notes.hasUnreadFrame ||= frame?.hasUnreadFrame ?? true;
    return frame?.links.filter((link) => !link.value.startsWith('#')) ?? [];
  }
}
