import { clipped } from '../findings/gate-wording.ts';
import { grouped } from '../wording.ts';
import type { News } from './news.ts';

export interface Layout {
  /** Marks off a line's text that is not ours. */
  quote?: (text: string) => string;
  /** How many details of each item to give. */
  most?: number;
  longestText?: number;
}

const oneLine = (text: string): string => text.replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();

/** News in words, for a terminal, a mail or a chat. `pointers` say by their labels where to find more. */
export function newsLines({ site, items }: News, pointers: Record<string, string>, layout: Layout = {}): string[] {
  const { quote = String, most = Number.POSITIVE_INFINITY, longestText = 500 } = layout;
  const quoted = (text: string): string => quote(clipped(oneLine(text), longestText));
  const paragraphs = items.map(({ headline, details, total }) => {
    const shown = details.slice(0, most);
    return [
      `${headline.charAt(0).toUpperCase()}${headline.slice(1)}${shown.length > 0 ? ':' : '.'}`,
      ...shown.flatMap(({ text, fault, page, template }) => [
        `  ${quoted(text)}`,
        ...(page === undefined
          ? []
          : [`    ${fault}, ${template ? 'in the template, such as ' : ''}on ${quoted(page)}`]),
      ]),
      ...(total > shown.length ? [`  and ${grouped(total - shown.length)} more`] : []),
    ];
  });
  const ending = Object.entries(pointers).map(([label, text]) => `${label}: ${quoted(text)}`);
  return [`News of ${quoted(site)}`, ...[...paragraphs, ending].flatMap((lines) => (lines[0] ? ['', ...lines] : []))];
}
