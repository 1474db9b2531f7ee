import { unescape as percentDecode } from 'node:querystring';
import { Redactor, type Secret } from './redactor.ts';
import { originOf, queryOf } from './url-parts.ts';

/** That of a secret parameter. */
export const PLACEHOLDER = /__redacted\d+(-\w+)?__/;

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
  if (value.includes('__redacted') || CURSOR_NAME.test(words)) return false;
  return SECRET_NAME.test(words) || (words === 'key' && RANDOM_KEY.test(value));
}

/** Placeholders are numbered in order, so a URL keeps its name in reports when its secret is renewed. */
export function findSecretParams(startUrls: string[]): Secret[] {
  const params: Secret[] = [];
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

export const redactor = (params: Secret[]): Redactor['hideUrl'] => new Redactor({ params }).hideUrl;
