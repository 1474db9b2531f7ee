import { MIMEType } from 'node:util';
import type { Head } from './answer.ts';

/** Each kind with its content types and its file name endings. The first match wins. */
const TABLE = [
  ['html', /^(text\/html|application\/xhtml\+xml)$/, 'html htm xhtml shtml'],
  ['css', /^text\/css$/, 'css'],
  ['pdf', /\/(x-)?(pdf|acrobat)$/, 'pdf'],
  ['doc', /msword|ms-word|wordprocessingml/, 'doc docx docm dot dotx dotm'],
  ['sheet', /ms-?excel|spreadsheet|^text\/csv$/, 'xls xlsx xlsm ods csv'],
  ['slides', /powerpoint|presentation/, 'ppt pptx pps ppsx odp'],
  ['document', /opendocument\.text|\/(rtf|epub\+zip|postscript)$/, 'odt rtf epub ps'],
  ['image', /^image\//, 'png jpg jpeg gif webp avif svg ico bmp tif tiff'],
  ['video', /^video\/|realmedia|shockwave-flash/, 'mp4 m4v webm mov avi mkv mpg mpeg wmv flv rm rmvb ogv swf'],
  ['audio', /^audio\/|\/ogg$/, 'mp3 m4a wav ogg oga flac aac wma opus'],
  ['font', /font/, 'woff woff2 ttf otf eot'],
  ['script', /javascript|ecmascript|\/wasm$/, 'js mjs wasm'],
  [
    'archive',
    /zip|\/x-(g?tar|xz|7z|rar|compress|iso9660|apple-diskimage)|\.rar$|zstd/,
    'zip gz tgz bz2 xz 7z rar tar iso dmg',
  ],
  ['data', /[/+](json|xml|yaml)$/, 'json xml rss atom yaml yml'],
  ['text', /^text\//, 'txt md'],
  ['other', /./, 'exe msi bin deb rpm apk jar'],
] as const;

export type Kind = (typeof TABLE)[number][0];
export const KINDS: readonly Kind[] = TABLE.map(([kind]) => kind);

const BY_ENDING = new Map<string, Kind>(
  TABLE.flatMap(([kind, , endings]) => endings.split(' ').map((ending) => [ending, kind] as const)),
);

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
  [/^(PK|Rar!|.\x8b)/s, 'archive'],
  [/^....ftyp/s, 'video'],
];

export interface ContentType {
  /** `null` where the type is missing or says only "bytes". */
  kind: Kind | null;
  charset: string | null;
  isXhtml: boolean;
}

let lastValue = '';
let lastType: ContentType = { kind: null, charset: null, isXhtml: false };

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
  const kind = SAYS_ONLY_BYTES.test(essence) ? null : TABLE.find(([, types]) => types.test(essence))?.[0];
  return { kind: kind ?? null, charset, isXhtml: essence === 'application/xhtml+xml' };
}

export function kindByName(name: string): Kind | null {
  return BY_ENDING.get(name.slice(name.lastIndexOf('.') + 1).toLowerCase()) ?? null;
}

/** The kind of a reply whose content type says nothing. */
export function guessKind(url: URL, head: Head, bodyStart: Buffer): Kind {
  const start = bodyStart.toString('latin1', 0, 16_384);
  const matching = (patterns: [RegExp, Kind][]): Kind | undefined => patterns.find(([test]) => test.test(start))?.[1];
  const savedAs = /filename\*?=\s*"?([^";]+)/i.exec(String(head.headers['content-disposition']))?.[1] ?? '';
  const byName = kindByName(savedAs.trim()) ?? kindByName(url.pathname);
  // Markup at the start of an SVG file or a feed does not make it a page.
  if (byName && byName !== 'html' && start.trimStart().startsWith('<!--')) return byName;
  return matching(SIGNATURES) ?? byName ?? matching(CONTAINERS) ?? 'other';
}

/** The kinds whose bodies hold links. */
export function isReadable(kind: Kind | null): boolean {
  return kind === 'html' || kind === 'css';
}
