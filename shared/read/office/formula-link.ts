/** With its first argument, if that is one quoted text. OpenDocument parts arguments with `;`. */
const HYPERLINK = /\bHYPERLINK\(\s*(?:"((?:[^"]|""){0,8192})"\s*[,;)])?/i;

/** Where a cell's formula leads; empty if nowhere. Nothing is computed, so a target that is must be what the cell shows. */
export function formulaLink(formula: string, cellText: string): string {
  const call = HYPERLINK.exec(formula);
  if (!call || cellText.trim() === '') return '';
  return call[1]?.replaceAll('""', '"') ?? (/^https?:\/\/\S+$/i.test(cellText.trim()) ? cellText : '');
}
