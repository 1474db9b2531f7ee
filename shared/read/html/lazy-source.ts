import { kindByName } from '../../model/kind.ts';
import { isTemplate } from '../../url/template.ts';
import { srcsetUrls } from './srcset.ts';

/** A selector, JSON, markup, a list for several screens, an image in Base64, or an order to Holder.js to draw one. */
const NOT_URL = /^[#[]|^[^?]*[<>"|]|<[%?]|\[\[|^(?:\/9j\/|iVBOR|R0lGOD|UklGR|PHN2Zy)|(?:^|\/)holder\.js\//;
/** A bare word or number is a flag or an id. */
const PATH_OR_QUERY = /[/\\?]|\.(?:php|aspx?|jsp|cgi)$/i;

function looksLikeUrl(value: string): boolean {
  const [name = ''] = value.split('#', 1);
  return !NOT_URL.test(value) && (PATH_OR_QUERY.test(name) || (name.includes('.') && kindByName(name) !== null));
}

/** The URLs in a `data-src` or `data-srcset`. Only a script gives these a meaning, so they may hold anything. */
export function lazyUrls(value: string, isSet: boolean): string[] {
  if (isTemplate(value) || /^\s*\[/.test(value)) return [];
  return (isSet ? srcsetUrls(value) : [value.trim()]).filter(looksLikeUrl);
}
