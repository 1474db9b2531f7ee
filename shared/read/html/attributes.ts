import { decodeHTMLAttribute } from 'entities/decode';
import type { Markup } from './markup.ts';
import { NameTable } from './name-table.ts';

/** The attributes that matter, one bit each, so that a set of them is a number. The bundler writes an enum's numbers in place. */
export enum Attribute {
  href = 1 << 0,
  'xlink:href' = 1 << 1,
  src = 1 << 2,
  srcset = 1 << 3,
  imagesrcset = 1 << 4,
  poster = 1 << 5,
  data = 1 << 6,
  background = 1 << 7,
  style = 1 << 8,
  content = 1 << 9,
  srcdoc = 1 << 10,
  id = 1 << 11,
  name = 1 << 12,
  alt = 1 << 13,
  title = 1 << 14,
  'aria-label' = 1 << 15,
  hidden = 1 << 16,
  rel = 1 << 17,
  type = 1 << 18,
  'http-equiv' = 1 << 19,
  property = 1 << 20,
  'data-src' = 1 << 21,
  'data-srcset' = 1 << 22,
  role = 1 << 23,
  'aria-hidden' = 1 << 24,
  'aria-labelledby' = 1 << 25,
  width = 1 << 26,
  'data-method' = 1 << 27,
  'data-turbo-method' = 1 << 28,
  onclick = 1 << 29,
  /** Any attribute with this word in its name, as `data-turbo-confirm`, `hx-confirm` and `wire:confirm`. */
  confirm = 1 << 30,
}

/** Other libraries' names for the same thing. */
const SYNONYMS = {
  'data-ajax-method': Attribute['data-turbo-method'],
  'up-method': Attribute['data-turbo-method'],
  'data-lazy-src': Attribute['data-src'],
  'data-lazy-srcset': Attribute['data-srcset'],
};
/** An enum also lists each name under its number. */
const isNamed = (entry: [string, unknown]): entry is [string, number] => typeof entry[1] === 'number';
const NAMES = new NameTable(new Map(Object.entries({ ...Attribute, ...SYNONYMS }).filter(isNamed)), '\t\n\f />=');
const CONFIRM = /confirm/i;
const LONGEST_WRITTEN = 3000;

/** Not a typed array, which takes far longer to make. */
const slots = (): number[] => new Array(32).fill(0);

/** The attributes of the tag being read, kept as offsets: a value is cut out only when it is asked for. */
export class TagAttributes {
  length = 0;
  /** Where they stand in the page. */
  start = 0;
  end = 0;
  private present = 0;
  private readonly order = slots();
  private readonly nameStarts = slots();
  private readonly valueStarts = slots();
  private readonly valueEnds = slots();

  constructor(private readonly markup: Markup) {}

  clear(): void {
    this.present = 0;
    this.length = 0;
  }

  /** Gives where the name ends. */
  readName(start: number): number {
    return NAMES.read(this.markup.bytes, start);
  }

  /** Adds the one whose name was read last. */
  add(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    const named = NAMES.value ?? this.unlisted(nameStart, nameEnd);
    // Of two attributes with one name, the first holds.
    const attribute = named & ~this.present;
    if (attribute === 0) return;
    const slot = slotOf(attribute);
    this.present |= attribute;
    this.order[this.length++] = attribute;
    this.nameStarts[slot] = nameStart;
    this.valueStarts[slot] = valueStart;
    this.valueEnds[slot] = valueEnd;
  }

  private unlisted(start: number, end: number): number {
    return end - start > 'confirm'.length && CONFIRM.test(this.markup.latin1.slice(start, end)) ? Attribute.confirm : 0;
  }

  /** Whether any of the set is present. */
  has(attributes: number): boolean {
    return (this.present & attributes) !== 0;
  }

  /** The attribute at this place in written order. */
  at(index: number): number {
    return this.order[index] ?? 0;
  }

  offsetOf(attribute: number): number {
    return this.nameStarts[slotOf(attribute)] ?? 0;
  }

  /** Empty if the attribute is absent. */
  value(attribute: number): string {
    if (!this.has(attribute)) return '';
    const slot = slotOf(attribute);
    const start = this.valueStarts[slot] as number;
    const end = this.valueEnds[slot] as number;
    const { markup } = this;
    return markup.isPlain(start, end) ? markup.latin1.slice(start, end) : decodeHTMLAttribute(markup.slice(start, end));
  }

  /** All of them, for the rare question about one that is not listed. A listed `class` would slow most tags down. */
  written(): string {
    return this.markup.latin1.slice(this.start, Math.min(this.end, this.start + LONGEST_WRITTEN));
  }

  /** For values that are compared in any letter case. */
  keyword(attribute: number): string {
    return this.has(attribute) ? this.value(attribute).trim().toLowerCase() : '';
  }
}

function slotOf(attribute: number): number {
  return Math.clz32(attribute);
}
