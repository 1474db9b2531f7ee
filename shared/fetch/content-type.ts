import { MIMEType } from 'node:util';
import type { Head } from '../model/answer.ts';
import { documentFormat, type Kind, kindByName, kindByType } from '../model/kind.ts';

const SAYS_ONLY_BYTES = /octet-?stream|\/(x-|force-)?download$|\/(x-)?(unknown|binary)|^\*\/\*$/;

/** From the MIME Sniffing Standard, read as latin1. Office files are containers, so their names decide first. */
const SIGNATURES: [RegExp, Kind][] = [
  [/^%PDF-/, 'pdf'],
  [/^(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|title|meta|script|frameset)[\s>]/i, 'html'],
  [/^(\xef\xbb\xbf)?\s*(<(iframe|h1|div|font|table|a|style|b|br|p)[\s>]|<!--)/i, 'html'],
  [/^(\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP)/s, 'image'],
];
const CONTAINERS: [RegExp, Kind][] = [
  [/^PK.*word\//s, 'doc'],
  [/^\xd0\xcf.\xe0.*(\xec\xa5\xc1|W.o.r.d.D.o.c)/s, 'doc'],
  [/^PK.*(xl\/(work|_rels)|opendocument\.spreadsheet)|^\xd0\xcf.\xe0.*W.o.r.k.b.o.o.k/s, 'sheet'],
  [/^PK.*(ppt\/(pres|slide|_rels)|opendocument\.presentation)|^\xd0\xcf.\xe0.*P.o.w.e.r.P.o.i.n.t/s, 'slides'],
  [/^PK.*opendocument\.text/s, 'document'],
  [/^(PK|Rar!|.\x8b)/s, 'archive'],
  [/^....ftyp/s, 'video'],
];

export interface ContentType {
  /** `null` where the type is missing or says only "bytes". */
  kind: Kind | null;
  /** Without parameters. */
  type: string;
  charset: string | null;
  isXhtml: boolean;
}

let lastValue = '';
let lastType: ContentType = { kind: null, type: '', charset: null, isXhtml: false };

export function contentType(head: Pick<Head, 'headers'>): ContentType {
  const value = String(head.headers['content-type'] ?? '');
  if (value !== lastValue) [lastValue, lastType] = [value, parseContentType(value)];
  return lastType;
}

/** Of several values the last valid one counts, and keeps an earlier one's charset (Fetch, "extract a MIME type"). */
function parseContentType(value: string): ContentType {
  let essence = '';
  let charset: string | null = null;
  for (const one of value.split(',')) {
    try {
      const type = new MIMEType(one);
      charset = type.params.get('charset') ?? (type.essence === essence ? charset : null);
      essence = type.essence;
    } catch {
      // Not a MIME type.
    }
  }
  const kind = SAYS_ONLY_BYTES.test(essence) ? null : kindByType(essence);
  return { kind, type: essence, charset, isXhtml: essence === 'application/xhtml+xml' };
}

/** The name that a reply gives its file; empty if none. */
export function savedAs({ headers }: Pick<Head, 'headers'>): string {
  const disposition = headers['content-disposition'];
  return (disposition && /filename\*?=\s*"?([^";]+)/i.exec(String(disposition))?.[1]?.trim()) || '';
}

/** The format of PDF or office file that a reply says it is, if any. */
export function declaredFormat(kind: Kind, path: string, head: Pick<Head, 'headers'>): string | undefined {
  return documentFormat(kind, savedAs(head) || path, contentType(head).type);
}

/** The kind of a reply whose content type says nothing. */
export function guessKind(url: URL, head: Head, bodyStart: Buffer): Kind {
  const start = bodyStart.toString('latin1', 0, 16_384);
  const matching = (patterns: [RegExp, Kind][]): Kind | undefined => patterns.find(([test]) => test.test(start))?.[1];
  const byName = kindByName(savedAs(head)) ?? kindByName(url.pathname);
  // Markup at the start of an SVG file or a feed does not make it a page.
  if (byName && byName !== 'html' && start.trimStart().startsWith('<!--')) return byName;
  return matching(SIGNATURES) ?? byName ?? matching(CONTAINERS) ?? 'other';
}
