import type { Document, DocumentSource } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { decodeStylesheet } from '../decode-text.ts';
import { LinkResolver } from '../link-resolver.ts';
import { findCssUrls } from './css-urls.ts';

export function readStylesheet(body: Uint8Array, source: DocumentSource): Document {
  const { text, encoding } = decodeStylesheet(body, source.charset);
  const resolver = new LinkResolver(source.url, encoding);
  const links: Link[] = [];
  findCssUrls(text, (written, line) => {
    const link = resolver.resolve(written, line, '');
    // In a style sheet a fragment picks a part of an image or a font.
    if (link !== null) links.push({ ...link, fragment: '', isLoaded: true });
  });
  return { links, isCutShort: resolver.isExhausted };
}
