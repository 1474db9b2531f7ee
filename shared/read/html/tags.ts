import { Attribute } from './attributes.ts';
import type { Markup } from './markup.ts';
import { NameTable } from './name-table.ts';

/** What the HTML standard's parsing and rendering sections say of an element, one bit each. */
export enum Trait {
  partsWords = 1 << 0,
  unrendered = 1 << 1,
  void = 1 << 2,
  /** The standard's "special" category: the end tag of an inline element does not reach past it. */
  special = 1 << 3,
  boundsScope = 1 << 4,
  /** A new `li`, `dd` or `dt` does not close one outside it. */
  boundsItems = 1 << 5,
  closesParagraph = 1 << 6,
  /** Opened again after a block has closed it. */
  formatting = 1 << 7,
  /** Formatting elements from outside it are not opened again inside. */
  boundsFormatting = 1 << 8,
  heading = 1 << 9,
  tablePart = 1 << 10,
  /** Holds rows and cells only; anything else is moved to before the table. */
  tableFrame = 1 << 11,
  /** Its content is text, with entities left as they are. */
  rawText = 1 << 12,
  /** Its start tag ends any open SVG or MathML. */
  leavesForeign = 1 << 13,
  /** An SVG or MathML element. */
  foreign = 1 << 14,
  /** An SVG or MathML element whose children are HTML. */
  holdsHtml = 1 << 15,
  /** Always there, so its tags open and close nothing. */
  implied = 1 << 16,
  /** Its content is text, with or without entities. */
  holdsOnlyText = 1 << 17,
  /** It can say something of the page, other than by a link or an `id`. */
  noted = 1 << 18,
  /** It starts a `Region`. */
  landmark = 1 << 19,
  /** Scripts put content into such an element. */
  container = 1 << 20,
  list = 1 << 21,
  /** A heading, a picture or a form's field. */
  substance = 1 << 22,
  custom = 1 << 23,
  /** `svg` and `math`. */
  entersForeign = 1 << 24,
  /** An inline element whose start tag may end others. */
  endsOthers = 1 << 25,
  /** `a` and `area`, which a visitor follows. */
  hyperlink = 1 << 26,
}

export interface Tag {
  /** Small and dense, for use as an index. */
  readonly id: number;
  readonly name: string;
  traits: number;
  /** The set of its attributes that can hold links. */
  linkAttributes: number;
}

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';
const BLOCKS = `${HEADINGS} article aside blockquote center dd details dir dl dt fieldset figcaption figure footer form
  header hgroup hr li listing main menu nav ol plaintext pre search section summary table ul xmp`;
const ITEM_BOUNDS = `${BLOCKS} ${TABLE_PARTS} applet button frameset iframe marquee noembed noframes noscript object
  script select style template textarea title`;
const HTML_HOLDERS = 'desc foreignobject title mi mn mo ms mtext';
const { href, src, srcset, imagesrcset, poster, data, background, content, srcdoc, style } = Attribute;
const FOREIGN_LINKS = href | Attribute['xlink:href'] | style;

const HTML_TRAITS: [number, string][] = [
  [Trait.partsWords, `${BLOCKS} ${TABLE_PARTS} address br button dialog div legend optgroup option p select textarea`],
  [Trait.unrendered, 'audio datalist iframe noembed noframes rp script style template title video'],
  [
    Trait.void,
    'area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr',
  ],
  [Trait.special, `${ITEM_BOUNDS} address div p`],
  [Trait.boundsScope, 'applet caption marquee object table td template th'],
  [Trait.boundsItems, ITEM_BOUNDS],
  [Trait.closesParagraph, `${BLOCKS} address dialog div p`],
  [Trait.formatting, 'a b big code em font i nobr s small strike strong tt u'],
  [Trait.boundsFormatting, 'applet caption marquee object td template th'],
  [Trait.heading, HEADINGS],
  [Trait.tablePart, TABLE_PARTS],
  [Trait.tableFrame, 'colgroup table tbody tfoot thead tr'],
  [Trait.rawText | Trait.holdsOnlyText, 'iframe noembed noframes plaintext script style xmp'],
  [Trait.holdsOnlyText, 'textarea title'],
  [Trait.noted, 'base body frame frameset html iframe img input link meta script style template title'],
  [
    Trait.leavesForeign,
    `${HEADINGS} b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ol
    p pre ruby s small span strike strong sub sup table tt u ul var`,
  ],
  [Trait.landmark, 'article aside dialog footer header main nav noscript search section'],
  [Trait.container, 'article div p pre section table'],
  [Trait.list, 'ol tbody ul'],
  [Trait.substance, `${HEADINGS} audio embed img input object select textarea video`],
  [Trait.entersForeign, 'math svg'],
  [Trait.endsOthers, 'a button input nobr optgroup option rb rp rt select textarea'],
  [Trait.hyperlink, 'a area'],
  [Trait.implied, 'body head html'],
  // No traits, but common enough to deserve the fast look-up, or named by a rule.
  [0, 'abbr acronym cite del dfn ins kbd label mark picture q samp time'],
];

