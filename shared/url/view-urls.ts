import { isLogInUrl } from './log-in-url.ts';
import { originOf, pathOf, queryOf } from './url-parts.ts';
import { addressOf, fileKindOf } from './url-shapes.ts';

const ORDER =
  /^(?:sort(?:[-_]?(?:by|order|dir|key|field))?=|order(?:[-_]?by|ing)?=\D*$|dir(?:ection)?=(?:asc|desc)$|replytocom=)/i;
/** The columns of Apache's and nginx's directory listings. */
const LISTING_ORDER = /^(?:C=[NMSD]|O=[AD])$/;
const ACTION =
  /^(?:action|act|a|do|cmd|op|mode|view)=(?:history|revisions?|diff|compare|blame|annotate|edit|backlinks?|reply|quote|login|recent(?:changes)?)$/i;
/** Of those, what also names a club's past, a tab, or a shop's comparison or offer. */
const ALSO_CONTENT = /^(?:mode|view)=|=(?:compare|quote|recent)$/i;
const REVISION = /^(?:oldid|rev|revision|diff)=./i;
const TOOL_IN_PATH = /\/_?(?:history|revisions|diff|blame|edit)\/?$/;

/** What a URL is named like. Only its page can tell whether it is so. */
export interface ViewName {
  /** `order`: a page with its parts in another order. `tool`: its past, or a form. `path`: a tool that no query names. */
  type: 'order' | 'tool' | 'path';
  /** Real sections have this name too, as they do `/history`. */
  isAmbiguous: boolean;
  /** The URL without what names the view. */
  subject: string;
  /** What it has in common with the same view of other pages. */
  shape: string;
}

/** The top folder above a page. A wiki in one says nothing of the pages in another. */
const sectionOf = (url: string): string => /^\w+:\/\/[^/]+(?:\/[^/?]+(?=\/[^?]))?/.exec(url)?.[0] ?? '';

/** `null` for most URLs. */
export function viewNameOf(url: string): ViewName | null {
  const query = queryOf(url);
  if (query === '') {
    const tool = TOOL_IN_PATH.exec(url);
    if (!tool) return null;
    const subject = url.slice(0, tool.index);
    return { type: 'path', isAmbiguous: true, subject, shape: sectionOf(subject) + tool[0] };
  }
  const pairs = query.slice(1).split(/[&;]/);
  const isTool = (pair: string): boolean => ACTION.test(pair) || REVISION.test(pair);
  const isOrder = (pair: string): boolean => ORDER.test(pair) || LISTING_ORDER.test(pair);
  const type = pairs.some(isTool) || isLogInUrl(url) ? 'tool' : pairs.some(isOrder) ? 'order' : null;
  if (type === null || fileKindOf(originOf(url) + pathOf(url))) return null;
  const rest = pairs.filter((pair) => !isTool(pair) && !isOrder(pair));
  const names = pairs.map((pair) => (ACTION.test(pair) ? pair : pair.split('=', 1)[0])).sort();
  const subject = addressOf(url) + (rest.length > 0 ? `?${rest.join('&')}` : '');
  const tools = pairs.filter(isTool);
  const isAmbiguous = tools.length > 0 && tools.every((pair) => ALSO_CONTENT.test(pair));
  return { type, isAmbiguous, subject, shape: `${sectionOf(subject)}?${names}` };
}
