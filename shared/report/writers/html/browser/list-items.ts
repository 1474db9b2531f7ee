import { findingsFrom, pagesToEdit, type ShownFindings, unpack } from '../lists/shown-findings.ts';
import { find } from './find.ts';

let shown: ShownFindings | undefined;

/** A list holds its own data, or names the part of the report's findings that it shows. */
export function itemsOf(list: HTMLElement): unknown[] {
  const { source } = list.dataset;
  if (source === undefined) return JSON.parse(find('script', list).textContent);
  shown ??= unpack(JSON.parse(find('#findings').textContent));
  return source === 'pages' ? pagesToEdit(shown) : findingsFrom(shown, source);
}
