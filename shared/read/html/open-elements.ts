import type { PageText, TextFlow } from './page-text.ts';
import { Region, Sign } from './regions.ts';
import { htmlTag, TAG_IDS, type Tag, Trait } from './tags.ts';
import type { WrittenLink } from './written-link.ts';

/** Deeper elements become siblings, as they do in browsers. */
const MAX_DEPTH = 10_000;
const TABLE = htmlTag('table');

/** Each block that a late end tag moved out of a hidden inline element, with that element. Both go by their `number`. */
export type LateMoves = Map<number, number>;

const hides = ({ isHidden, tag }: OpenElement): boolean => isHidden || (tag.traits & Trait.unrendered) !== 0;

/** An element whose end is not yet reached, with what it inherits from its ancestors. */
export class OpenElement {
  isOpen = false;
  /** Its place among the page's elements, from 1. */
  number = 0;
  depth = 0;
  /** Where its text goes; null if that is not shown. */
  flow: TextFlow | null = null;
  /** The link that its text belongs to. */
  link: WrittenLink | null = null;
  /** A set of `Region`s. */
  region = 0;
  /** The signs that it gives if it is not filled, and the counts of texts and of substance where it began. */
  slot = 0;
  textsBefore = 0;
  substanceBefore = 0;
  below: OpenElement = this;
  /** The parent of the nearest table. */
  outsideTable: OpenElement = this;
  /** The depth of the next open element with the same tag. */
  namesakeDepth = 0;
  // The depths of the nearest elements, itself included, that end each kind of search. They make every search O(1).
  scopeDepth = 0;
  specialDepth = 0;
  itemsDepth = 0;
  formattingDepth = 0;
  htmlDepth = 0;

  constructor(
    readonly tag: Tag,
    readonly isHidden = false,
    readonly ownLink: WrittenLink | null = null,
  ) {}
}

/** The stack of open elements, which sends text and word breaks to where a browser would show them. */
export class OpenElements {
  top = new OpenElement(htmlTag('html'));
  /** By tag id. */
  private readonly depths = new Uint16Array(TAG_IDS);
  /** The signs of all that is outside the frame, and of what of that is in `main`. */
  private unframedSigns = 0;
  private mainSigns = 0;
  private texts = 0;
  private substance = 0;
  private opened = 0;
  /** The text of these blocks was taken for hidden. */
  lateMoves: LateMoves | null = null;

  /** `foreseen` are the late moves of an earlier pass over the same page. This one makes them in time. */
  constructor(
    readonly text: PageText,
    private readonly foreseen: LateMoves | null,
  ) {
    this.top.flow = text.body;
  }

  /** The depth of the innermost open element with this tag, or 0. */
  depthOf(tag: Tag): number {
    return this.depths[tag.id] ?? 0;
  }

  isInScope(tag: Tag): boolean {
    const depth = this.depthOf(tag);
    return depth > 0 && depth >= this.top.scopeDepth;
  }

  addText(start: number, end: number, hasEntities: boolean): void {
    const parent = this.parentFor(0);
    if (this.text.add(parent, start, end, hasEntities) && !(parent.region & Region.frame)) this.texts++;
  }

  /** Those of the page's own content. */
  get signs(): number {
    return this.mainSigns & Sign.main ? this.mainSigns : this.unframedSigns;
  }

  addSign(sign: number, { flow, region }: OpenElement): void {
    if (flow === null || region & Region.frame) return;
    if (sign & Sign.substance) this.substance++;
    this.unframedSigns |= sign;
    if (region & Region.main) this.mainSigns |= sign;
  }

  /** Makes the top element one that scripts may be meant to fill. */
  markSlot(slot: number): void {
    this.top.slot = slot;
    this.top.textsBefore = this.texts;
    this.top.substanceBefore = this.substance;
  }

  /** For an element without content. */
  addVoid(tag: Tag, isHidden: boolean): void {
    if (tag.traits & Trait.partsWords && !isHidden) this.text.partWords(this.parentFor(tag.traits));
  }

