import type { Refresh } from './document.ts';

/**
 * What another site's page seems to be.
 * - `parked`: it is all that a domain without a site has to show
 * - `vacant`: it says that the site is gone, but leads to other pages, as a shop's offer of a domain does too
 * - `missing`: it says that the page is not there
 * - `front`: it calls itself the home page, leads there after a while, or is a teaser for the site
 * - `gate`: it asks for a log-in, consent or patience, and the page may lie behind it
 * - `unrelated`: it is an ordinary page, with no word of its URL's path. That alone is too little to ask about
 */
export type OtherSign = 'parked' | 'vacant' | 'missing' | 'front' | 'gate' | 'unrelated';

/** The little that is kept of another site's page. */
export interface OtherPage {
  sign?: OtherSign;
  /** With a sign: the same for this page under any URL. */
  look?: number;
  /** Nothing in its make-up suggests a gate or an app's shell. */
  isOrdinary?: true;
  refresh?: Refresh;
  /** All of it was asked for, since links name its anchors. */
  isReadForAnchors?: boolean;
  /** One a line. Absent if they can't be known. */
  anchors?: string;
}
