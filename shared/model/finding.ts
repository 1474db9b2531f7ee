/** Where a link stands. */
export interface Place {
  page: string;
  /** For a page of a folder: its source file, as reached from the working directory, with `/` between names. */
  file?: string;
  /** From 1. */
  line: number;
  /** In a PDF: the page, from 1. */
  documentPage?: number;
  text: string;
}

/** What is wrong with a URL. */
export interface Fault {
  url: string;
  status: number | null;
  reason: string | null;
  /** The URL that was probably meant. */
  fix: string | null;
  /** With a baseline: the start of the first run that found it dead. */
  deadSince?: string;
  /** For a dead or suspected link to another site: its address in the Wayback Machine. */
  archived?: string;
  /** For advice: what was found, in a sentence. */
  detail?: string;
}

/** A fault at one place. `type` is the id of the rule that found it. */
export interface Finding extends Fault, Place {
  type: string;
  /** It stands alike on most pages, so it is one thing to fix, in the site's template. */
  template?: true;
  /** With a baseline: it doesn't have this. */
  new?: true;
  /** An entry of `accept` matches it, so it fails nothing. */
  accepted?: true;
  /** That entry's `reason`. */
  acceptedBecause?: string;
  /** Who is to fix it, by the setting `owners`. */
  owner?: string;
}
