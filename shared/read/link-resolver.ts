import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { Link } from '../model/link.ts';
import { detach } from './excerpt.ts';
import { isMistyped } from './mistyped-link.ts';

/** What a written URL leads to, whatever its fragment; null where that is not a link. */
type Target = Pick<Link, 'url' | 'malformed' | 'hadLogin'> | null;
type Targets = Map<string, Target>;

/** What all files in one folder share. */
interface Folder {
  /** Both are empty unless it is an http(s) URL without a password. */
  plainOrigin: string;
  plainUrl: string;
  onOrigin: Targets;
  inFolder: Targets;
}

const MALFORMED: Target = { url: '', malformed: true, hadLogin: false };

/** More than a file within the size limit holds, unless it was made to fill the memory. */
export const LINKS_PER_FILE = 1_000_000;
/** A long base URL is repeated in every relative link, so a small file could otherwise fill the memory. */
const URL_CHARACTERS_PER_FILE = 250_000_000;
const CACHE_CHARACTERS = 8_000_000;
const CACHE_ENTRY_OVERHEAD = 100;

const PLAIN_FRAGMENT = /^[!#-;=?-_a-~]*$/;
/** A path that the parser would leave as it is, from the root or from the base's folder. */
const PLAIN_PATH = /^\/?(?:(?!email-protection)[\w~-][\w.~-]{0,200}(?:\/|$)){1,20}$/;
/** An http(s) URL up to its last slash, where the rest can't lead out of that folder. */
const FOLDER = /^https?:\/\/[^/\\?#]+\/(?:[^?#]*\/)?(?=(?:[\w~-][\w.~%-]*)?(?:[?#]|$))/;
const SAME_ON_ORIGIN = /^(?:\/|https?:\/\/)/;
/** `http:?q` and `?q` depend on the page's own name, and the parser skips tabs and line feeds. */
const SAME_IN_FOLDER = /^(?!https?:)[\w.%~-][^\t\n\r]*$/i;
const OTHER_SCHEME = /^(?!https?:)[a-z][a-z\d+.-]*:/i;
/** After any scheme, however it is spelt. A drive letter's colon starts no password. */
const PASSWORD = /^(?!mailto:|(?:file:[/\\]*)?[a-z]:[/\\])((?:[a-z]+:|[a-z]*[ :;.,]{0,3}[/\\])[/\\]*[^:/\\]*):.*@/is;
const LOGIN = /^(?:https?:)?[/\\]*[^/\\?#]*@/i;
const QUERY_ESCAPES = ` "#'<>`;
/** URL Standard, "get an output encoding". */
const UTF8_QUERIES = new Set(['utf-8', 'utf-16le', 'utf-16be', 'replacement']);

/** A site's menus repeat on every page, and a look-up costs a tenth of a parse. */
const targetsByScope = new Map<string, Targets>();
/** By encoding and URL as written, so that a file's own URL need not be parsed. */
const folders = new Map<string, Folder>();
let cachedCharacters = 0;

/** Resolves the URLs written in one file as a browser does. */
export class LinkResolver {
  private readonly base: string;
  private readonly queryEncoding: string;
  private readonly folder: Folder;
  private readonly inFile: Targets = new Map();
  private linksLeft: number;

  /** `baseHref` is the value of the page's `<base href>`. */
  constructor(fileUrl: string, encoding = 'utf-8', baseHref: string | null = null) {
    this.queryEncoding = UTF8_QUERIES.has(encoding) ? 'utf-8' : encoding;
    const declared = baseHref === null ? null : URL.parse(this.withEncodedQuery(baseHref), fileUrl);
    this.base = declared && !/^(data|javascript):$/.test(declared.protocol) ? declared.href : fileUrl;
    this.linksLeft = Math.min(LINKS_PER_FILE, Math.ceil(URL_CHARACTERS_PER_FILE / this.base.length));

    if (cachedCharacters > CACHE_CHARACTERS) {
      targetsByScope.clear();
      folders.clear();
      cachedCharacters = 0;
    }
    this.folder = folderOf(this.base, this.queryEncoding);
  }

  /** Whether a link came past the file's limit. */
  get isExhausted(): boolean {
    return this.linksLeft < 0;
  }

  /** Null for what is neither an http(s) link nor malformed, and past the file's limit. */
  resolve(written: string, line: number, text: string): Link | null {
    if (this.linksLeft-- <= 0) return null;
    const { plainOrigin, plainUrl } = this.folder;
    const fragmentStart = written.indexOf('#') + 1;
    if (fragmentStart === 0 && plainOrigin !== '' && PLAIN_PATH.test(written)) {
      const url = (written[0] === '/' ? plainOrigin : plainUrl) + written;
      return newLink(url, '', line, text, false);
    }
    // The `#` stays on the first part, so that a space before it is not trimmed.
    const target = this.targetOf(fragmentStart === 0 ? written : written.slice(0, fragmentStart));
    if (target === null) return null;
    if (target.malformed) return malformedLink(written, line, text);
    const fragment = fragmentStart === 0 ? '' : serialiseFragment(written.slice(fragmentStart));
    return newLink(target.url, fragment, line, text, target.hadLogin);
  }

  private targetOf(written: string): Target {
    const known = (written.length === 1 ? this.inFile : this.folder.inFolder).get(written);
    if (known !== undefined) return known;
    const targets = SAME_ON_ORIGIN.test(written)
      ? this.folder.onOrigin
      : SAME_IN_FOLDER.test(written)
        ? this.folder.inFolder
        : this.inFile;
    let target = targets.get(written);
    if (target === undefined) {
      target = this.parse(written);
      if (cachedCharacters <= CACHE_CHARACTERS) {
        targets.set(detach(written), target);
        cachedCharacters += written.length + (target?.url.length ?? 0) + CACHE_ENTRY_OVERHEAD;
      }
    }
    return target;
  }

  private parse(written: string): Target {
    const seen = asParserSeesIt(written);
    if (isMistyped(seen)) return MALFORMED;
    if (OTHER_SCHEME.test(seen)) return null;
    const url = URL.parse(this.withEncodedQuery(written), this.base);
    if (url === null) return MALFORMED;
    if (url.protocol !== 'http:' && url.protocol !== 'https:') return null;
    // Cloudflare's script turns this into a mailto: link; the URL itself answers 404.
    if (url.pathname.endsWith('/cdn-cgi/l/email-protection')) return null;

    const hadLogin = url.username !== '' || url.password !== '';
    if (hadLogin) Object.assign(url, { username: '', password: '' });
    const hash = url.href.indexOf('#');
    return { url: hash === -1 ? url.href : url.href.slice(0, hash), malformed: false, hadLogin };
  }

  /** Paths are always UTF-8, but a query is in the charset of the file that holds it. */
  private withEncodedQuery(written: string): string {
    if (this.queryEncoding === 'utf-8' || !/[^ -~]/.test(written)) return written;
    return asParserSeesIt(written).replace(
      /^([^?#]*\?)([^#]*)/,
      (_, path: string, query: string) => path + percentEncodeAfterEncoding(this.queryEncoding, query, QUERY_ESCAPES),
    );
  }
}

/** With every field, so that all links have one shape: code that meets several is far slower. */
function newLink(url: string, fragment: string, line: number, text: string, hadLogin: boolean): Link {
  return {
    url,
    fragment,
    line,
    text,
    malformed: false,
    hadLogin,
    isLoaded: undefined,
    nofollow: undefined,
    route: undefined,
  };
}

function folderOf(url: string, queryEncoding: string): Folder {
  const key = `${queryEncoding} ${FOLDER.exec(url)?.[0] ?? url}`;
  const known = folders.get(key);
  if (known) return known;
  const { href, origin, protocol, username, password, host, pathname } = new URL(url);
  const isPlain = href.startsWith(`${origin}/`) && href.startsWith('http');
  const path = pathname.slice(0, pathname.lastIndexOf('/') + 1);
  const scope = `${queryEncoding} ${protocol}${username}:${password}@${host}`;
  const folder = {
    plainOrigin: isPlain ? origin : '',
    plainUrl: isPlain ? origin + path : '',
    onOrigin: targetsOf(scope),
    inFolder: targetsOf(`${scope} ${path}`),
  };
  folders.set(key, folder);
  cachedCharacters += key.length + href.length + CACHE_ENTRY_OVERHEAD;
  return folder;
}

function targetsOf(scope: string): Targets {
  let targets = targetsByScope.get(scope);
  if (targets === undefined) {
    targets = new Map();
    targetsByScope.set(scope, targets);
    cachedCharacters += scope.length + CACHE_ENTRY_OVERHEAD;
  }
  return targets;
}

function serialiseFragment(written: string): string {
  return PLAIN_FRAGMENT.test(written) ? written : new URL(`http://host/#${written}`).hash.slice(1);
}

function malformedLink(written: string, line: number, text: string): Link {
  const url = detach(asParserSeesIt(written).replace(PASSWORD, '$1@'));
  return { ...newLink(url, '', line, text, LOGIN.test(url)), malformed: true };
}

/** Without the controls and spaces around it, and the tabs and line ends within. */
function asParserSeesIt(written: string): string {
  let start = 0;
  let end = written.length;
  while (start < end && written.charCodeAt(start) <= 0x20) start++;
  while (end > start && written.charCodeAt(end - 1) <= 0x20) end--;
  return written.slice(start, end).replace(/[\t\n\r]/g, '');
}
