import { decodeXML } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

export interface XmlName {
  /** Without its prefix, which is the author's choice. */
  name: string;
  prefix: string;
}

export interface XmlElement extends XmlName {
  /** By their names as written. */
  attributes: Map<string, string>;
  /** Set by `walkXml`. */
  parent?: XmlElement;
  offset: number;
}

export interface XmlVisitor {
  /** Gives `'skip'` to hear nothing more of the element or its content. */
  open?(element: XmlElement): 'skip' | undefined;
  text?(text: string, element: XmlElement): void;
  close?(element: XmlElement): void;
}

/** Deeper elements are passed over, which bounds the search for an end tag's element. */
const DEEPEST = 256;
/** Most elements have none, and a map for each would slow a large file. */
const NO_ATTRIBUTES = new Map<string, string>();

/** An attribute's value, whatever its prefix. One without a prefix goes first. */
export function attribute({ attributes }: XmlElement, name: string): string | undefined {
  return attributes.get(name) ?? [...attributes].find(([written]) => written.endsWith(`:${name}`))?.[1];
}

/** Where the innermost open element of this name stands, or -1. */
export const depthOf = (open: XmlName[], { name, prefix }: XmlName): number =>
  open.findLastIndex((element) => element.name === name && element.prefix === prefix);

/** Gives the tags of XML as they are written, and expands no entity of a DTD. An empty element starts and ends. */
export function scanXml(
  xml: string,
  on: { start(tag: XmlElement): void; end(tag: XmlName): void; text(text: string): void },
): void {
  let tag: XmlElement;
  let [attributeName, value] = ['', ''];
  const nameAt = (start: number, end: number): XmlName => {
    const written = xml.slice(start, end);
    const colon = written.indexOf(':');
    return { name: written.slice(colon + 1), prefix: written.slice(0, Math.max(0, colon)) };
  };
  const ignore = (): void => {};

  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: false },
    {
      onopentagname(start, end) {
        const { name, prefix } = nameAt(start, end);
        tag = { name, prefix, attributes: NO_ATTRIBUTES, offset: start };
      },
      onattribname(start, end) {
        if (tag.attributes === NO_ATTRIBUTES) tag.attributes = new Map();
        [attributeName, value] = [xml.slice(start, end), ''];
      },
      onattribdata(start, end) {
        value += xml.slice(start, end);
      },
      onattribend: () => tag.attributes.set(attributeName, decodeXML(value)),
      onopentagend: () => on.start(tag),
      onselfclosingtag() {
        on.start(tag);
        on.end(tag);
      },
      onclosetag: (start, end) => on.end(nameAt(start, end)),
      ontext: (start, end) => on.text(decodeXML(xml.slice(start, end))),
      oncdata: (start, end, endOffset) => on.text(xml.slice(start, end - endOffset)),
      onattribentity: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(xml);
  tokenizer.end();
}

/** Walks XML that need not be well formed. Says whether it heard all of the root. */
export function walkXml(xml: string, visitor: XmlVisitor): boolean {
  const open: XmlElement[] = [];
  let skippedFrom = Number.POSITIVE_INFINITY;
  let isTooDeep = false;
  scanXml(xml, {
    start(tag) {
      const depth = open.length;
      tag.parent = open.at(-1);
      if (depth === DEEPEST) isTooDeep = true;
      else if (open.push(tag) <= skippedFrom && visitor.open?.(tag) === 'skip') skippedFrom = depth;
    },
    end(tag) {
      for (const depth = depthOf(open, tag); depth >= 0 && open.length > depth; ) {
        const element = open.pop() as XmlElement;
        if (open.length < skippedFrom) visitor.close?.(element);
        else if (open.length === skippedFrom) skippedFrom = Number.POSITIVE_INFINITY;
      }
    },
    text(text) {
      const element = open.at(-1);
      if (element && open.length <= skippedFrom) visitor.text?.(text, element);
    },
  });
  return open.length === 0 && !isTooDeep;
}
