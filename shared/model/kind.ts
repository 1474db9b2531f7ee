/** A repository's Markdown, which GitHub shows as a page. A server's `text/markdown` is text, as browsers show it. */
export const MARKDOWN_TYPE = 'text/x-gfm';
export const MANIFEST_TYPE = 'application/manifest+json';

/** Each kind with its content types and its file name endings. The first match wins. */
const TABLE = [
  ['html', /^(text\/(html|x-gfm)|application\/xhtml\+xml)$/, 'html htm xhtml shtml'],
  ['css', /^text\/css$/, 'css'],
  ['pdf', /\/(x-)?(pdf|acrobat)$/, 'pdf'],
  ['doc', /msword|ms-word|wordprocessingml/, 'doc docx docm dot dotx dotm'],
  [
    'sheet',
    /ms-?excel|spreadsheet|(apple\.|sff)numbers|^text\/csv$/,
    'xls xlsx xlsm xlsb xlt xltx xltm ods ots fods numbers csv',
  ],
  ['slides', /powerpoint|presentation|keynote/, 'ppt pptx pptm pps ppsx ppsm potx odp otp fodp'],
  [
    'document',
    /opendocument|visio\b|mspublisher|wordperfect|ms-works|(apple\.|sff)pages|\/(rtf|epub\+zip|postscript)$/,
    'odt ott fodt odg vsd vsdx wpd wps pages rtf epub ps',
  ],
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

const BY_ENDING = new Map<string, Kind>(
  TABLE.flatMap(([kind, , endings]) => endings.split(' ').map((ending) => [ending, kind] as const)),
);

const DOCUMENT_KINDS = new Set<string | null>(['pdf', 'doc', 'sheet', 'slides', 'document']);
/** These share their kinds with office files. */
const [OTHER_TYPES, OTHER_ENDINGS] = [/csv|epub|postscript/, /^(csv|epub|ps)$/];
/** For a file whose name does not tell. The first match of its type wins, and else of its kind. */
const OFFICE_FORMATS = Object.entries({
  docx: /wordprocessingml|ms-word\.|^doc$/,
  doc: /ms-?word/,
  xlsb: /excel\.sheet\.binary/,
  xlsx: /spreadsheetml|excel\.|^sheet$/,
  xls: /excel/,
  pptx: /presentationml|powerpoint\.|^slides$/,
  ppt: /powerpoint/,
  odt: /opendocument\.text|^document$/,
  ods: /opendocument\.spreadsheet/,
  odp: /opendocument\.presentation/,
  odg: /opendocument\.graphics/,
  odf: /opendocument/,
  rtf: /rtf/,
  vsd: /visio/,
  pub: /mspublisher/,
  wpd: /wordperfect/,
  wps: /ms-works/,
  pages: /pages/,
  numbers: /numbers/,
  key: /keynote/,
});

const endingOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1).toLowerCase();

/** The kinds of PDF and office files. CSV, EPUB and PostScript files have them too: `documentFormat` tells them apart. */
export const isDocumentKind = (kind: string | null): boolean => DOCUMENT_KINDS.has(kind);

/** The format that a file's name and type give it, as an ending. `undefined` unless it is a PDF or office file. */
export function documentFormat(kind: string | null, name: string, type = ''): string | undefined {
  if (kind === 'pdf') return kind;
  // Some servers call an office file what it is inside: a ZIP.
  if ((!isDocumentKind(kind) && kind !== 'archive') || OTHER_TYPES.test(type)) return undefined;
  const ending = endingOf(name);
  const isOther = OTHER_ENDINGS.test(ending);
  if (!isOther && ending !== 'pdf' && isDocumentKind(kindByName(name))) return ending;
  const matching = (text: string): string | undefined => OFFICE_FORMATS.find(([, test]) => test.test(text))?.[0];
  const byType = matching(type);
  // Windows gives CSV files Excel's type.
  if (isOther) return byType === 'xls' ? undefined : byType;
  return byType ?? matching(String(kind));
}

export function kindByType(mimeType: string): Kind | null {
  return TABLE.find(([, types]) => types.test(mimeType))?.[0] ?? null;
}

export function kindByName(name: string): Kind | null {
  return BY_ENDING.get(endingOf(name)) ?? null;
}
