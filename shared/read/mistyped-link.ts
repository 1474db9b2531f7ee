import { unescape as percentDecode } from 'node:querystring';
import leven from 'leven';

/** `file:`, a drive letter, or a UNC path. */
const LOCAL_PATH = /^(?:file:|[a-z]:(?:[/\\]|%5c)|\\\\)/i;
/** A word, and what stands in the place of `://`. */
const SCHEME_LIKE = /^([a-z]{0,10})([ :;.,]{0,3}[/\\]{2}|:)/i;
const DOUBLED_SCHEME = /^https?:\/\/https?:?\/\//i;
/** Only the letters of `https`, doubled, dropped or out of order. `ssh` and `stp` lack one that is needed. */
const JUMBLED_HTTP = /^(?=.*t)(?=.*h|ttp)[htps]{3,}$/;
/** Real schemes that look like a slip. */
const HTTP_RELATIVES = new Set(['shttp', 'httpu']);

const MAILTO = /^mailto:([^?#]{0,2000})(?:[?#]|$)/i;
const ADDRESS = /^[^@:]+@(?:(?:[\p{L}\p{M}\p{N}_-]+\.)*[\p{L}\p{M}\p{N}_-]+\.?|\[[^\]]+\])$/u;

/** Whether a link leads nowhere for a visitor, even though the URL parser may accept it. */
export function isMistyped(link: string): boolean {
  const recipients = MAILTO.exec(link)?.[1];
  if (recipients !== undefined) return !isUsable(percentDecode(recipients));
  return LOCAL_PATH.test(link) || DOUBLED_SCHEME.test(link) || isMisspeltHttp(link);
}

function isMisspeltHttp(link: string): boolean {
  const [, word = '', separator = ''] = SCHEME_LIKE.exec(link) ?? [];
  const name = word.toLowerCase();
  if (name === '') return /^[:;]\/\//.test(separator);
  if (name === 'http' || name === 'https') return !/^:(?:[/\\]|$)/.test(separator);
  if (HTTP_RELATIVES.has(name)) return false;
  return JUMBLED_HTTP.test(name) || leven(name, 'http') === 1 || leven(name, 'https') === 1;
}

/** Mail programs take far more than RFC 6068 allows, so no recipient will do, and so will one good one among several. */
function isUsable(recipients: string): boolean {
  const bare = recipients.replace(/"(?:[^"\\]|\\.)*"/g, 'quoted').replace(/\([^()]*\)/g, '');
  const mailboxes = bare.split(/[,;]/).filter((mailbox) => mailbox.trim() !== '');
  const addressesIn = (mailbox: string): string[] => (/<([^<>]*)>/.exec(mailbox)?.[1] ?? mailbox).trim().split(/\s+/);
  return mailboxes.length === 0 || mailboxes.some((mailbox) => addressesIn(mailbox).every((one) => ADDRESS.test(one)));
}
