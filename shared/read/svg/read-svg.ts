import { decodeXML } from 'entities/decode';
import type { Document, DocumentSource } from '../../model/document.ts';
import { findCssUrls } from '../css/css-urls.ts';
import { decodeMarkup } from '../decode-text.ts';
import { WrittenLink } from '../html/written-link.ts';
import { LineCounter } from '../line-counter.ts';
import { LINKS_PER_FILE, LinkResolver } from '../link-resolver.ts';
import { attribute, walkXml } from '../xml.ts';

/** Those that browsers follow or load, of SVG and of the HTML in a `foreignObject`. SVG fonts and cursors are gone. */
const LINKING = /^(a|use|image|feImage|script|textPath|mpath|pattern|(linear|radial)Gradient|img|iframe)$/;
const STYLE_SHEET = /<\?xml-stylesheet\s[^<>]*?href\s*=\s*["']([^"'<>]*)/g;
/** The file's own DTD would have to be read for it. */
const ENTITY = /&[\w.-]+;/;

/** Reads an SVG file as a browser does that opens it by itself. Browsers take no notice of `xml:base`. */
export function readSvg(body: Uint8Array, { url, charset }: DocumentSource): Document {
  const { text: xml, encoding } = decodeMarkup(body, charset);
  const lines = new LineCounter(xml);
  const found: WrittenLink[] = [];
  const anchors: string[] = [];
  let anchor: WrittenLink | undefined;
  let isSvg = false;

  const add = (value: string, line: number, label = ''): WrittenLink => {
    const link = new WrittenLink(value, line, label);
    if (value.trim() !== '' && !value.startsWith('data:') && !ENTITY.test(value) && found.length <= LINKS_PER_FILE)
      found.push(link);
    return link;
  };
  const addStyle = (value: string, line: number): void =>
    void Object.assign(add(value, line), { isLoaded: true, ignoresFragment: true });
  const addCss = (css: string, start: number): void =>
    findCssUrls(css, (value, line) => addStyle(value, start + line - 1));

  const isWhole = walkXml(xml, {
    open(element) {
      const { name, attributes, offset } = element;
      if (name === 'metadata') return 'skip';
      if (name === 'svg' && !isSvg) {
        isSvg = true;
        for (const { 1: href = '', index } of xml.slice(0, offset).matchAll(STYLE_SHEET))
          addStyle(decodeXML(href), lines.lineAt(index));
      }
      const line = lines.lineAt(offset);
      const id = attribute(element, 'id');
      if (id) anchors.push(id);
      addCss(attributes.get('style') ?? '', line);
      if (!LINKING.test(name)) return;
      const link = add(attribute(element, 'href') ?? attributes.get('src') ?? '', line, attribute(element, 'title'));
      if (name === 'a') anchor = link;
      else link.isLoaded = true;
    },
    text(text, { name, offset }) {
      if (name === 'style') addCss(text, lines.lineAt(offset));
      else anchor?.addText(text);
    },
    close({ name }) {
      if (name === 'a') anchor = undefined;
    },
  });

  const resolver = new LinkResolver(url, encoding);
  const links = found.flatMap((written) => written.resolve(resolver) ?? []);
  // An id may stand in the part that is missing.
  const unread = isSvg && isWhole ? undefined : 'document-damaged';
  return { links, anchors: isSvg && isWhole ? anchors : undefined, isCutShort: resolver.isExhausted, unread };
}
