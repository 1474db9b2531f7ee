import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { access, chmod, chown, constants, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { decodeHTMLAttribute } from 'entities/decode';
import { writeDurably } from '../local/durable-file.ts';
import { decodeMarkup } from '../read/decode-text.ts';
import { moveFile, removeFile } from '../storage/held-file.ts';
import { cssLinks, htmlLinks } from './syntax/html-links.ts';
import { markdownLinks, unescapedMarkdown } from './syntax/markdown-links.ts';
import { rstLinks, unescapedRst } from './syntax/rst-links.ts';
import { LINE, type SourceLink } from './syntax/source-link.ts';

const SYNTAXES: [RegExp, (text: string) => SourceLink[]][] = [
  [/\.(md|markdown)$/i, (text) => markdownLinks(text, false)],
  [/\.mdx$/i, (text) => markdownLinks(text, true)],
  [/\.(rst|rest)$/i, rstLinks],
  [/\.(x|s)?html?$/i, htmlLinks],
  [/\.s?css$/i, cssLinks],
];

const BASE = /<base\s[^<>]*href\s*=\s*["']?([^\s"'>{]+)/i;

export const isSourceFile = (path: string): boolean => SYNTAXES.some(([ending]) => ending.test(path));

export interface Replacement extends Pick<SourceLink, 'start' | 'end'> {
  text: string;
}

/** A source file as text from which its bytes come back as they were, whatever its encoding. */
export class SourceFile {
  /** With any byte order mark. In a legacy encoding, each byte is one character. */
  readonly text: string;
  /** That of an HTML file's `<base>`, or empty. */
  readonly baseHref: string;
  private encoding?: string;
  private readonly held: 'utf8' | 'utf16le' | 'latin1';
  private readonly isBigEndian: boolean;
  private lineStarts?: number[];

  /** `path` is from the folder's top, with `/` between names. */
  constructor(
    readonly path: string,
    readonly bytes: Buffer,
  ) {
    const wide = bytes.length % 2 === 0 ? getBOMEncoding(bytes) : null;
    this.isBigEndian = wide === 'utf-16be';
    this.held = wide?.startsWith('utf-16') ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
    this.text = this.inOrder(bytes).toString(this.held);
    this.baseHref = (/html?$/i.test(path) && BASE.exec(this.text.slice(0, 20_000))?.[1]) || '';
  }

  get isUnicode(): boolean {
    return this.held !== 'latin1';
  }

  links(): SourceLink[] {
    return SYNTAXES.find(([ending]) => ending.test(this.path))?.[1](this.text) ?? [];
  }

  /** What a piece of `text` says. */
  decoded(piece: string): string {
    if (this.isUnicode || !/\P{ASCII}/u.test(piece)) return piece;
    this.encoding ??= decodeMarkup(this.bytes, null).encoding;
    return legacyHookDecode(Buffer.from(piece, 'latin1'), this.encoding);
  }

  /** A link without the escapes of its place. */
  linkValue({ start, end, syntax }: SourceLink): string {
    const written = this.decoded(this.text.slice(start, end));
    if (syntax === 'markdown') return unescapedMarkdown(written);
    if (syntax === 'rst') return unescapedRst(written);
    return syntax === 'attribute' ? decodeHTMLAttribute(written) : written;
  }

  lineAt(offset: number): number {
    this.lineStarts ??= Array.from(this.text.matchAll(LINE), ({ index }) => index);
    return this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  }

  /** Takes replacements in their order. */
  replaced(replacements: Replacement[]): Buffer {
    const pieces = replacements.map(
      ({ start, text }, index) => this.text.slice(replacements[index - 1]?.end, start) + text,
    );
    return this.inOrder(Buffer.from(pieces.join('') + this.text.slice(replacements.at(-1)?.end), this.held));
  }

  /** Replaces the file whole, or not at all. `root` and `path` hold no symbolic link. */
  async write(root: string, bytes: Buffer): Promise<void> {
    const path = join(root, this.path);
    const draft = join(dirname(path), `.sitecensus-${randomUUID()}`);
    await access(path, constants.W_OK);
    try {
      const { mode, uid, gid } = await stat(path);
      await writeDurably(draft, 'wx', [bytes]);
      // Only root may give a file away.
      await chown(draft, uid, gid).catch(() => {});
      await chmod(draft, mode);
      if (!this.bytes.equals(await readFile(path))) throw new Error('it was changed meanwhile');
      await moveFile(draft, path);
    } finally {
      await removeFile(draft);
    }
  }

  private inOrder(bytes: Buffer): Buffer {
    return this.isBigEndian ? Buffer.from(bytes).swap16() : bytes;
  }
}
