import { basename } from 'node:path/posix';
import type { Document } from '../model/document.ts';
import type { Link } from '../model/link.ts';
import type { Reason } from '../model/reason.ts';
import type { Snapshot } from '../render/renderer.ts';
import { withoutHash } from '../url/route.ts';
import { originOf } from '../url/url-parts.ts';
import type { PageRequests } from './page-requests.ts';

/** What went wrong while a page was rendered. */
export interface Trouble {
  /** The time limit came first. */
  isUnsettled: boolean;
  /** A script threw, or some request or stream failed or was refused. It may only have been for analytics. */
  hadFailure: boolean;
  /** Something did not come that the page itself waited for, and no other site's script. */
  lostData: boolean;
  /** A visitor would probably have got something from the site that the page did not. */
  isIncomplete: boolean;
}

type RenderFault = Extract<Reason, 'still-empty' | 'render-failed' | 'partly-rendered'>;

const LONGEST_FRAME = 200;
const oneLine = (text = ''): string => text.replace(/\s+/g, ' ').trim();

export function troubleOf({ html, hadTrouble, triedStream, isUnsettled }: Snapshot, requests: PageRequests): Trouble {
  const { lostReads, hasForeignCode, missingCode } = requests;
  // Code that the document names is checked as a link. Nothing else would tell of a view that failed to load.
  const lacksCode = missingCode.some(({ pathname }) => !html.includes(basename(pathname)));
  const mayHaveLostData = lostReads.elsewhere || triedStream || isUnsettled;
  return {
    isUnsettled,
    hadFailure: hadTrouble || triedStream || requests.hadFailure,
    lostData: lacksCode || lostReads.onSite || (mayHaveLostData && !hasForeignCode),
    isIncomplete: lacksCode || requests.isIncomplete,
  };
}

/** Even if its scripts fail, a page has something for a visitor: a short text of its own, or a menu of the site. */
export function showsSomething(pageUrl: string, { fullness, links }: Document): boolean {
  const isInMenu = (link: Link): boolean =>
    !link.isLoaded && link.text !== '' && link.url !== withoutHash(pageUrl) && originOf(link.url) === originOf(pageUrl);
  return fullness !== 'placeholder' || links.some(isInMenu);
}

/** Whether a page that had trouble was seen. The less own content it shows, the less trouble it may have had. */
export function renderFault(
  url: string,
  served: Document,
  rendered: Document,
  trouble: Trouble,
): RenderFault | undefined {
  const { isUnsettled, hadFailure, lostData, isIncomplete } = trouble;
  const { fullness = 'full' } = rendered;
  if (oneLine(rendered.ownText) === oneLine(served.ownText)) {
    // A page may have all its text in its header.
    const isBlank = !showsSomething(url, rendered) && oneLine(rendered.text).length < LONGEST_FRAME;
    if (isBlank) return isUnsettled ? 'render-failed' : 'still-empty';
    // It was served whole.
    if (fullness === 'slight' || fullness === 'links') return lostData ? 'partly-rendered' : undefined;
  }
  const isInDoubt = fullness !== 'full' && (fullness === 'short' ? lostData : hadFailure);
  return isInDoubt || isUnsettled || isIncomplete ? 'partly-rendered' : undefined;
}
