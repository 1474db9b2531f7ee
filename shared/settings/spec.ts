import type { UrlList } from '../model/url-list.ts';
import type { Mount } from '../url/mount.ts';
import type { Settings } from './settings.ts';

/** Absolute paths, by which a source file can be named from its repository's top. */
export interface Checkout {
  top: string;
  workingDirectory: string;
}

/** The part of a site that a run looks at again. Beyond its start URLs it requests only these URLs, and the links of `pages`. */
export interface Selection {
  pages: string[];
  /** Those of them that no link leads to. */
  unlinked: string[];
  /** These are requested, and their links are not. */
  urls: string[];
  /** Of a sitemap's URLs, only these count. */
  inSitemaps: string[];
  /** Links that an earlier run found unsafe to follow, perhaps by what another page said. */
  unsafe: string[];
}

/** Everything that is fixed when a crawl starts. It holds no secret. */
export interface CrawlSpec {
  id: string;
  /** ISO 8601. */
  startedAt: string;
  /** The time limit counts anew from here. */
  resumedAt?: string;
  settings: Settings;
  /** Requests carry a password, a secret parameter, or a header other than an `Accept` one. */
  loggedIn: boolean;
  /** On a stack: headers or other secrets are stored beside the spec. */
  hasSealedSecrets?: boolean;
  /** The report whose stored pages are asked for conditionally: its path or, on a stack, its crawl's id. */
  pagesFrom?: string;
  /** The same report, also if none of its pages is reused. It tells what a dead URL held. */
  earlierPages?: string;
  /** What the report is to say of how the run began, such as that a damaged baseline was passed over. */
  notes?: string[];
  /** On this machine: a digest of where its folders, or its list, really lie. */
  place?: string;
  /** The private ranges, in CIDR notation, that may be requested. */
  allowedRanges: string[];
  /** On this machine: the folders that answer in place of the network. */
  mounts?: Mount[];
  /** On this machine, if the run is in a git repository. */
  checkout?: Checkout;
  /** For a check: the URLs to request. The one start URL then only names the site. */
  list?: UrlList;
  /** On this machine, for `recheck` and `compare`. */
  selection?: Selection;
  /** For a selection's URLs that need cookies: the pages by which an earlier run came to them. */
  cookieWays?: [url: string, pages: string[]][];
}
