import { PLACEHOLDERS } from './redactor.ts';
import { hostOf, targetOf, withoutWww } from './url-parts.ts';

/** Escapes of these mean something else than the characters do (RFC 3986, 2.2). */
const DELIMITERS = '/?#&=+;%';

/** One spelling for the ways to escape a URL. An empty query is none. */
function normalised(url: string): string {
  return url
    .replace(PLACEHOLDERS, '$1__')
    .replace(/\?$/, '')
    .replace(/%([\da-f]{2})/gi, (written, hex) => {
      const character = String.fromCharCode(Number.parseInt(hex, 16));
      return DELIMITERS.includes(character) ? written.toUpperCase() : character;
    });
}

/**
 * Whether `url` is the target that a list names for the row `from`. A path means that path on the row's host or its
 * `www.` twin, over http or https. A fragment counts only if the target has one.
 */
export function isTarget(url: string, target: string, from: string): boolean {
  const [[page = '', fragment = ''], [wanted = '', wantedFragment]] = [url.split(/#(.*)/), target.split(/#(.*)/)];
  if (wantedFragment && normalised(fragment) !== normalised(wantedFragment)) return false;
  if (!wanted.startsWith('/')) return normalised(page) === normalised(wanted);
  return withoutWww(hostOf(page)) === withoutWww(hostOf(from)) && normalised(targetOf(page)) === normalised(wanted);
}
