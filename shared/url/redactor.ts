import { unescape as percentDecode, escape as percentEncode } from 'node:querystring';
import { crc32 } from 'node:zlib';
import { decodeHTMLStrict } from 'entities/decode';
import { SpellingIndex } from './spelling-index.ts';
import { originOf } from './url-parts.ts';

export interface Secret {
  /** Where it came from. Empty for a header, which is for all start URLs. */
  origin: string;
  name: string;
  /** As in a URL, with its escapes. */
  value: string;
  placeholder: string;
  /** Neither its name nor its look is a credential's, so a site may well hold it by chance. */
  isOrdinary?: boolean;
  /** It comes from the site, and other processes have not been told of it. */
  isUnshared?: boolean;
}

interface Given {
  params: Secret[];
  headers?: Record<string, string>;
  logins?: Record<string, string>;
  /** For a log-in form. */
  password?: string;
}

/** A parameter's has a number, and any other a hash of its name. After `-` comes how the site spelt it. */
export const PLACEHOLDERS = /(__redacted(?:\d+|_[a-z\d]+))(?:-([a-z\d]+))?__/g;
/** A shorter value occurs by chance, so it is a secret only right after its name. */
const SHORTEST = 6;
const MOST_PASSING = 10_000;
const SECRET_NAME = /auth|token|secret|key(?!w)|sess|sid$|pass|[cx]srf|jwt/i;
const RANDOM = /\d[a-z]+\d|[a-z]\d+[a-z]|[a-z\d]{16}/i;

const SPELLINGS: ((clear: string) => string)[] = [
  (clear) => clear,
  (clear) => percentEncode(clear),
  (clear) => percentEncode(clear).replace(/%../g, (byte) => byte.toLowerCase()),
  (clear) => percentEncode(percentEncode(clear)),
  (clear) => percentEncode(clear).replaceAll('%2F', '/'),
  (clear) => new URLSearchParams({ '': clear }).toString().slice(1),
  (clear) => encodeURI(clear),
];

/** `Accept`, `Accept-Language` and their kind say what is wanted, not who wants it. */
export const isAcceptHeader = (name: string): boolean => /^accept(-|$)/.test(name);

const placeholderFor = (name: string): string => `__redacted_${crc32(name).toString(36)}__`;
const spelt = (placeholder: string, spelling: string | number): string => `${placeholder.slice(0, -2)}-${spelling}__`;

