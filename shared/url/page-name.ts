import { unescape as percentDecode } from 'node:querystring';
import { kindByName } from '../model/kind.ts';
import { pathOf } from './url-parts.ts';

const PAGE_ENDING = /(\/(index|default))?(\.(s?html?|php|aspx?|jsp|md))?$/;

export const isNamedAsPage = (url: string): boolean => (kindByName(pathOf(url)) ?? 'html') === 'html';

/** A path without what people get wrong: letter case, stray slashes and punctuation, and how a page's name ends. */
export function loosePath(url: string): string {
  const path = percentDecode(pathOf(url))
    .toLowerCase()
    .replace(/\/{2,}/g, '/');
  let end = path.length;
  while (end > 0 && '/ .,;:)\'"'.includes(path[end - 1] as string)) end--;
  return path.slice(0, end).replace(PAGE_ENDING, '');
}
