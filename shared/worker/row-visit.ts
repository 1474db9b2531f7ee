import { keptUrl } from '../model/link-list.ts';
import { verdictOf } from '../model/verdict.ts';
import type { Visited } from './url-visitor.ts';

/** A visit as a check needs it: without links, and with an instant refresh as the redirect that static hosts make of it. */
export function asRowVisit(visited: Visited): Visited {
  const { links, findings, isCutShort, ...visit } = visited.visit;
  const refresh = visit.page?.refresh;
  if (!refresh || refresh.isInNoscript || refresh.url === visit.url) return { ...visited, visit };
  const redirect = { redirectsTo: keptUrl(refresh.url), redirectFragment: refresh.fragment };
  return {
    setCookies: visited.setCookies,
    visit: { ...visit, ...redirect, ...verdictOf({ isRedirect: true }), kind: null, bytes: null, page: undefined },
  };
}
