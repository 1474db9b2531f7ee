import { FormattingElements } from './formatting-elements.ts';
import { OpenElement, type OpenElements } from './open-elements.ts';
import { htmlTag, type Tag, Trait } from './tags.ts';
import type { WrittenLink } from './written-link.ts';

const tagsNamed = (names: string): Tag[] => names.split(' ').map(htmlTag);
const P = htmlTag('p');
const BR = htmlTag('br');
const LI = htmlTag('li');
const TR = htmlTag('tr');
const NOSCRIPT = htmlTag('noscript');
const FORM = htmlTag('form');
const TABLE = htmlTag('table');
const TBODY = htmlTag('tbody');
const BUTTON = htmlTag('button');
const OPTION = htmlTag('option');
const SELECT = htmlTag('select');
const TEMPLATE = htmlTag('template');
const LISTS = tagsNamed('ol ul');
const DEFINITIONS = tagsNamed('dd dt');
const HEADINGS = tagsNamed('h1 h2 h3 h4 h5 h6');
const ROW_GROUPS = tagsNamed('tbody tfoot thead');
const CELLS = tagsNamed('caption td th');
const RUBY_PARTS = tagsNamed('rb rp rt');

/**
 * Follows the HTML standard's tree construction as far as it decides what text is shown, where words part and
 * which link they are in. It builds no tree, and does a bounded amount of work for each tag.
 */
export class PageStructure {
  /** Without a doctype, a table does not end a paragraph. */
  hasDoctype = false;
  private readonly formatting: FormattingElements;
  /** By depth. */
  private readonly shadowRoots: OpenElement[] = [];

  constructor(private readonly stack: OpenElements) {
    this.formatting = new FormattingElements(stack);
  }

  /** Inside SVG or MathML, and not in a part of it that holds HTML. */
  get isForeign(): boolean {
    return (this.stack.top.tag.traits & (Trait.foreign | Trait.holdsHtml)) === Trait.foreign;
  }

  get isInNoscript(): boolean {
    return this.stack.depthOf(NOSCRIPT) > 0;
  }

  /** In one whose content is no part of the page. */
  get isInTemplate(): boolean {
    return this.stack.depthOf(TEMPLATE) > 0 && !this.isInShadowTree;
  }

  get isInShadowTree(): boolean {
    return this.shadowRoots[this.stack.depthOf(TEMPLATE)]?.isOpen ?? false;
  }

  /** Makes the `template` that has just started a shadow root, which is shown as its host's content. */
  attachShadow(): void {
    const { top } = this.stack;
    top.flow = top.below.flow;
    this.shadowRoots[top.depth] = top;
  }

  addText(start: number, end: number, hasEntities: boolean): void {
    if (!(this.stack.top.tag.traits & Trait.holdsOnlyText) && !this.isForeign) this.formatting.reopen();
    this.stack.addText(start, end, hasEntities);
  }

  /** Whether an element that starts here changes nothing for the text in it. */
  onlyNests(tag: Tag): boolean {
    const isPlain = (tag.traits & ~Trait.leavesForeign) === 0;
    return isPlain && !(this.stack.top.tag.traits & (Trait.tableFrame | Trait.foreign)) && !this.formatting.isPending;
  }

  leaveForeign(): void {
    while (this.isForeign) this.close(this.stack.top.depth);
  }

  /** False if browsers ignore the tag where it stands. */
  start(tag: Tag, isHidden: boolean, link: WrittenLink | null): boolean {
    const { traits } = tag;
    if (traits & Trait.implied) return true;
    if (traits & Trait.tablePart) {
      if (!this.prepareTablePart(tag)) return false;
    } else if (traits & Trait.closesParagraph) {
      if (tag === FORM && this.stack.depthOf(FORM) > 0 && !this.isInTemplate) return false;
      this.prepareBlock(tag);
    } else if (!this.isForeign) {
      if (traits & Trait.endsOthers) this.prepareInline(tag);
      if (!(traits & Trait.holdsOnlyText) && tag !== TEMPLATE) this.formatting.reopen();
    }

    // A form between a table's rows is left empty.
    if (traits & Trait.void || (tag === FORM && this.stack.top.tag.traits & Trait.tableFrame)) {
      this.stack.addVoid(tag, isHidden || tag === FORM);
      return true;
    }
    const element = new OpenElement(tag, isHidden, link);
    this.stack.open(element);
    if (traits & Trait.formatting) this.formatting.remember(element);
    return true;
  }

