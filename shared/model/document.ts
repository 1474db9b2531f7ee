import type { DocumentProperties } from './document-properties.ts';
import type { Link } from './link.ts';
import type { UnreadReason } from './reason.ts';

/** What a file is read as. `doc` is any office file. A sitemap is known by who names it, not by its type. */
export type Format = 'html' | 'css' | 'sitemap' | 'pdf' | 'doc' | 'feed' | 'svg' | 'manifest';

/** Such a file counts by its status alone: whatever keeps it from being read is a gap, and no verdict. */
export const isExtra = (format: Format): boolean => format !== 'html' && format !== 'css' && format !== 'sitemap';

/** The most bytes of markup, or characters of text, that a document may unpack to. */
export const MOST_UNPACKED = 50_000_000;

/** Nothing of the file can be read. */
export class UnreadDocument extends Error {
  constructor(readonly reason: UnreadReason) {
    super(reason);
  }
}

/** A refresh without a delay, which works like a redirect. */
export interface Refresh {
  url: string;
  /** Absent if the URL has no `#`. */
  fragment?: string;
  /** Only a browser with scripts off obeys it. */
  isInNoscript: boolean;
}

/** What a page tells search engines about itself. */
export interface Indexing {
  isNoindex?: boolean;
  /** Absolute. It has a hash only if it names a route. */
  canonical?: string;
}

/** An image that is shown, has no text in its place, and is not marked as decoration. */
export interface UnnamedImage {
  /** As written, or the start of that. */
  source: string;
  line: number;
}

/**
 * How much own content a page has.
 * - `placeholder`: it has a place for scripts to fill and hardly a word, or only asks for scripts.
 * - `slight`: fewer than 10 words, which may be all that it has to say.
 * - `links`: as few words besides its links, which lead to other pages.
 * - `short`: fewer than 50 words.
 */
export type Fullness = 'placeholder' | 'slight' | 'links' | 'short' | 'full';

/** What a reader makes of a file. One that has `text` is counted for words, and stored. */
export interface Document extends Indexing {
  /** All of them, in the order written. */
  links: Link[];
  /** Of a PDF or office file: the targets that are not for the web, such as `tel:` and `mailto:`. */
  otherLinks?: string[];
  imagesWithoutAlt?: UnnamedImage[];
  /** The visible text. White space is not collapsed, and stands wherever a block parts words. */
  text?: string;
  /** Of a page: `text` without its menus, header, footer, sidebars, dialogs and `noscript`. Only `main`, if it has one. */
  ownText?: string;
  /** It has a `main` element, and so says what its own content is. */
  hasMain?: boolean;
  /** When a page says that it was last changed, as written. */
  dateModified?: string;
  /** On one line, at most 300 characters. */
  title?: string;
  /** The names that a fragment can lead to. */
  anchors?: string[];
  refresh?: Refresh;
  /** Its robots `meta` says so. */
  isNofollow?: boolean;
  /** The name of the program that made it, if `SOFTWARE` has that. */
  software?: string;
  hasPasswordField?: boolean;
  hasScripts?: boolean;
  /** Only of a page with scripts. */
  fullness?: Fullness;
  /** Its own content is nearly empty, and it sends the visitor nowhere else. */
  isNearlyEmpty?: boolean;
  /** The values of all its links before they were resolved, one a line. */
  writtenLinks?: string;
  /** It has links that were not read. */
  isCutShort?: boolean;
  /** Why this is not all that the file shows. */
  unread?: UnreadReason;
  /** For a PDF or office file: what it turned out to be, and what it says of itself. */
  mimeType?: string;
  properties?: DocumentProperties;
  /** In Markdown: the lines of links that only GitHub could answer for. */
  uncheckedLines?: number[];
  /** What it loads comes through a proxy on https, as on GitHub. */
  loadsByProxy?: boolean;
  /** The sitemaps that a sitemap index names. Absent unless the file is a sitemap of some kind. */
  sitemaps?: string[];
}

/** Where a file came from, and what its reply's headers say of it. */
export interface DocumentSource {
  url: string;
  charset: string | null;
  xhtml: boolean;
  /** The `Refresh` header. */
  refresh?: string;
  indexing?: Indexing;
}

/** Throws an `UnreadDocument` or a `CensusError` if the file is damaged. */
export type Reader = (body: Uint8Array, source: DocumentSource) => Document | Promise<Document>;
