import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { withoutHash } from '../url/route.ts';
import { originOf, pathOf, queryOf, targetOf } from '../url/url-parts.ts';
import type { SourceFile } from './source-file.ts';
import type { SourceLink } from './syntax/source-link.ts';

export const HAS_HOST = /^([a-z][a-z\d+.-]*:|\/\/)/i;

/** A link's path or address, its query and its fragment. An entity's `#` starts no fragment. */
export function partsOf(link: string): [string, string, string] {
  const [, path = '', query = '', hash = ''] = /^((?:&#|[^?#])*)((?:&#|[^#])*)(.*)$/s.exec(link) ?? [];
  return [path, query, hash];
}

/** The way from a folder to a path. Both start with `/`. */
export function relativePath(folder: string, path: string, written: string): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const steps = posix.relative(folder, path.slice(0, path.length - name.length));
  const way = (steps && `${steps}/`) + name;
  const needsDot = way === '' || /^[^/]*:/.test(way) || (written.startsWith('./') && !way.startsWith('../'));
  return needsDot ? `./${way}` : way;
}

/**
 * `wanted` as a link of the same form as `written`, without query and fragment. `base` is where a relative link starts,
 * and `top` what stands for a leading slash. `null` if that form can't lead there.
 */
export function addressLike(written: string, wanted: string, { base, top, isFromTop }: Start): string | null {
  const address = withoutHash(wanted).replace(/\?.*/, '');
  if (isFromTop)
    return address.startsWith(top) ? (written.startsWith('/') ? '/' : '') + address.slice(top.length) : null;
  if (written.startsWith('//') && address.startsWith(new URL(base).protocol)) return address.replace(/^https?:/, '');
  if (HAS_HOST.test(written) || originOf(address) !== originOf(base) || targetOf(address).includes('//'))
    return address;
  if (written.startsWith('/')) return address.startsWith(top) ? address.slice(top.length - 1) : targetOf(address);
  return relativePath(pathOf(base).replace(/[^/]*$/, ''), targetOf(address), written);
}

export interface Start {
  base: string;
  top: string;
  isFromTop?: boolean;
}

/** Escapes a piece of a URL for its place in a file, and no more than its author did. */
function spelt(piece: string, written: string, { syntax, start }: SourceLink, file: SourceFile): string {
  let text = piece;
  const isLiteral =
    file.isUnicode && !/%[89a-f][\da-f]/i.test(written) && (/\P{ASCII}/u.test(written) || piece.startsWith('#'));
  if (isLiteral) {
    text = text.replace(/(%[89a-f][\da-f])+/gi, (run) =>
      /[\p{C}\p{Z}\ufffd]/u.test(percentDecode(run)) ? run : percentDecode(run),
    );
  }
  // There a space is dropped, and a closing underscore makes a name of a URL.
  if (syntax === 'rst') text = text.replace(/_$/, '%5F');
  else if (written.includes(' ')) text = text.replaceAll('%20', ' ');
  const before = file.text[start - 1] ?? '';
  const isEnclosed = /["'<]/.test(before);
  const hasPairs = syntax === 'markdown' && !/[()]/.test(text.replace(/\([^()]*\)/g, ''));
  const unsafe = `"<>\\|\`{}${before === '"' || before === '<' ? '' : "'"}${isEnclosed || hasPairs ? '' : '()'}`;
  text = text.replace(/["<>\\|`{}'()]/g, (one) =>
    unsafe.includes(one) ? `%${one.charCodeAt(0).toString(16).toUpperCase()}` : one,
  );
  const escapesAmpersands = written.includes('&amp;') || (syntax === 'attribute' && !written.includes('&'));
  return escapesAmpersands ? text.replaceAll('&', '&amp;') : text;
}

/** The text for a link that leads to `from` and should lead to `to`. What is the same in both stays as it was written. */
export function rewritten(
  link: SourceLink,
  file: SourceFile,
  from: string,
  to: string,
  address: string | undefined,
): string {
  const written = file.text.slice(link.start, link.end);
  const [path, query, hash] = partsOf(written);
  const [before, after] = [withoutHash(from), withoutHash(to)];
  const spell = (piece: string): string => spelt(piece, written, link, file);
  return [
    address === undefined ? path : spell(address),
    queryOf(before) === queryOf(after) && (address === undefined || query !== '' || queryOf(after) === '')
      ? query
      : spell(queryOf(after)),
    from.slice(before.length) === to.slice(after.length) ? hash : spell(to.slice(after.length)),
  ].join('');
}
