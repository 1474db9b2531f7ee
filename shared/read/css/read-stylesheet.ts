import type { Reader } from '../../model/document.ts';
import { type Link, withoutFragment } from '../../model/link.ts';
import { decodeStylesheet } from '../decode-text.ts';
import { LinkResolver } from '../link-resolver.ts';
import { findCssUrls } from './css-urls.ts';

export const stylesheetReader: Reader = {
  format: 'css',
  mimeType: 'text/css',
  // In a style sheet a fragment picks a part of an image or a font.
  read: (body, source) => ({ links: readStylesheet(body, source).map(withoutFragment) }),
};

/** The links of a CSS file, in order. `charset` is the parameter of the Content-Type header. */
export function readStylesheet(body: Uint8Array, source: { url: string; charset: string | null }): Link[] {
  const { text, encoding } = decodeStylesheet(body, source.charset);
  const resolver = new LinkResolver(source.url, encoding);
  const links: Link[] = [];
  findCssUrls(text, (written, line) => {
    const link = resolver.resolve(written, line, '');
    if (link !== null) links.push(link);
  });
  return links;
}
