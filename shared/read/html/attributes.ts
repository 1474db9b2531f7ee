import { decodeHTMLAttribute } from 'entities/decode';
import { NameTable } from './name-table.ts';

/** The attributes that matter, one bit each, so that a set of them is a number. */
export const Attribute = {
  href: 1 << 0,
  'xlink:href': 1 << 1,
  src: 1 << 2,
  srcset: 1 << 3,
  imagesrcset: 1 << 4,
  poster: 1 << 5,
  data: 1 << 6,
  background: 1 << 7,
  style: 1 << 8,
  content: 1 << 9,
  srcdoc: 1 << 10,
  id: 1 << 11,
  name: 1 << 12,
  alt: 1 << 13,
  title: 1 << 14,
  'aria-label': 1 << 15,
  hidden: 1 << 16,
  rel: 1 << 17,
  type: 1 << 18,
  'http-equiv': 1 << 19,
  property: 1 << 20,
  'data-src': 1 << 21,
  'data-srcset': 1 << 22,
  role: 1 << 23,
  'aria-hidden': 1 << 24,
  'aria-labelledby': 1 << 25,
  width: 1 << 26,
  'data-method': 1 << 27,
  turboMethod: 1 << 28,
  onclick: 1 << 29,
  /** Any attribute with this word in its name, as `data-turbo-confirm`, `hx-confirm` and `wire:confirm`. */
  confirm: 1 << 30,
} as const;

const NAMES = new NameTable<number>(
  new Map([
    ...Object.entries(Attribute),
    ...['data-turbo-method', 'data-ajax-method', 'up-method'].map((name) => [name, Attribute.turboMethod] as const),
  ]),
);
const CONFIRM = /confirm/i;

/** Not a typed array, which takes far longer to make. */
const slots = (): number[] => new Array(32);

/** The attributes of the tag being read, kept as offsets: a value is cut out only when it is asked for. */
export class TagAttributes {
  private present = 0;
  private reading = 0;
  private count = 0;
  private readonly order = slots();
  private readonly nameStarts = slots();
  private readonly valueStarts = slots();
  private readonly valueEnds = slots();

  constructor(private readonly html: string) {}

  get length(): number {
    return this.count;
  }

  clear(): void {
    this.present = 0;
    this.count = 0;
  }

  addName(start: number, end: number): void {
    const known = NAMES.find(this.html, start, end);
    const isConfirm = known === undefined && end - start > 7 && CONFIRM.test(this.html.slice(start, end));
    this.add(isConfirm ? Attribute.confirm : (known ?? 0), start);
  }

  add(attribute: number, offset: number): void {
    // Of two attributes with one name, the first holds.
    this.reading = attribute & ~this.present;
    if (this.reading === 0) return;
    this.present |= this.reading;
    this.order[this.count++] = this.reading;
    this.nameStarts[slotOf(this.reading)] = offset;
    this.addValue(0, 0);
  }

  addValue(start: number, end: number): void {
    if (this.reading === 0) return;
    const slot = slotOf(this.reading);
    this.valueStarts[slot] = start;
    this.valueEnds[slot] = end;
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
    const written = this.html.slice(this.valueStarts[slot], this.valueEnds[slot]);
    return written.includes('&') ? decodeHTMLAttribute(written) : written;
  }

  /** For values that are compared in any letter case. */
  keyword(attribute: number): string {
    return this.has(attribute) ? this.value(attribute).trim().toLowerCase() : '';
  }
}

function slotOf(attribute: number): number {
  return Math.clz32(attribute);
}
