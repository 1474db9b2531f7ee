/** Enough for most pages. */
const spare = new Uint16Array(1 << 18);

/**
 * A text's UTF-16 code units, which last until the next call. A page's text is cut and joined from pieces, and on such
 * a string `charCodeAt` takes longer than the copy does.
 */
export function codeUnits(text: string): Uint16Array {
  const units = text.length <= spare.length ? spare.subarray(0, text.length) : new Uint16Array(text.length);
  Buffer.from(units.buffer).write(text, 'utf16le');
  return units;
}
