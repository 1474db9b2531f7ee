import { unescape as percentDecode } from 'node:querystring';
import type { Document } from '../../model/document.ts';
import type { OtherPage } from '../../model/other-page.ts';
import { hash32 } from '../../tables/fingerprint-set.ts';
import { isHelpUrl, isLogInUrl } from '../../url/log-in-url.ts';
import { mentionsPath } from '../../url/name-words.ts';
import { isHomeUrl } from '../../url/page-name.ts';
import { hostOf, pathOf, queryOf } from '../../url/url-parts.ts';
import { TOKEN } from '../page-signs.ts';
import { withoutOwnUrl } from '../text-hashes.ts';

// What can be told of another site's page without knowing its language. Gates and apps also show one page for all
// paths, with the real page behind it, so only a page that is neither gives a sign.

/** An app serves one page for all its routes, and scripts choose what shows. */
export const APP_MARKUP = /\bid=["']?_*(app|root|next|nuxt|gatsby)["'\s>]|<app-root|\b(ng-app|data-sveltekit)/;
export const HIDDEN_VIEWS = /\s(v|ng|x)-(if|show|cloak)\b/;
/** A place that scripts may fill. */
const EMPTY_PLACE =
  /<(div|section|canvas)\b[^<>]{0,200}\b(id|data-[\w-]{1,40})=[^<>]{0,200}>\s*<\/\1>|<([a-z]+-[\w-]+)\b[^<>]{0,200}>\s*<\/\3>/i;
const POSTED_FORM = /<form\b[^<>]{0,500}\smethod=["']?post/i;
const END_OF_CONTENT = /<\/(main|body|html)>/i;

/** How many of its site's pages it links to. A parked page or a gate has only its terms, searches and a way in. */
export function ownPagesIn(url: string, { links }: Document): number {
  const isOwnPage = (target: string): boolean =>
    hostOf(target) === hostOf(url) && !(target === url || isHomeUrl(target) || isHelpUrl(target) || queryOf(target));
  return new Set(links.flatMap((link) => (!link.isLoaded && isOwnPage(link.url) ? link.url : []))).size;
}

/** All of it, if it has no `main`. */
function mainOf(markup: string): string {
  const [start, end] = [markup.indexOf('<main'), markup.lastIndexOf('</main>')];
  return start < 0 || end < start ? markup : markup.slice(start, end);
}

/** Whether what it shows may come later: from a frame that is told the path, or from scripts. */
function mayBeFilled(url: string, { links, hasScripts, fullness }: Document, markup: string): boolean {
  const path = pathOf(url);
  if (path !== '/' && links.some((link) => link.isLoaded && percentDecode(link.url).includes(percentDecode(path))))
    return true;
  if (!hasScripts) return false;
  const hasWords = fullness === 'short' || fullness === 'full';
  const isApp = APP_MARKUP.test(markup) || HIDDEN_VIEWS.test(markup) || EMPTY_PLACE.test(mainOf(markup));
  return isApp || !hasWords || queryOf(url) !== '';
}

/** A gate has a form, a link to the log-in in its own text, or no menu. */
function mayBeGate(url: string, document: Document, markup: string): boolean {
  const { ownText = '', links } = document;
  const offersLogIn = links.some((link) => link.text !== '' && isLogInUrl(link.url) && ownText.includes(link.text));
  return offersLogIn || POSTED_FORM.test(mainOf(markup)) || ownPagesIn(url, document) < 2;
}

/** Pages are alike only if all is: two galleries differ in nothing but their pictures. */
function wholeLookOf(url: string, { title = '', text = '', links }: Document): number {
  const targets = links.flatMap((link) => (link.url === url ? [] : percentDecode(link.url)));
  const whole = withoutOwnUrl(url, [title, text, ...targets].join(' '));
  return hash32(whole.replace(TOKEN, '').replace(/\s+/g, ' '));
}

/** `said` is the start of the page's own text, less its links. */
export function wordlessSigns(url: string, document: Document, said: string, markup: string): OtherPage {
  const isSeen = said !== '' && END_OF_CONTENT.test(markup);
  if (!isSeen || mayBeFilled(url, document, markup) || mayBeGate(url, document, markup)) return {};
  const { title = '', anchors = [] } = document;
  const isRelated = mentionsPath(withoutOwnUrl(url, [title, said, ...anchors].join(' ')), url);
  return isRelated ? { isOrdinary: true } : { isOrdinary: true, sign: 'unrelated', look: wholeLookOf(url, document) };
}
