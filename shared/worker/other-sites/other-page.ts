import { unescape as percentDecode } from 'node:querystring';
import { unpack, unpackStart } from '../../fetch/unpack.ts';
import type { Head } from '../../model/answer.ts';
import type { Document } from '../../model/document.ts';
import type { OtherPage, OtherSign } from '../../model/other-page.ts';
import { detach } from '../../read/excerpt.ts';
import { readDocument } from '../../read/readers.ts';
import { hash32 } from '../../tables/fingerprint-set.ts';
import { isErrorPageUrl, isHomeUrl, nameOfPage } from '../../url/page-name.ts';
import * as phrases from '../page-phrases.ts';
import { TOKEN } from '../page-signs.ts';
import { withoutOwnUrl } from '../text-hashes.ts';
import { APP_MARKUP, HIDDEN_VIEWS, ownPagesIn, wordlessSigns } from './ordinary-page.ts';

/** In characters of a page's own text. */
const LENGTH = { read: 6000, short: 1500, opening: 250, sentence: 60 };
const MOST_LINKS = 300;
const MOST_OF_START = 200_000;
const PARKING_MARKUP =
  /data-adblockkey=|window\.park ?= ?"ey|location\.href ?= ?["']\/lander\b|adsense\/domains\/caf\.js|src=["'][^"'<>]{0,40}(sedoparking\.com|parkingcrew\.net|parklogic\.com)/;
/** WordPress's class, and the tag by which an app tells a prerenderer. */
const MISSING_MARKUP = /<body\b[^<>]{0,500}\berror404\b|prerender-status-code["'] content=["']4(04|10)/;
const REFRESH_HOME = /<meta[^<>]{0,40}refresh[^<>]{0,40}url=(https?:\/\/[^/"'<>]+)?\/?(index\.\w+)?["']/i;
const ANCHORED_HEADING =
  /<(h[2-6]|section)\b[^<>]{0,500}\sid=|<h[2-6]\b[^<>]{0,500}>\s*<(a|span)\b[^<>]{0,500}\s(id|name)=|<a name=/i;

/** The start of its own text, less its links, among which an error page's suggestions change. */
function saidIn({ text = '', ownText = text, links }: Document): string {
  const said = ownText.replace(/\s+/g, ' ').slice(0, LENGTH.read);
  const linkTexts = links.filter(({ isLoaded }) => !isLoaded).slice(0, MOST_LINKS);
  return linkTexts.reduce((rest, link) => rest.replace(` ${link.text} `, ' '), ` ${said} `).trim();
}

/** An error page may repeat the name that was asked for. A plain word can't be told from the page's own. */
function withoutName(url: string, text: string): string {
  const name = percentDecode(nameOfPage(url));
  const rest = withoutOwnUrl(url, text);
  return /[-_:\d]/.test(name) ? rest.replaceAll(name, '').replaceAll(name.replace(/[-_]/g, ' '), '') : rest;
}

function signOf(url: string, document: Document, said: string, markup: string): OtherSign | undefined {
  const { title = '', text = '', canonical } = document;
  const isShort = said.length < LENGTH.short;
  const opening = `${title}\n${HIDDEN_VIEWS.test(markup) ? '' : said.slice(0, LENGTH.opening)}\n`;
  const hasParkingScript = isShort && PARKING_MARKUP.test(markup) && !PARKING_MARKUP.test(text);
  if (hasParkingScript || phrases.DEFAULT_TITLE.test(title)) return 'parked';
  if (phrases.PARKED.test(opening)) return isShort && ownPagesIn(url, document) === 0 ? 'parked' : 'vacant';
  if (phrases.ON_SALE.test(opening)) return 'vacant';
  const isGate = [phrases.NOTICE, phrases.LOCKED, phrases.QUESTION].some((phrase) => phrase.test(opening));
  if (isShort && isGate) return 'gate';
  const saysMissing = phrases.MISSING.test(opening) || phrases.MISSING_CODE.test(opening);
  if (saysMissing || MISSING_MARKUP.test(markup) || (canonical && isErrorPageUrl(canonical))) return 'missing';
  if (isShort && document.hasPasswordField) return 'gate';
  const namesHome = canonical && isHomeUrl(canonical) && !isHomeUrl(url) && !document.isNearlyEmpty;
  return (isShort && (phrases.TEASER.test(opening) || REFRESH_HOME.test(markup))) ||
    (namesHome && !APP_MARKUP.test(markup))
    ? 'front'
    : undefined;
}

/** A page that is headed by its fault is known by its first sentence, since what follows may change. */
function lookOf(url: string, title: string, said: string): number {
  const isHeaded =
    /^404\b/.test(said) ||
    [phrases.MISSING, phrases.MISSING_CODE, phrases.PARKED, phrases.ON_SALE].some((phrase) => phrase.test(title));
  const own = withoutName(url, said).replace(TOKEN, '').replace(/\s+/g, ' ');
  // A shop's listings differ in nothing but the name that they offer.
  const named = phrases.ON_SALE.test(title) ? title : withoutName(url, title);
  return hash32(
    `${named}\n${isHeaded ? own.slice(0, LENGTH.sentence).split(/[.!。] /, 1) : own.slice(0, LENGTH.short)}`,
  );
}

/** Scripts may add anchors, unless the server is seen to write them. */
function anchorsOf(url: string, document: Document, markup: string): string | undefined {
  const { anchors = [], links, text = '', hasScripts, isNearlyEmpty, isCutShort, refresh } = document;
  if (isCutShort || refresh || text.trim() === '') return undefined;
  if (hasScripts && (isNearlyEmpty || !ANCHORED_HEADING.test(markup))) return undefined;
  // A script may answer the page's links to itself, as for tabs. GitHub's takes a prefix off.
  const handled = hasScripts ? links.filter((link) => link.url === url).map(({ fragment }) => fragment) : [];
  const unprefixed = anchors.flatMap((anchor) => /^user-content-(.+)/.exec(anchor)?.[1] ?? []);
  return detach([...anchors, ...handled, ...unprefixed].join('\n'));
}

/** What Plan needs to know of another site's page. Its anchors take all of it, and the rest only its start. */
export async function readOtherPage(url: string, head: Head, received: Buffer, isWhole: boolean): Promise<OtherPage> {
  const whole = isWhole ? unpack(head, received) : null;
  const body = Buffer.isBuffer(whole) ? whole : unpackStart(head, received).subarray(0, MOST_OF_START);
  const document = await readDocument('html', url, head, body);
  const [markup, said] = [body.toString('latin1'), saidIn(document)];
  const sign = signOf(url, document, said, markup);
  return {
    ...(sign ? { sign, look: lookOf(url, document.title ?? '', said) } : wordlessSigns(url, document, said, markup)),
    refresh: document.refresh?.isInNoscript ? undefined : document.refresh,
    anchors: body === whole && sign !== 'gate' ? anchorsOf(url, document, markup) : undefined,
  };
}
