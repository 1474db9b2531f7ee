import { decodeXML } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

export interface XmlElement {
  /** Without its prefix, which is the author's choice. */
  name: string;
  prefix: string;
  /** By their names as written. */
  attributes: Map<string, string>;
  parent: XmlElement | null;
  offset: number;
}

export interface XmlVisitor {
  /** Gives `'skip'` to hear nothing more of the element or its content. */
  open(element: XmlElement): 'skip' | undefined;
  text(text: string, element: XmlElement): void;
  close?(element: XmlElement): void;
}

/** Deeper elements are passed over, which bounds the search for an end tag's element. */
const DEEPEST = 256;

/** An attribute's value, whatever its prefix. One without a prefix goes first. */
export function attribute({ attributes }: XmlElement, name: string): string | undefined {
  return attributes.get(name) ?? [...attributes].find(([written]) => written.endsWith(`:${name}`))?.[1];
}

/** Walks XML that need not be well formed, and expands no entity of a DTD. Says whether it heard all of the root. */
export function walkXml(xml: string, visitor: XmlVisitor): boolean {
  const open: XmlElement[] = [];
  let skippedFrom = Number.POSITIVE_INFINITY;
  let isTooDeep = false;
  let tag: XmlElement;
  let [attributeName, value] = ['', ''];

  const nameAt = (start: number, end: number): Pick<XmlElement, 'name' | 'prefix'> => {
    const written = xml.slice(start, end);
    const colon = written.indexOf(':');
    return { name: written.slice(colon + 1), prefix: written.slice(0, Math.max(0, colon)) };
  };
  const enter = (): number => {
    const depth = open.length;
    if (depth === DEEPEST) isTooDeep = true;
    else if (open.push(tag) <= skippedFrom && visitor.open(tag) === 'skip') skippedFrom = depth;
    return depth;
  };
  const leave = (depth: number): void => {
    while (open.length > depth) {
      const element = open.pop() as XmlElement;
      if (open.length < skippedFrom) visitor.close?.(element);
      else if (open.length === skippedFrom) skippedFrom = Number.POSITIVE_INFINITY;
    }
  };
  const hear = (text: string): void => {
    const element = open.at(-1);
    if (element && open.length <= skippedFrom) visitor.text(text, element);
  };
  const ignore = (): void => {};

  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: false },
    {
      onopentagname(start, end) {
        tag = { ...nameAt(start, end), attributes: new Map(), parent: open.at(-1) ?? null, offset: start };
      },
      onattribname(start, end) {
        [attributeName, value] = [xml.slice(start, end), ''];
      },
      onattribdata(start, end) {
        value += xml.slice(start, end);
      },
      onattribend: () => tag.attributes.set(attributeName, decodeXML(value)),
      onopentagend: enter,
      onselfclosingtag: () => leave(enter()),
      onclosetag(start, end) {
        const { name, prefix } = nameAt(start, end);
        const depth = open.findLastIndex((element) => element.name === name && element.prefix === prefix);
        if (depth !== -1) leave(depth);
      },
      ontext: (start, end) => hear(decodeXML(xml.slice(start, end))),
      oncdata: (start, end, endOffset) => hear(xml.slice(start, end - endOffset)),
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
  return open.length === 0 && !isTooDeep;
}
