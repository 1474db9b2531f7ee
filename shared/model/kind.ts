/** A repository's Markdown, which GitHub shows as a page. A server's `text/markdown` is text, as browsers show it. */
export const MARKDOWN_TYPE = 'text/x-gfm';

/** Each kind with its content types and its file name endings. The first match wins. */
const TABLE = [
  ['html', /^(text\/(html|x-gfm)|application\/xhtml\+xml)$/, 'html htm xhtml shtml'],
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

const BY_ENDING = new Map<string, Kind>(
  TABLE.flatMap(([kind, , endings]) => endings.split(' ').map((ending) => [ending, kind] as const)),
);

/** PDF and Word files. */
export const isDocumentKind = (kind: string | null): kind is 'pdf' | 'doc' => kind === 'pdf' || kind === 'doc';

export function kindByType(mimeType: string): Kind | null {
  return TABLE.find(([, types]) => types.test(mimeType))?.[0] ?? null;
}

export function kindByName(name: string): Kind | null {
  return BY_ENDING.get(name.slice(name.lastIndexOf('.') + 1).toLowerCase()) ?? null;
}
