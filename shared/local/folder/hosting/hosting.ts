/** Where a rule is written. The file is as reached from the working directory. */
export interface Place {
  file: string;
  line: number;
}

/** A rule of Netlify's, in the words of a line of `_redirects`. */
export interface WrittenRule extends Place {
  words: string[];
}

/** One of Vercel's rules, as its build makes them. */
export interface Route extends Place {
  /** A regular expression for the path. */
  pattern: string;
  /** With `$1` for the pattern's first group. */
  to: string;
  status: number;
  /** It holds also where a file exists. */
  isForced: boolean;
  /** The parameters that a request must have, or must not, each with a regular expression for its value. */
  query?: { key: string; value: string; isWanted: boolean }[];
}

/** What a host's settings say of a built folder. It is plain data, since it is fixed with the crawl's spec. */
export interface Hosting {
  netlify?: WrittenRule[];
  vercel?: {
    routes: Route[];
    /** `/a/` may be `a.html`. */
    hasCleanUrls: boolean;
    /** `/a` may be `a/index.html`, without a redirect. */
    dropsSlash: boolean;
    /** Programs answer under `/api/`. */
    hasFunctions: boolean;
  };
}

/** A host's settings file, parsed. */
export interface SettingsFile {
  file: string;
  text: string;
  data: unknown;
  /** The real path of its folder. */
  folder: string;
}

export const lineAt = (text: string, offset: number): number => text.slice(0, Math.max(0, offset)).split('\n').length;