  push(element: OpenElement): void {
    if (this.top.depth >= MAX_DEPTH) this.makeRoom();
    const { tag } = element;
    const { traits } = tag;
    const below = this.top;
    const parent = this.parentFor(traits);
    const depth = below.depth + 1;
    const flow = hides(element) ? null : parent.flow;

    element.isOpen = true;
    element.depth = depth;
    element.flow = flow !== null && tag === TABLE ? this.text.beginTable(flow) : flow;
    element.link = element.ownLink ?? parent.link;
    element.region = parent.region;
    element.below = below;
    element.outsideTable = tag === TABLE ? parent : below.outsideTable;
    element.namesakeDepth = this.depthOf(tag);
    element.scopeDepth = traits & Trait.boundsScope ? depth : below.scopeDepth;
    element.specialDepth = traits & Trait.special ? depth : below.specialDepth;
    element.itemsDepth = traits & Trait.boundsItems ? depth : below.itemsDepth;
    element.formattingDepth = traits & Trait.boundsFormatting ? depth : below.formattingDepth;
    element.htmlDepth = traits & Trait.foreign ? below.htmlDepth : depth;
    this.depths[tag.id] = depth;
    this.top = element;
  }

  /** Pushes an element that starts here, as against one that is put back. */
  open(element: OpenElement): void {
    element.number = ++this.opened;
    const hider = this.foreseen?.get(element.number);
    if (hider !== undefined) this.removeInline(hider);
    this.push(element);
    if (element.tag.traits & Trait.partsWords) this.text.partWords(element);
  }

  /** Takes an element off the stack. The blocks and formatting elements inside it stay open, and move out of it. */
  remove(element: OpenElement): void {
    const inner: OpenElement[] = [];
    while (this.top !== element) inner.push(this.lift());
    this.lift();
    let hider = 0;
    for (const moved of inner.reverse()) {
      const { traits } = moved.tag;
      if (!(traits & (Trait.special | Trait.formatting))) {
        if (hides(moved)) hider ||= moved.number;
        continue;
      }
      if (hider !== 0 && traits & Trait.special) {
        this.lateMoves ??= new Map();
        this.lateMoves.set(moved.number, hider);
        hider = 0;
      }
      const wasShown = moved.flow !== null;
      this.push(moved);
      if (!wasShown && traits & Trait.partsWords) this.text.partWords(moved);
    }
  }

  /** Ends the element at `depth` and all inside it. Depth 0, which stands for none, ends nothing. */
  closeFrom(depth: number): void {
    while (depth > 0 && this.top.depth >= depth) {
      const element = this.lift();
      if (element.tag.traits & Trait.partsWords) this.text.partWords(element);
      if (element.slot !== 0) this.endSlot(element);
      // The text around a table goes on where the table's ends.
      if (element.tag === TABLE && element.flow) Object.assign(element.outsideTable.flow as TextFlow, element.flow);
    }
  }

  private removeInline(number: number): void {
    let element = this.top;
    while (element.number !== number && element.depth > element.specialDepth) element = element.below;
    if (element.number === number) this.remove(element);
  }

  /** Takes the top element off without ending it. */
  private lift(): OpenElement {
    const element = this.top;
    element.isOpen = false;
    this.depths[element.tag.id] = element.namesakeDepth;
    this.top = element.below;
    return element;
  }

  private endSlot(element: OpenElement): void {
    if (this.texts === element.textsBefore) this.addSign(element.slot & ~Sign.fallback, element);
    else if (this.substance === element.substanceBefore) this.addSign(element.slot & Sign.fallback, element);
  }

  /** Whatever does not belong between a table's cells is moved to before the table ("foster parenting"). */
  private parentFor(traits: number): OpenElement {
    return this.top.tag.traits & Trait.tableFrame && !(traits & Trait.tablePart) ? this.top.outsideTable : this.top;
  }

  /** Keeps the one element that hides the rest, so that depth alone reveals no text. */
  private makeRoom(): void {
    const { flow, below, depth } = this.top;
    if (flow !== null || below.flow === null || depth > MAX_DEPTH) this.closeFrom(depth);
  }
}
