const QUOTED = '\\s*"((?:[^"]|""){0,8192})"\\s*';
/** With its first argument, if that is one quoted text. OpenDocument parts arguments with `;`. */
const HYPERLINK = new RegExp(`\\bHYPERLINK\\((?:${QUOTED}[,;)])?`, 'i');
const ONLY_HYPERLINK = new RegExp(`^(?:\\w+:)?=?HYPERLINK\\(${QUOTED}(?:[,;]${QUOTED})?\\)$`, 'i');

const unquoted = (text?: string): string | undefined => text?.replaceAll('""', '"');

/** What a formula shows if it is a link and nothing else. Programs that compute nothing save no result, or 0. */
export function formulaText(formula: string): string | undefined {
  const [, target, text] = ONLY_HYPERLINK.exec(formula.trim()) ?? [];
  return unquoted(text ?? target);
}

/** Where a cell's formula leads; empty if nowhere. A target that is computed is known only if the cell shows it. */
export function formulaLink(formula: string, cellText: string): string {
  const call = HYPERLINK.exec(formula);
  if (!call || cellText.trim() === '') return '';
  return unquoted(call[1]) ?? (/^https?:\/\/\S+$/i.test(cellText.trim()) ? cellText : '');
}
