import type { OtherPage, OtherSign } from '../../model/other-page.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { Visit } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { isDescriptive } from '../../url/name-words.ts';
import { isHomeUrl, nameOfPage } from '../../url/page-name.ts';
import { originOf } from '../../url/url-parts.ts';
import type { CrawlState } from '../crawl-state.ts';
import type { Frontier } from '../frontier.ts';
import { isCatchAll, keepsName, leadsAstray, probeBeside } from './addresses.ts';

// Another site's page is held against a name that can't exist, but only after a sign, and once for each folder
// (Bar-Yossef and others, "Sic transit gloria telae", 2004). Each hop of a redirect is judged by itself.

const PROBES_AN_ORIGIN = 10;

/** What a URL answered, as far as a comparison needs it. */
export interface Shown extends Pick<OtherPage, 'sign' | 'look'> {
  /** Where a redirect or an instant refresh leads, with its fragment. */
  target?: string;
}

interface Probe {
  folder: string;
  url: string;
  shown?: Shown;
}

/** What other sites have shown of their missing pages. */
export class OtherSites {
  /** For the URLs that send the visitor on under another name, or have a sign. */
  shown = new Map<number, Shown>();
  /** 1 for a URL whose page `isOrdinary`. */
  ordinary = new Column(Uint8Array);
  /** By the look of an unrelated page: the name under which it showed, or `null` once there was another. */
  names = new Map<number, string | null>();
  /** By origin. */
  probes = new Map<string, Probe[]>();
}

function shownIn({ redirectsTo, redirectFragment, otherPage: { sign, look, refresh } = {} }: Visit): Shown {
  const [url, fragment] = [redirectsTo ?? refresh?.url, redirectFragment ?? refresh?.fragment];
  return { sign, look, target: url && fragment ? `${url}#${fragment}` : url };
}

export const saysGone = (sign?: OtherSign): boolean => sign === 'parked' || sign === 'vacant' || sign === 'missing';

/** A home page is where it should be, whatever other paths do, unless it says that the site is gone. */
export function hasSign({ urls, controlled }: CrawlState, number: number): boolean {
  const { shown, ordinary, names } = controlled.otherSites;
  const { sign, look = 0, target } = shown.get(number) ?? {};
  const end = urls.end(number);
  if (end === NO_URL || !shown.has(number)) return false;
  const [url, endSign] = [urls.url(number), shown.get(end)?.sign];
  if (isHomeUrl(url)) return saysGone(endSign) && sign !== 'missing';
  if (saysGone(endSign) || endSign === 'front') return true;
  if (target === undefined) return sign === 'unrelated' && (isDescriptive(url) || names.get(look) === null);
  if (ordinary.get(end) === 1 && leadsAstray(url, target)) return true;
  const isForGood = [301, 308].includes(urls.status.get(number));
  return [target, urls.url(end)].some((place) => place !== url && isCatchAll(url, place, isForGood));
}

function probeAfterSign(frontier: Frontier, number: number): void {
  const { state } = frontier;
  if (state.stop !== null || !hasSign(state, number)) return;
  const probe = probeBeside(state.urls.url(number));
  const { probes } = state.controlled.otherSites;
  const asked = probes.get(originOf(probe.url)) ?? [];
  const isDue = asked.length < PROBES_AN_ORIGIN && !asked.some(({ folder }) => folder === probe.folder);
  if (isDue && frontier.ask(probe.url, 'made-up')) probes.set(originOf(probe.url), [...asked, probe]);
}

/** A home page is left out, since a site of one page shows it under any name. */
function noteName({ names }: OtherSites, url: string, { sign, look }: Shown): void {
  if (sign !== 'unrelated' || look === undefined || isHomeUrl(url)) return;
  const name = nameOfPage(url);
  names.set(look, names.has(look) && names.get(look) !== name ? null : name);
}

/** Takes the answer of another site's URL. Its probe goes out with the target of its redirect. */
export function hearOtherSite(frontier: Frontier, number: number, visit: Visit): void {
  const { urls, controlled } = frontier.state;
  controlled.anchors.hear(urls, number, visit);
  const shown = shownIn(visit);
  noteName(controlled.otherSites, visit.url, shown);
  if (visit.otherPage?.isOrdinary) controlled.otherSites.ordinary.set(number, 1);
  const isTelling = shown.target === undefined ? shown.sign !== undefined : !keepsName(visit.url, shown.target);
  if (isTelling) controlled.otherSites.shown.set(number, shown);
  else controlled.otherSites.shown.delete(number);
  probeAfterSign(frontier, number);
}

/** Some signs show only at the end of a redirect, or with a second URL. */
export function probeLateSigns(frontier: Frontier): void {
  for (const number of frontier.state.controlled.otherSites.shown.keys()) probeAfterSign(frontier, number);
}

/** Says whether it was the answer to one of these probes. */
export function hearProbe({ probes }: OtherSites, visit: Visit): boolean {
  const probe = probes.get(originOf(visit.url))?.find(({ url }) => url === visit.url);
  if (probe) probe.shown = shownIn(visit);
  return probe !== undefined;
}

/** What a made-up name showed in a URL's folder or, if its host was spared that question, in the others. */
export function controlsOf({ probes }: OtherSites, url: string): Shown[] {
  const asked = probes.get(originOf(url)) ?? [];
  const { folder } = probeBeside(url);
  const own = asked.find((probe) => probe.folder === folder);
  return (own ? [own] : asked.length < PROBES_AN_ORIGIN ? [] : asked).map(({ shown }) => shown ?? {});
}
