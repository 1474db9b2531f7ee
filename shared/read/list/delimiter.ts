import { namesSources, namesUrls } from './column-names.ts';
import { cleanCell, isBareHost, isUrlCell } from './url-cells.ts';

/** A number, a date, or words as in a title: what a URL seldom has after a comma. */
const DATUM = /^(?:[\d\s.,:/%TZ+-]*$|[^/=]*\s|\p{Lu}|\P{ASCII})/u;
const SPACED_PAIR = /^\S*[^\s,;|] +(?:-> +)?(?:https?:\/\/|\/)\S*(?: +30\d!?)?$/i;

const isUrl = (cell: string): boolean => isUrlCell(cell) || isBareHost(cell);
const isMost = <Item>(items: Item[], test: (item: Item) => boolean): boolean =>
  items.length > 0 && 2 * items.filter(test).length >= items.length;

/** Whether a delimiter parts columns. A URL may hold a comma or a semicolon too, so there has to be a sign of it. */
function partsColumns(lines: string[], delimiter: string): boolean {
  // A quoted cell keeps only its opening quote, and loses its delimiters.
  const table = lines.map((line) =>
    line.replace(/"[^"]*"/g, (quoted) => quoted.slice(0, -1).replaceAll(delimiter, '_')).split(delimiter),
  );
  const bare = (cell = ''): string => cleanCell(cell.replace(/^\s*"/, ''));
  const holdsUrl = (cells: string[]): boolean => cells.some((cell) => isUrl(bare(cell)));
  const rows = table.filter(holdsUrl);
  const parted = rows.filter((cells) => cells.length > 1);
  if (parted.length === 0) return false;

  const header = table[table.findIndex(holdsUrl) - 1]?.map(bare) ?? [];
  const isNamed = header.some((name) => namesUrls(name) || namesSources(name));
  if (header.length === 1 && namesUrls(header[0])) return false;
  if (header.length > 1 && (isNamed || isMost(rows, (cells) => cells.length === header.length))) return true;

  const isClearlyParted = ([first = '', second = '', ...rest]: string[]): boolean =>
    !isUrl(bare(first)) || /^\s*"/.test(first) || /^(\s|"|$)/.test(second) || [second, ...rest].some(isUrlCell);
  if (isMost(parted, isClearlyParted)) return true;
  return parted.length === rows.length && rows.every(([, second = '']) => DATUM.test(second));
}

/** What parts a list's columns, or `null` for a plain list. `lines` are not blank. */
export function findDelimiter(lines: string[]): string | null {
  const trimmed = lines.map((line) => line.trim());
  if (trimmed.some((line) => line.includes('\t') && line.split('\t').map(cleanCell).some(isUrl))) return '\t';
  // With `;` a comma may be a decimal mark, so `;` is asked first.
  const found = [';', ',', '|'].find((delimiter) => partsColumns(trimmed, delimiter));
  if (found) return found;
  if (lines.some((line) => line.includes('\t'))) return '\t';
  const spaced = trimmed.filter((line) => isUrlCell(line) && line.includes(' '));
  return isMost(spaced, (line) => SPACED_PAIR.test(line)) ? ' ' : null;
}
