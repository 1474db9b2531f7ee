/** RFC 9110, 4.1, asks every server to take this many. */
export const LONGEST_URL = 8000;

/** One place on a page, style sheet or sitemap that names a URL. */
export interface Link {
  /** Absolute, without fragment, user name or password. For a malformed link: as written, less any password. */
  url: string;
  /** As the URL parser serialises it, without `#`. Empty if there is none. */
  fragment: string;
  /** From 1. In a PDF, the page. */
  line: number;
  /** On one line, at most 200 characters. */
  text: string;
  malformed: boolean;
  /** The URL was written with a user name or password. */
  hadLogin: boolean;
  /** In a sitemap: its `lastmod`, as written. */
  date?: string;
  /** A browser loads it with the file. Any other is followed by a visitor, or by a program. */
  isLoaded?: true;
  /** It is `nofollow`, asks for confirmation or is a button, so a logged-in crawl skips it. */
  nofollow?: true;
  /** It is another name for the file that holds it, such as a page's short link. */
  isAlias?: true;
  /** The page marks it as leading to no page, as a wiki does with a red link. */
  isMarkedMissing?: true;
  /** It stands in an `article`, after a heading that links to this URL. */
  quotedFrom?: string;
  /** A fragment that may name a route, once it is taken out of `fragment`. */
  route?: string;
}
