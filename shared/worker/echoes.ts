import { unescape as percentDecode } from 'node:querystring';
import { crc32 } from 'node:zlib';
import { isAcceptHeader } from '../settings/settings.ts';
import { type SecretParam, withSecrets } from '../url/secret-params.ts';

/** Unlike a secret parameter's placeholder, this one may stand for a one-time token. */
export const ECHO_PLACEHOLDER = /__redacted_\w{1,7}__/;
/** No escaping changes these characters. */
const PIECE = /[\w-]{8,}/g;
const RANDOM = /^(?=.*\d)(?=.*[a-z])|.{20}/i;
const SECRET_NAME = /auth|token|secret|key|sess|sid$/i;

/**
 * The parts of headers and cookies that a site may repeat in its links. A placeholder follows from the name alone, so
 * each worker can put the value back, and a URL keeps its name from run to run.
 */
export function echoesOf(headers: Record<string, string>, setCookies: string[], startUrls: string[]): SecretParam[] {
  const cookies = [...setCookies.map((cookie) => cookie.split(';', 1)[0] ?? ''), ...(headers.cookie?.split(';') ?? [])];
  const named = [
    ...Object.entries(headers).filter(([name]) => name !== 'cookie' && name !== 'user-agent' && !isAcceptHeader(name)),
    ...cookies.map((pair) => [`cookie ${pair.split('=', 1)[0]?.trim()}`, pair.slice(pair.indexOf('=') + 1)]),
  ];
  return named.flatMap(([name = '', whole = '']) =>
    (percentDecode(whole).match(PIECE) ?? [])
      .map((value, index) => {
        return { origin: '', name, value, placeholder: `__redacted_${crc32(`${name} ${index}`).toString(36)}__` };
      })
      .filter(({ value }) => RANDOM.test(value) || SECRET_NAME.test(name))
      .filter(({ value }) => !startUrls.some((url) => url.includes(value))),
  );
}

/** One of the site's URLs with the values back in it, as far as these headers have them. */
export function withEchoes(url: URL, headers: Record<string, string>): URL {
  return ECHO_PLACEHOLDER.test(url.href) ? new URL(withSecrets(url.href, echoesOf(headers, [], []))) : url;
}