  /** False if the tag ends no SVG or MathML element, and is to be tried as HTML. */
  endForeign(tag: Tag): boolean {
    const depth = this.stack.depthOf(tag);
    if (depth <= this.stack.top.htmlDepth) return false;
    this.close(depth);
    return true;
  }

  end(tag: Tag): void {
    const { stack } = this;
    const { traits } = tag;
    if (traits & Trait.formatting && this.formatting.end(tag)) return;
    if (tag === stack.top.tag || tag === TEMPLATE) {
      this.close(stack.depthOf(tag));
    } else if (tag === P || tag === BR) {
      // A stray </p> is an empty paragraph, and </br> is a line break.
      this.leaveForeign();
      if (tag === BR || !this.closeParagraph()) stack.addVoid(tag, false);
    } else if (traits & Trait.tablePart || tag === TABLE) {
      if (stack.depthOf(tag) >= this.tableDepth()) this.close(stack.depthOf(tag));
    } else if (traits & (Trait.closesParagraph | Trait.boundsScope) || tag === BUTTON || tag === SELECT) {
      const depth = traits & Trait.heading ? this.innermost(HEADINGS) : stack.depthOf(tag);
      if (depth >= stack.top.scopeDepth && (tag !== LI || depth > this.innermost(LISTS))) this.close(depth);
    } else if (stack.depthOf(tag) >= stack.top.specialDepth) {
      this.close(stack.depthOf(tag));
    }
  }

  private close(depth: number): void {
    this.stack.closeFrom(depth);
    this.formatting.forgetEnded();
  }

  private closeParagraph(): boolean {
    const depth = this.stack.depthOf(P);
    if (!this.stack.isInScope(P) || depth < this.stack.depthOf(BUTTON)) return false;
    this.close(depth);
    return true;
  }

  private prepareBlock(tag: Tag): void {
    const { stack } = this;
    if (tag === LI || DEFINITIONS.includes(tag)) {
      const depth = tag === LI ? stack.depthOf(LI) : this.innermost(DEFINITIONS);
      if (depth >= stack.top.itemsDepth) this.close(depth);
    } else if (tag === TABLE) {
      // Outside any cell, a second table ends the first.
      const depth = stack.depthOf(TABLE);
      if (depth >= this.tableDepth() && depth > this.innermost(CELLS)) this.close(depth);
      if (!this.hasDoctype) return;
    }
    this.closeParagraph();
    if (tag.traits & Trait.rawText) this.formatting.reopen();
    if (tag.traits & stack.top.tag.traits & Trait.heading) this.close(stack.top.depth);
  }

  private prepareInline(tag: Tag): void {
    const { stack } = this;
    switch (tag.name) {
      case 'a':
      case 'nobr':
        this.formatting.end(tag);
        break;
      case 'button':
        if (stack.isInScope(BUTTON)) this.close(stack.depthOf(BUTTON));
        break;
      case 'input':
      case 'select':
      case 'textarea':
        if (stack.isInScope(SELECT)) this.close(stack.depthOf(SELECT));
        break;
      case 'option':
      case 'optgroup':
        if (stack.top.tag === OPTION) this.close(stack.top.depth);
        if (stack.top.tag === tag) this.close(stack.top.depth);
        break;
      case 'rb':
      case 'rp':
      case 'rt':
        if (RUBY_PARTS.includes(stack.top.tag)) this.close(stack.top.depth);
        break;
    }
  }

  /** Closes what the part ends and opens what it implies. False outside a table. */
  private prepareTablePart(tag: Tag): boolean {
    const table = this.stack.depthOf(TABLE);
    if (table === 0 || table < this.tableDepth()) return false;
    const isCell = tag.name === 'td' || tag.name === 'th';
    const group = isCell || tag === TR ? this.innermost(ROW_GROUPS) : 0;
    const row = isCell ? this.stack.depthOf(TR) : 0;
    this.close(Math.max(table, group, row) + 1);
    if ((isCell || tag === TR) && group < table) this.stack.open(new OpenElement(TBODY));
    if (isCell && row < table) this.stack.open(new OpenElement(TR));
    return true;
  }

  /** The standard's "table scope" ends at this depth. */
  private tableDepth(): number {
    return Math.max(this.stack.depthOf(TABLE), this.stack.depthOf(TEMPLATE));
  }

  private innermost(tags: Tag[]): number {
    let depth = 0;
    for (const tag of tags) depth = Math.max(depth, this.stack.depthOf(tag));
    return depth;
  }
}
