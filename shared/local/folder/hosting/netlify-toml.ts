import { lineAt, type SettingsFile, type WrittenRule } from './hosting.ts';

const TABLE_HEADER = /^[ \t]*\[\[\s*redirects\s*\]\]/gm;

const pairsOf = (table: unknown): string[] => Object.entries(table ?? {}).map(([name, value]) => `${name}=${value}`);

/** Each `[[redirects]]` table, as the line of `_redirects` that says the same. */
export function netlifyRules({ file, text, data }: SettingsFile): WrittenRule[] {
  const { redirects } = data as { redirects?: Record<string, unknown>[] };
  const offsets = [...text.matchAll(TABLE_HEADER)].map(({ index }) => index);
  return (Array.isArray(redirects) ? redirects : []).map(
    ({ from = '', to, status = 301, force, query, conditions }, at) => ({
      file,
      line: lineAt(text, offsets[at] ?? text.indexOf(`${from}`)),
      words: [
        `${from}`,
        ...pairsOf(query),
        ...(to ? [`${to}`] : []),
        `${status}${force === true ? '!' : ''}`,
        ...pairsOf(conditions),
      ],
    }),
  );
}