const HTML_LINKS: [number, string][] = [
  [href, 'a area link'],
  [src, 'audio embed frame iframe image img input script source track video'],
  [srcset, 'image img source'],
  [Attribute['data-src'] | Attribute['data-srcset'], 'frame iframe image img source'],
  [imagesrcset, 'link'],
  [poster, 'video'],
  [data, 'object'],
  [background, 'body col colgroup marquee table tbody td tfoot th thead tr'],
  [content, 'meta'],
  [srcdoc, 'iframe'],
];

const FOREIGN_TRAITS: [number, string][] = [
  [Trait.partsWords, 'foreignobject text'],
  [Trait.unrendered, 'annotation annotation-xml desc metadata script style title'],
  [Trait.holdsHtml | Trait.special | Trait.boundsScope | Trait.boundsItems, HTML_HOLDERS],
  [Trait.noted, 'script style svg'],
  [Trait.hyperlink, 'a'],
  [0, 'circle defs g line math mrow path polygon rect svg symbol tspan use'],
];

const htmlTags = new Map<string, Tag>();
const foreignTags = new Map<string, Tag>();

function newTag(id: number, name: string, isForeign: boolean): Tag {
  return { id, name, traits: isForeign ? Trait.foreign : 0, linkAttributes: isForeign ? FOREIGN_LINKS : style };
}

function define(tags: Map<string, Tag>, field: 'traits' | 'linkAttributes', table: [number, string][]): void {
  for (const [bits, names] of table) {
    for (const name of names.split(/\s+/)) {
      const tag = tags.get(name) ?? newTag(htmlTags.size + foreignTags.size, name, tags === foreignTags);
      tag[field] |= bits;
      tags.set(name, tag);
    }
  }
}

define(htmlTags, 'traits', HTML_TRAITS);
define(htmlTags, 'linkAttributes', HTML_LINKS);
define(foreignTags, 'traits', FOREIGN_TRAITS);

export const NAME_ENDERS = '\t\n\f />';
const HTML_NAMES = new NameTable(htmlTags, NAME_ENDERS);
const FOREIGN_NAMES = new NameTable(foreignTags, NAME_ENDERS);
const KNOWN_TAGS = htmlTags.size + foreignTags.size;
/** Further unknown names on one page are all taken for one element. */
const UNKNOWN_TAGS = 1000;

export const TAG_IDS = KNOWN_TAGS + UNKNOWN_TAGS + 2;

export function htmlTag(name: string): Tag {
  const tag = htmlTags.get(name);
  if (tag === undefined) throw new Error(`<${name}> is not in the table of tags`);
  return tag;
}

/** Names the tags of one page. SVG's `title` or `a` is another tag than HTML's. */
export class PageTags {
  /** Where the last name stands. */
  start = 0;
  end = 0;
  private readonly unknown = new Map<string, Tag>();

  constructor(private readonly markup: Markup) {}

  read(start: number): Tag {
    this.start = start;
    this.end = HTML_NAMES.read(this.markup.bytes, start);
    return HTML_NAMES.value ?? this.unknownTag(false);
  }

  /** What the last name means inside SVG or MathML. */
  asForeign(): Tag {
    FOREIGN_NAMES.read(this.markup.bytes, this.start);
    return FOREIGN_NAMES.value ?? this.unknownTag(true);
  }

  private unknownTag(isForeign: boolean): Tag {
    const prefix = isForeign ? 'foreign ' : '';
    const written = prefix + this.markup.latin1.slice(this.start, this.end).toLowerCase();
    const key = this.unknown.size < UNKNOWN_TAGS || this.unknown.has(written) ? written : prefix;
    let tag = this.unknown.get(key);
    if (tag === undefined) {
      const isCustom = !isForeign && key.includes('-');
      tag = newTag(KNOWN_TAGS + this.unknown.size, isCustom ? key : '', isForeign);
      if (isCustom) tag.traits |= Trait.container | Trait.custom;
      this.unknown.set(key, tag);
    }
    return tag;
  }
}
