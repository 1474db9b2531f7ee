import { decodeHTMLStrict } from 'entities/decode';

/** One character, escaped once or more for a URL, HTML or JSON. */
const ESCAPE =
  /(?:&|%26|\\u0026)(?:amp;)*(#x[\da-f]+|#\d+|[a-z]+);|\\+u([\da-f]{4})|(?:\\|%5C)+(["/]|%2[2F])|%(?:25)*([\da-f]{2})|\\\\+|\+/gi;
const IN_HOST = /(?:https?:|["'=(])\/\/(?:[^\s/"<>]*@)?[\w.-]*$/i;
const BEFORE_HOST = /^[^\s/"<>?]*@/;
/** Of a value that was cut short, this much is no chance likeness. */
const TELLING_START = 12;
const HASHES = 2 ** 14;

/** Takes every escape off. A `+` and a space become the same. */
function unescaped(text: string, onEscape?: (at: number, length: number, plain: string) => void): string {
  return text.replace(ESCAPE, (written, entity, unit, slashed, byte, at): string => {
    const code = unit ?? byte ?? slashed?.slice(1);
    const named = entity ? decodeHTMLStrict(`&${entity};`) : (slashed ?? written[0]);
    const plain = (code ? String.fromCharCode(Number.parseInt(code, 16)) : named).replace('+', ' ');
    onEscape?.(at, written.length, plain);
    return plain;
  });
}

const hashAt = (text: string, at: number): number =>
  (text.charCodeAt(at) * 7919 + text.charCodeAt(at + 1) * 89 + text.charCodeAt(at + 2)) & (HASHES - 1);

export interface Sought<Value> {
  value: Value;
  /** This must stand in front, and stays. */
  after: string;
  /** It is not found inside a longer word or number. */
  isWord: boolean;
}

/** Finds any of many texts, however they are escaped, in time that does not grow with their number. */
export class SpellingIndex<Value> {
  private readonly entries = new Map<string, Sought<Value>>();
  private readonly starts = new Map<string, string>();
  /** By the hash of an entry's first characters, longest first. */
  private readonly lengths: (number[] | undefined)[] = [];

  /** The first entry for a text stays. Gives a function that takes this one out again. */
  add(text: string, entry: Sought<Value>): () => void {
    const key = unescaped(entry.after + text);
    if (this.entries.has(key)) return () => {};
    const [hash, start] = [hashAt(key, 0), key.slice(0, TELLING_START)];
    // Most crawls have no secret, and need no table.
    this.lengths.length = HASHES;
    this.entries.set(key, entry);
    if (!entry.isWord) this.starts.set(start, key);
    this.lengths[hash] = [...new Set(this.lengths[hash]).add(key.length)].sort((a, b) => b - a);
    return () => this.entries.delete(key) && this.starts.delete(start);
  }

  /** Leaves hosts' names alone. With `takesCut`, the start of an entry is replaced too. */
  replace(text: string, name: (value: Value, written: string, before: string) => string, takesCut = false): string {
    if (this.entries.size === 0) return text;
    // Where each escape ends in `plain`, and how much longer `text` is up to there.
    const [ends, shifts] = [[0], [0]];
    const plain = unescaped(text, (at, length, character) => {
      ends.push(at - (shifts.at(-1) as number) + character.length);
      shifts.push((shifts.at(-1) as number) + length - character.length);
    });
    let [result, copied, passed] = ['', 0, 0];
    const inText = (at: number): number => {
      while ((ends[passed + 1] ?? at + 1) <= at) passed++;
      return at + (shifts[passed] as number);
    };
    for (let at = 0; at < plain.length; at++) {
      const found = this.lengths[hashAt(plain, at)] && this.entryAt(plain, at, takesCut);
      if (!found) continue;
      const [start, end] = [inText(at + unescaped(found.after).length), inText(found.end)];
      result += text.slice(copied, start) + name(found.value, text.slice(start, end), text.charAt(start - 1));
      [copied, at] = [end, found.end - 1];
    }
    return result + text.slice(copied);
  }

  private entryAt(plain: string, at: number, takesCut: boolean): (Sought<Value> & { end: number }) | undefined {
    const keys = this.lengths[hashAt(plain, at)]?.map((length) => plain.slice(at, at + length));
    const cut = takesCut ? this.starts.get(plain.slice(at, at + TELLING_START)) : undefined;
    const key = keys?.find((one) => this.entries.has(one)) ?? cut ?? '';
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    let end = at;
    while (end - at < key.length && plain[end] === key[end - at]) end++;
    if (entry.isWord && /[a-z\d]/i.test((entry.after ? '' : plain.charAt(at - 1)) + plain.charAt(end)))
      return undefined;
    const isHost =
      IN_HOST.test(plain.slice(Math.max(0, at - 300), at)) && !BEFORE_HOST.test(plain.slice(end, end + 300));
    return isHost ? undefined : { ...entry, end };
  }
}
