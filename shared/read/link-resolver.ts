import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { Link } from '../model/link.ts';
import { withoutHash } from '../url/route.ts';
import { detach } from './excerpt.ts';
import { isMistyped } from './mistyped-link.ts';

/** What a written URL leads to, whatever its fragment; null where that is not a link. */
type Target = Pick<Link, 'url' | 'malformed' | 'hadLogin'> | null;
type Targets = Map<string, Target>;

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
/** The origin and the folder of a serialised http(s) URL without a password. */
const FOLDER = /^((https?:\/\/[^/@]+)\/(?:[^?#]*\/)?)/;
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
let cachedCharacters = 0;

/** Resolves the URLs written in one file as a browser does. */
export class LinkResolver {
  private readonly base: string;
  private readonly queryEncoding: string;
  /** Both are empty unless the base is an http(s) URL without a password. */
  private readonly origin: string;
  private readonly folder: string;
  private readonly onOrigin: Targets;
  private readonly inFolder: Targets;
  private readonly inFile: Targets = new Map();
  private linksLeft: number;

  /** `baseHref` is the value of the page's `<base href>`. */
  constructor(fileUrl: string, encoding = 'utf-8', baseHref: string | null = null) {
    this.queryEncoding = UTF8_QUERIES.has(encoding) ? 'utf-8' : encoding;
    const declared = baseHref === null ? null : URL.parse(this.withEncodedQuery(baseHref), fileUrl);
    this.base = declared && !/^(data|javascript):$/.test(declared.protocol) ? declared.href : new URL(fileUrl).href;
    this.linksLeft = Math.min(LINKS_PER_FILE, Math.ceil(URL_CHARACTERS_PER_FILE / this.base.length));

    if (cachedCharacters > CACHE_CHARACTERS) {
      targetsByScope.clear();
      cachedCharacters = 0;
    }
    [, this.folder = '', this.origin = ''] = FOLDER.exec(this.base) ?? [];
    this.onOrigin = this.targetsOf(this.origin);
    this.inFolder = this.targetsOf(this.folder);
  }

  /** Whether a link came past the file's limit. */
  get isExhausted(): boolean {
    return this.linksLeft < 0;
  }

  /** Null for what is neither an http(s) link nor malformed, and past the file's limit. */
  resolve(written: string, line: number, text: string): Link | null {
    if (this.linksLeft-- <= 0) return null;
    const fragmentStart = written.indexOf('#') + 1;
    if (fragmentStart === 0 && this.origin !== '' && PLAIN_PATH.test(written))
      return newLink((written[0] === '/' ? this.origin : this.folder) + written, '', line, text, false);
    // The `#` stays on the first part, so that a space before it is not trimmed.
    const target = this.targetOf(fragmentStart === 0 ? written : written.slice(0, fragmentStart));
    if (target === null) return null;
    if (target.malformed) return malformedLink(written, line, text);
    const fragment = fragmentStart === 0 ? '' : serialiseFragment(written.slice(fragmentStart));
    return newLink(target.url, fragment, line, text, target.hadLogin);
  }

  private targetsOf(place: string): Targets {
    if (place === '') return this.inFile;
    const scope = `${this.queryEncoding} ${place}`;
    let targets = targetsByScope.get(scope);
    if (targets === undefined) {
      targets = new Map();
      targetsByScope.set(scope, targets);
      cachedCharacters += scope.length + CACHE_ENTRY_OVERHEAD;
    }
    return targets;
  }

  private targetOf(written: string): Target {
    const known = (written.length === 1 ? this.inFile : this.inFolder).get(written);
    if (known !== undefined) return known;
    const targets = SAME_ON_ORIGIN.test(written)
      ? this.onOrigin
      : SAME_IN_FOLDER.test(written)
        ? this.inFolder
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
    return { url: withoutHash(url.href), malformed: false, hadLogin };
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
    isAlias: undefined,
    isMarkedMissing: undefined,
    quotedFrom: undefined,
    route: undefined,
  };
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
