import type { Link } from '../../model/link.ts';
import { decodeMarkup } from '../decode-text.ts';
import { excerpt, withoutInvisibles } from '../excerpt.ts';
import { LinkResolver } from '../link-resolver.ts';
import { PageReader } from './page-parser.ts';

const TITLE_LENGTH = 300;

export interface Page {
  /** On one line, at most 300 characters. */
  title: string;
  /** The visible text. White space is not collapsed, and stands wherever a block parts words. */
  text: string;
  /** In the order written. */
  links: Link[];
  /** Every `id` and `<a name>`. */
  anchors: string[];
  hasPasswordField: boolean;
  /** The values of `links` before they were resolved, one a line. */
  writtenLinks: string;
}

/** Reads an HTML page as a browser with scripts off does. `charset` is the parameter of the Content-Type header. */
export function readPage(body: Uint8Array, source: { url: string; charset: string | null; xhtml: boolean }): Page {
  const { text: html, encoding } = decodeMarkup(body, source.charset);
  const reader = new PageReader(html, source.xhtml);
  const content = reader.read();

  const resolver = new LinkResolver(source.url, encoding, reader.baseHref);
  const links: Link[] = [];
  const values: string[] = [];
  for (const written of content.links) {
    const link = resolver.resolve(written.value, written.line, written.text());
    if (link === null) continue;
    links.push(link);
    values.push(written.value);
  }

  return {
    title: excerpt(reader.title ?? '', TITLE_LENGTH),
    text: withoutInvisibles(content.text),
    links,
    anchors: reader.anchors,
    hasPasswordField: reader.hasPasswordField,
    writtenLinks: values.join('\n'),
  };
}
