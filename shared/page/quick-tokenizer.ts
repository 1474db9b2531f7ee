import { Tokenizer } from 'htmlparser2';

interface Position {
  buffer: string;
  /** In the whole input, of which `buffer` is the part from `offset` on. */
  index: number;
  offset: number;
}

/**
 * htmlparser2's tokenizer, skipping over text and attribute values with `indexOf` instead of its own loop. That
 * replaces a private method, so the package's version is pinned.
 */
export class QuickTokenizer extends Tokenizer {}

Object.assign(QuickTokenizer.prototype, {
  fastForwardTo(this: Position, code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index - this.offset + 1);
    this.index = this.offset + (found < 0 ? this.buffer.length - 1 : found);
    return found >= 0;
  },
});
