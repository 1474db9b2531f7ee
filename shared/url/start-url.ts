import { isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';

export interface StartUrl {
  /** Without fragment, user name and password. */
  url: string;
  /** The `Authorization` value for the user name and password that were typed, if any. */
  login: string | null;
}

/** A colon before digits starts a port, and one before an `@` a password; any other ends a scheme. */
const SCHEME = /^[a-z][a-z\d+.-]*:(\/\/|(?!\d+([/?#]|$))(?![^/]*@))/i;

/** Reads a URL as people type it, with or without a scheme. */
export function toStartUrl(typed: string): StartUrl | null {
  const text = typed.trim();
  if (/^([./\\]|mailto:)/i.test(text)) return null;
  const url = URL.parse(SCHEME.test(text) ? text : `${likelyScheme(text)}://${text}`);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return null;

  const userInfo = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
  Object.assign(url, { username: '', password: '', hash: '' });
  return { url: url.href, login: userInfo === ':' ? null : `Basic ${Buffer.from(userInfo).toString('base64')}` };
}

/** As in a browser's address bar: https, except for addresses, local names and unusual ports. */
function likelyScheme(text: string): string {
  const url = URL.parse(`http://${text}`);
  if (!url || url.port.endsWith('443')) return 'https';
  const { hostname, port } = url;
  const isLocal = isIP(hostname) !== 0 || !hostname.includes('.') || hostname.endsWith('.localhost');
  return isLocal || port !== '' || /:80([/?#]|$)/.test(text) ? 'http' : 'https';
}
