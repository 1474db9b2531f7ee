import { unescape as percentDecode } from 'node:querystring';
import { originOf, queryOf, targetOf } from './url-parts.ts';

/** A start URL's parameter that is named like a secret. Everything but the request itself has the placeholder. */
export interface SecretParam {
  origin: string;
  name: string;
  /** As in the URL, with its escapes. */
  value: string;
  placeholder: string;
}

export const PLACEHOLDER = /__redacted\d+__/;
/** A shorter value occurs by chance, so it is a secret only right after its name. */
export const SHORTEST_SECRET = 6;

const SECRET_NAME = new RegExp(
  '(token|secret|passw(or)?d|passphrase|passcode|signature|credentials?|authorization|jwt|bearer|bypass|vercel-share)$' +
    '|(^|-)(pass|pwd?|sig|auth|hmac|otp|(php|j)?sess(ion)?-?(id)?)$' +
    '|(api|access|secret|auth|private|licen[cs]e|subscription|app|client|user|preview|share|session)-?(key|code)$',
);
/** These tokens say where a list goes on. */
export const CURSOR_NAME = /(page|paging|pagination|next|prev|continuation|cursor|skip|sync)[-_]?token$/i;
/** A bare `key` as often names a page as it opens one. */
const RANDOM_KEY = /^(?=.*\d)(?=.*[a-z]).{6}|^.{16}/i;

function isSecret(name: string, value: string): boolean {
  const words = (percentDecode(name).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).join('-').toLowerCase();
  if (PLACEHOLDER.test(value) || CURSOR_NAME.test(words)) return false;
  return SECRET_NAME.test(words) || (words === 'key' && RANDOM_KEY.test(value));
}

/** Placeholders are numbered in order, so a URL keeps its name in reports when its secret is renewed. */
export function findSecretParams(startUrls: string[]): SecretParam[] {
  const params: SecretParam[] = [];
  const placeholders = new Map<string, string>();
  for (const url of startUrls) {
    for (const [, name = '', value = ''] of queryOf(url).matchAll(/[?&;]([^&;=?]+)=(?=([^&]+))/g)) {
      if (!isSecret(name, value)) continue;
      const placeholder = placeholders.get(value) ?? `__redacted${placeholders.size + 1}__`;
      placeholders.set(value, placeholder);
      params.push({ origin: originOf(url), name, value, placeholder });
    }
  }
  return params;
}

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A pattern for the ways in which a site may write part of a query: plain, or escaped for a URL, HTML or JSON. */
function spellings(typed: string): string {
  const bytes = typed.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const escaped = bytes.replace(/[^a-z\d]/gi, (byte) => {
    const hex = byte.charCodeAt(0).toString(16).padStart(2, '0');
    const code = '+ '.includes(byte) ? '2[0bB]' : hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
    return `(?:&#?\\w{2,8};|%(?:25)*${code}|\\\\u00${code}|${'+ '.includes(byte) ? '[+ ]' : `\\\\?\\x${hex}`})`;
  });
  return `(?:${escaped}|${literally(typed)}|${literally(percentDecode(typed))})`;
}

/** Gives a function that puts the placeholders in the place of the secrets, in any text. */
export function redactor(params: SecretParam[]): (text: string) => string {
  if (params.length === 0) return (text) => text;
  const distinct = new Map(params.map((param) => [`${param.name}=${param.value}`, param]));
  const longestFirst = [...distinct.values()].sort((a, b) => b.value.length - a.value.length);
  // Each has one group, for what stays in front of the placeholder.
  const patterns = longestFirst.map(({ name, value }) =>
    value.length >= SHORTEST_SECRET
      ? `()${spellings(value)}`
      : `(${spellings(`${name}=`)})${spellings(value)}(?![\\w-])`,
  );
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) =>
    text.replace(pattern, (_, ...groups) => {
      const index = groups.findIndex((group) => group !== undefined);
      return `${groups[index]}${longestFirst[index]?.placeholder}`;
    });
}

/** The start URLs as they may be written down. */
export function redactStartUrls(startUrls: string[]): string[] {
  const redact = redactor(findSecretParams(startUrls));
  return startUrls.map((url) => originOf(url) + redact(targetOf(url)));
}

export function withSecrets(url: string, params: SecretParam[]): string {
  const target = params.reduce((text, { placeholder, value }) => text.split(placeholder).join(value), targetOf(url));
  return originOf(url) + target;
}