/** The names that a URL with placeholders may have in another run, its own first. A renewed secret may be spelt otherwise. */
export function otherNames(url: string): string[] {
  if (!url.includes('__redacted')) return [];
  // An older report has a placeholder for each piece of a value.
  const whole = url.replace(/(?<==)[^&;#=]*?(__redacted_[a-z\d]+__)[^&;#]*/g, '$1');
  const stems = [url, whole].map((one) => one.replace(PLACEHOLDERS, '$1__'));
  const spellings = stems.flatMap((stem) =>
    SPELLINGS.map((_, way) => stem.replace(PLACEHOLDERS, (one) => spelt(one, way))),
  );
  return [url, ...stems, ...spellings];
}

function cookieParts(cookie: string): [name: string, clear: string] {
  const [, name = '', value = ''] = /^(?:([^=;]*)=)?\s*([^;]*)/.exec(cookie) ?? [];
  return [name.trim(), percentDecode(value.trim().replace(/^"(.*)"$/, '$1'))];
}

/**
 * Knows a crawl's secrets, and puts placeholders in their place in what is written. A placeholder follows from the
 * secret's name, so a URL keeps its written name when the secret is renewed, and any worker can put the value back.
 */
export class Redactor {
  /** Those that a written URL needs, and other processes don't know. */
  protected readonly unshared: Secret[] = [];
  private readonly index = new SpellingIndex<Secret>();
  private readonly byPlaceholder = new Map<string, Secret[]>();
  private readonly forgetters: (() => void)[] = [];

  /** `isOpen` says that the settings hold an ordinary value, which is then no secret. */
  constructor(
    { params, headers = {}, logins = {}, password }: Given,
    private readonly isOpen: (clear: string) => boolean = () => true,
  ) {
    for (const param of params) this.add(param);
    for (const [origin, login] of Object.entries(logins)) this.addHeader(origin, 'authorization', login);
    for (const [name, value] of Object.entries(headers)) this.addHeader('', name, value);
    if (password) this.addParts('', 'form password', 'password', password);
  }

  get isEmpty(): boolean {
    return this.byPlaceholder.size === 0;
  }

  protected knows(placeholder: string): boolean {
    return this.byPlaceholder.has(placeholder);
  }

  protected add(secret: Secret, isPassing = false): void {
    const { origin, name, value, placeholder, isOrdinary = false } = secret;
    const clear = percentDecode(value);
    const after = clear.length < SHORTEST ? `${name}=` : '';
    const others = this.byPlaceholder.get(placeholder)?.filter((other) => other.origin !== origin) ?? [];
    this.byPlaceholder.set(placeholder, [...others, secret]);
    // They differ beyond ASCII: one is bytes, and the other characters.
    const removers = [value, clear].map((text) =>
      this.index.add(text, { value: secret, after, isWord: isOrdinary || after !== '' }),
    );
    if (!isPassing) return;
    // A site may set a new cookie with each page.
    this.forgetters.push(() => [...removers, () => this.byPlaceholder.delete(placeholder)].map((remove) => remove()));
    if (this.forgetters.length > MOST_PASSING) this.forgetters.shift()?.();
  }

  /**
   * Takes a `Set-Cookie` value. Those of start URLs are known to every worker, and an ordinary one is a secret only
   * if it `isEverywhere`: a URL that only some pages wrote with a placeholder would count twice.
   */
  protected addCookie(setCookie: string, url: string, from: { isStart: boolean; isEverywhere: boolean }): void {
    const [name, clear] = cookieParts(setCookie);
    // What the page's own URL holds has been written already.
    if (from.isStart ? this.isOpen(clear) : clear.length < 8 || url.includes(clear)) return;
    for (const [number, secret] of this.partsOf(originOf(url), name, clear)) {
      if (secret.isOrdinary && !from.isEverywhere) continue;
      // Only a start URL's cookie has one value for the whole crawl.
      const placeholder = placeholderFor(
        `cookie ${name} ${from.isStart && !secret.isOrdinary ? number : secret.value}`,
      );
      if (from.isStart || !this.knows(placeholder))
        this.add({ ...secret, placeholder, isUnshared: true }, !from.isStart);
    }
  }

  /** For text that is only shown or compared, and may have been cut short. */
  readonly hide = (text: string): string => this.index.replace(text, ({ placeholder }) => placeholder, true);

  /** For a page, whose links then read as their rows do. */
  readonly hideInPage = (text: string): string =>
    this.index.replace(
      text,
      (secret, written, before) =>
        (before !== '>' && this.named(secret, decodeHTMLStrict(written))) || secret.placeholder,
    );

  /** For URLs, and text that holds some. `reveal` gives it back byte for byte. */
  readonly hideUrl = (url: string): string => {
    const origin = /^https?:\/\/[^/]*\//.exec(url)?.[0] ?? '';
    return origin + this.index.replace(url.slice(origin.length), this.reversibleName);
  };

  /** For a request to another site. */
  readonly withhold = (text: string): string =>
    this.index.replace(text, ({ isOrdinary, placeholder }, written) => (isOrdinary ? written : placeholder));

  reveal(text: string, isAllowed: (secret: Secret) => boolean = () => true): string {
    return text.replace(PLACEHOLDERS, (placeholder, stem, spelling) => {
      const exact = this.byPlaceholder.get(placeholder)?.findLast(isAllowed);
      const secret = this.byPlaceholder.get(`${stem}__`)?.findLast(isAllowed);
      return exact?.value ?? (secret && SPELLINGS[Number(spelling)]?.(percentDecode(secret.value))) ?? placeholder;
    });
  }

  private named({ value, placeholder }: Secret, written: string): string | undefined {
    if (written === value) return placeholder;
    const spelling = SPELLINGS.findIndex((spell) => spell(percentDecode(value)) === written);
    return spelling < 0 ? undefined : spelt(placeholder, spelling);
  }

  /** An unusual spelling becomes a secret of its own, which is named after its escapes alone. */
  private readonly reversibleName = (secret: Secret, written: string): string => {
    if (secret.isUnshared) this.unshared.push(secret);
    secret.isUnshared = false;
    const usual = this.named(secret, written);
    if (usual) return usual;
    const escapes = written.replace(/(%(?:25)*[\da-f]{2})|[^+]/gi, (_, byte = '.') => byte.replace(/[\dA-F]/g, '0'));
    const placeholder = spelt(secret.placeholder, `x${crc32(escapes).toString(36)}`);
    if (this.knows(placeholder)) return placeholder;
    const unusual = { ...secret, value: written, placeholder };
    this.byPlaceholder.set(placeholder, [unusual]);
    this.unshared.push(unusual);
    return placeholder;
  };

  private addParts(origin: string, label: string, name: string, clear: string): void {
    for (const [number, secret] of this.partsOf(origin, name, clear))
      this.add({ ...secret, placeholder: placeholderFor(`${label} ${number}`) });
  }

  private addHeader(origin: string, name: string, value: string): void {
    if (name === 'user-agent' || isAcceptHeader(name)) return;
    const addAs = this.addParts.bind(this, origin);
    if (name === 'cookie') {
      for (const [key, clear] of value.split(';').map(cookieParts)) addAs(`cookie ${key}`, key, clear);
      return;
    }
    // Neither a scheme word nor a site's address is secret.
    addAs(
      name,
      name,
      value.replace(name.endsWith('authorization') ? /^\S+ +/ : /^(bearer|basic|token) +|^https?:\/\/[^/]*\/?/i, ''),
    );
    const login = /^basic /i.test(value) ? Buffer.from(value.slice(6), 'base64').toString() : '';
    const [user = '', password] = login.split(/:(.*)/s);
    // A token may stand in the user's place.
    addAs('password', 'password', password || user);
    if (password && password.length < SHORTEST) addAs('login', 'password', login);
    if (password && user.length >= 16 && RANDOM.test(user)) addAs('user', 'user', user);
  }

  /** A value, and the tokens among its fields, if it has fields as JSON does. */
  private partsOf(origin: string, name: string, whole: string): [number, Omit<Secret, 'placeholder'>][] {
    const tokens = whole.split(/[\s",;:|&]|=(?=[^=])/).filter((part) => part.length >= 16 && /\d/.test(part));
    return [...new Set([whole, ...tokens])].flatMap((clear, number) => {
      const isOrdinary = !RANDOM.test(clear) && !SECRET_NAME.test(name);
      if (clear === '' || (isOrdinary && (clear.length < SHORTEST || this.isOpen(clear)))) return [];
      return [[number, { origin, name, value: percentEncode(clear), isOrdinary }]];
    });
  }
}
