const PIECE_LENGTH = 1 << 20;

/**
 * Applies a replacement of single characters or of CRLF piece by piece. `String.replace` keeps all its matches at
 * once, which takes gigabytes on a page made of nothing else.
 */
export function inPieces(text: string, replace: (piece: string) => string): string {
  if (text.length <= PIECE_LENGTH) return replace(text);
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    if (text.startsWith('\r\n', end - 1)) end++;
    // Cloning flattens the result, which would otherwise stay a tree with a node for each match.
    pieces.push(structuredClone(replace(text.slice(start, end))));
  }
  return pieces.join('');
}
