import { pathOf, queryOf } from '../url/url-parts.ts';
import type { MapFile } from './move.ts';

/** One line of a map. `from` is a path and query, and `to` one too, or a URL. Both are escaped as in a request. */
export interface Redirect {
  from: string;
  to: string;
  /** It must match just this spelling and query, since a looser rule would catch another URL. */
  isExact: boolean;
  /** Something answers at `from`, and must give way. */
  isShadowed: boolean;
}

interface MapFormat {
  header: string[];
  /** In bytes. */
  longestLine: number;
  /** Its lines, or why the format has none for it. */
  write(redirect: Redirect): string[] | string;
}

const hex = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
const escaped = (text: string, characters: RegExp): string => text.replace(characters, (one) => `%${hex(one)}`);

/** A regular expression for these bytes, with nothing in it that a configuration file gives a meaning. */
const literal = (text: string): string =>
  Buffer.from(text)
    .toString('latin1')
    .replace(/[^\w/=&-]/g, (byte) => (/[.?+()]/.test(byte) ? `\\${byte}` : `\\x${hex(byte)}`));

/** The query that a visitor brings, such as a campaign's, is passed on where there is room for it. */
const takesQuery = ({ to, isExact }: Redirect): boolean => !isExact && !/[?#]/.test(to);

const nginx: MapFormat = {
  header: ['# Include these lines in the server block.'],
  // nginx reads a configuration through a buffer of 4,096 bytes.
  longestLine: 4000,
  write(redirect) {
    const { from, to, isExact } = redirect;
    // nginx has no escape for `$`.
    const answer = `return 301 "${escaped(to, /[$"\\]/g)}${takesQuery(redirect) ? '$is_args$args' : ''}";`;
    if (isExact) return [`if ($request_uri ~ "^${literal(from)}$") { ${answer} }`];
    return [`location = "${decodeURIComponent(from).replace(/["\\]/g, '\\$&')}" { ${answer} }`];
  },
};

const apache: MapFormat = {
  header: ["# Put these lines first in the .htaccess at the site's top.", 'RewriteEngine On'],
  longestLine: 8000,
  write({ from, to, isExact }) {
    if (/%2f/i.test(pathOf(`https://host${from}`))) return 'Apache refuses an escaped slash before it reads any rule.';
    // CVE-2024-38474.
    if (/%3f/i.test(from) && to.includes('?')) return 'Apache refuses to add a query to a URL with an escaped ?.';
    const target = `"${escaped(to, /["\\]/g).replace(/[$%]/g, '\\$&')}"`;
    if (!isExact) return [`RewriteRule "^${literal(decodeURIComponent(from).slice(1))}$" ${target} [R=301,L,NE]`];
    return [`RewriteCond %{THE_REQUEST} "^\\S+\\s${literal(from)}\\s"`, `RewriteRule ^ ${target} [R=301,L,NE,QSD]`];
  },
};

/** https://docs.netlify.com/manage/routing/redirects/redirect-options/ */
const netlify: MapFormat = {
  header: ["# Put these lines first in the _redirects at the site's top."],
  longestLine: Number.POSITIVE_INFINITY,
  write({ from, to, isShadowed }) {
    const [path, query] = [pathOf(`https://host${from}`), queryOf(from)];
    if (/\*|\/:/.test(path)) return 'A * or a leading : in a path is a wildcard.';
    const pairs = query === '' ? [] : query.slice(1).split('&');
    const names = new Set(pairs.map((pair) => pair.split('=')[0]));
    if (names.size < pairs.length || !pairs.every((pair) => /^[\w.-]+=[^:]/.test(pair)))
      return 'A query can only be matched as name=value, each name once.';
    // A rule for a query would else give way to the file at its path.
    const status = isShadowed || pairs.length > 0 ? '301!' : '301';
    return [[path, ...pairs, to.replace(/(?<=\/):|:(?=splat)/g, '%3A'), status].join(' ')];
  },
};

export const MAP_FORMATS: Record<MapFile, MapFormat> = {
  _redirects: netlify,
  'nginx.conf': nginx,
  '.htaccess': apache,
};
