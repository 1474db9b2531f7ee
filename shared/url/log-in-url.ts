import { isArticlePath } from './unsafe-action.ts';
import { hostOf, pathOf, targetOf } from './url-parts.ts';

const LOG_IN_HOST = /^(login|signin|sso|auth|idp|accounts?|adfs|cas)\.|\.(okta|auth0|onelogin|cloudflareaccess)\.com$/;
const LOG_IN_TARGET = /\b(log[-_]?[io]n|sign[-_]?in|sso|oauth2?|authorize|saml2?)\b|[?&](SAMLRequest|redirect_uri)=/i;
const LOG_IN = '(wp-|(special(:|%3A))?user[-_]?)?(log[-_]?[io]n|sign[-_]?in)';
const LOG_IN_PAGE = new RegExp(`/(${LOG_IN}|sso|authorize|sessions?/new)(/index)?(\\.\\w+|/)?(;.*)?$`, 'i');
const LOG_IN_QUERY = new RegExp(
  `[?&]((do|action|mode|page|view|title)=${LOG_IN}(&|$)|SAMLRequest=|redirect_uri=)`,
  'i',
);
const PASSWORD_PAGE = /passw|pwd|regist|sign[-_]?up|account|profile|settings|preferences|security/i;
const TERMS = /priva|terms|\btos\b|legal|polic|cookie|impr[ie]|datenschutz|\bagb\b|accessib/i;
const HELP =
  /forg[eo]t|reset|recover|confirm|unlock|help|hilfe|\baide\b|ayuda|support|faq|contact|kontakt|about|status|lang|locale/i;

/** For a URL on another host than the site's. */
export function isSignOnUrl(url: string): boolean {
  return LOG_IN_HOST.test(hostOf(url)) || LOG_IN_TARGET.test(targetOf(url));
}

/** For one of the site's URLs, where an article may be named after log-ins too. */
export function isLogInUrl(url: string): boolean {
  const path = pathOf(url);
  if (LOG_IN_QUERY.test(url)) return true;
  return LOG_IN_PAGE.test(path) && (url.includes('?') || !isArticlePath(path.replace(/\.\w+$/, '')));
}

/** Such a page asks for a password even while one is logged in. */
export function isPasswordPageUrl(url: string): boolean {
  return PASSWORD_PAGE.test(targetOf(url));
}

/** Such a page belongs to every site, also to one that is closed. */
export function isFormalUrl(url: string): boolean {
  return isLogInUrl(url) || isPasswordPageUrl(url) || TERMS.test(targetOf(url));
}

/** A log-in form or a notice often links to such a page. */
export function isHelpUrl(url: string): boolean {
  return isFormalUrl(url) || HELP.test(targetOf(url));
}
