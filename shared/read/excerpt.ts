import { inPieces } from './in-pieces.ts';

/** V8 makes a substring of this length or more a view of its parent. */
const SHORTEST_VIEW = 13;
const EXCERPT_SOURCE = 65_536;
const UNTIDY = /[^\S ]|[\0\u00ad]| {2}|^ | $/;

/** A copy that does not keep the page it was cut from in memory. */
export function detach(text: string): string {
  return text.length < SHORTEST_VIEW ? text : ` ${text}`.slice(1);
}

/** A detached copy on one line, of at most `length` UTF-16 units. */
export function excerpt(text: string, length: number): string {
  const line = UNTIDY.test(text) ? oneLine(text) : text;
  return detach(line.length > length ? line.slice(0, length).replace(/[ \ud800-\udbff]$/, '') : line);
}

/** Collapses white space, in no more of the text than any excerpt needs. */
function oneLine(text: string): string {
  return withoutInvisibles(text.trimStart().slice(0, EXCERPT_SOURCE)).replace(/\s+/g, ' ').trim();
}

/** Drops soft hyphens and NULs, which neither show nor part words. */
export function withoutInvisibles(text: string): string {
  if (!text.includes('\u00ad') && !text.includes('\0')) return text;
  return inPieces(text, (piece) => piece.replace(/[\0\u00ad]/g, ''));
}
