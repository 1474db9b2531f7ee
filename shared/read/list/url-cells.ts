import { kindByName } from '../../model/kind.ts';
import { isMistyped } from '../mistyped-link.ts';

const NAME = String.raw`(?:[\p{L}\d_-]+\.)+\p{L}[\p{L}\d-]+`;
const ADDRESS = String.raw`localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]+\]`;
const WITHOUT_SCHEME = new RegExp(
  String.raw`^(?:[^\s/@:]+:[^\s/@]*@)?(?:(?:${NAME}|\p{L}[\w-]*):\d+(?:[/?#]|$)|${NAME}[/?#]|(?:${ADDRESS}|www\.${NAME})(?::\d+)?(?:[/?#]|$))`,
  'iu',
);
const BARE_HOST = new RegExp(`^${NAME}$`, 'u');
/** Enough of a cell to hold any host name. */
const START = 600;

/** Whether a cell is a URL, with or without a scheme, or a path. */
export function isUrlCell(cell = ''): boolean {
  return /^(https?:\/\/|\/(?! ))/i.test(cell) || WITHOUT_SCHEME.test(cell.slice(0, START));
}

/** `example.com`. A title such as `Node.js`, or a file's name, has the same shape. */
export function isBareHost(cell = ''): boolean {
  return cell.length < START && BARE_HOST.test(cell) && kindByName(cell) === null;
}

/** Whether a cell was meant as a URL, unlike a heading, a total or a URL of another scheme. */
export function isMeantAsUrl(cell = ''): boolean {
  if (isUrlCell(cell) || isBareHost(cell) || /^\S{1,5}https?:\/\//i.test(cell)) return true;
  if (/^(ht|tt|[:;]\/)/i.test(cell) && isMistyped(cell)) return true;
  // A path that lacks its first slash.
  return /^[^\s:#]+$/.test(cell) && /\p{L}/u.test(cell) && /\/|\.\p{L}/u.test(cell) && !/^n\/a$/i.test(cell);
}

/** Takes off what surrounds a URL that was pasted from an e-mail, a document or a spreadsheet. */
export function cleanCell(cell: string): string {
  const bare = cell
    .replace(/^(?:[\u200b-\u200f\u2060]|\s)+/, '')
    .trimEnd()
    .replace(/[\u200b-\u200f\u2060]$/, '');
  const wrapped = /^(?:<(.*)>|'(.*)'|“(.*)”|=?"(.*)"|=HYPERLINK\("([^"]*)".*|(?:[-*•]|\d+[.)]) +(http.*))$/i.exec(bare);
  return (wrapped?.slice(1).find((inner) => inner !== undefined) ?? bare).trim();
}
