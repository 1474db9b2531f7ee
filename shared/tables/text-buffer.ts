/**
 * Text that is collected outside the JavaScript heap. As strings it would live long enough to become old garbage, of
 * which V8 allows several times the live heap. Plain data, so that a checkpoint can hold it in a map.
 */
export interface TextBuffer {
  bytes: Buffer;
  length: number;
}

export const newTextBuffer = (): TextBuffer => ({ bytes: Buffer.alloc(0), length: 0 });

export function appendText(buffer: TextBuffer, text: string): void {
  const needed = buffer.length + Buffer.byteLength(text);
  if (needed > buffer.bytes.length) {
    const grown = Buffer.alloc(2 * needed);
    buffer.bytes.copy(grown, 0, 0, buffer.length);
    buffer.bytes = grown;
  }
  buffer.length += buffer.bytes.write(text, buffer.length);
}

/** Gives a copy of the text's bytes, and keeps the room for more. */
export function takeText(buffer: TextBuffer): Buffer {
  const taken = Buffer.from(buffer.bytes.subarray(0, buffer.length));
  // A checkpoint leaves out the zeros at the end.
  buffer.bytes.fill(0, 0, buffer.length);
  buffer.length = 0;
  return taken;
}
