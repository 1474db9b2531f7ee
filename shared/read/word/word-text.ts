import type { Document } from '../../model/document.ts';
import { DocumentLinks } from '../document-links.ts';
import { withoutInvisibles } from '../excerpt.ts';

interface Field {
  instruction: string;
  /** What it shows; `null` while its instruction is being read. */
  result: string | null;
  hasPicture?: boolean;
  /** Set for a link that is not written as a field. */
  target?: string;
}

const RESULT_LENGTH = 400;
const DEEPEST_FIELD = 64;
/** A place within the target, a tool tip, a frame (ECMA-376, 17.16.5.25), old Word's selection, and the formats. */
const SWITCHES_WITH_ARGUMENT = /^\\[lots*#@]$/i;

export const withAnchor = (target: string, anchor: string | undefined): string =>
  anchor && !target.includes('#') ? `${target}#${anchor}` : target;

/** Where a field leads, if it is a `HYPERLINK`. */
function targetOf(instruction: string): string | null {
  const [name = '', ...rest] = instruction.match(/"(?:\\["\\]|[^"])*"?|[^\s"]+/g) ?? [];
  if (name.toUpperCase() !== 'HYPERLINK') return null;
  const unquoted = (token = ''): string => token.replaceAll('"', '').replaceAll('\\\\', '\\');
  const target = rest.find(
    (token, index) => !/^\\.$/.test(token) && !SWITCHES_WITH_ARGUMENT.test(rest[index - 1] ?? ''),
  );
  return withAnchor(unquoted(target), unquoted(rest.find((_, index) => rest[index - 1]?.toLowerCase() === '\\l')));
}

/** Gathers what a Word file shows. Both formats write a field as its instruction and then its result, and nest them. */
export class WordText {
  readonly links: DocumentLinks;
  private hasPicture = false;
  private readonly pieces: string[] = [];
  private readonly fields: Field[] = [];

  constructor(url: string, hyperlinkBase: string) {
    this.links = new DocumentLinks(url, hyperlinkBase.trim());
  }

  add(text: string): void {
    const unfinished = this.fields.findLast(({ result }) => result === null);
    if (unfinished) {
      unfinished.instruction += text;
      return;
    }
    this.pieces.push(text);
    for (const field of this.fields) if ((field.result?.length ?? 0) < RESULT_LENGTH) field.result += text;
  }

  addPicture(): void {
    if (this.fields.some(({ result }) => result === null)) return;
    this.hasPicture = true;
    for (const field of this.fields) field.hasPicture = true;
  }

  /** With an instruction, what follows is the result. */
  beginField(instruction?: string, target?: string): void {
    if (this.fields.length === DEEPEST_FIELD) this.endField();
    this.fields.push({ instruction: instruction ?? '', result: instruction === undefined ? null : '', target });
  }

  beginResult(): void {
    const field = this.fields.at(-1);
    if (field) field.result ??= '';
  }

  endField(): void {
    const field = this.fields.pop();
    const target = field && (field.target ?? targetOf(field.instruction));
    // A link whose text is deleted or hidden can't be clicked.
    if (field && target && (field.result !== '' || field.hasPicture)) this.links.add(target, field.result ?? '');
  }

  /** A field that is left open must not swallow the next header or footnote. */
  endStory(): void {
    while (this.fields.length > 0) this.endField();
    this.add('\n');
  }

  toDocument(mimeType: string): Document {
    const text = withoutInvisibles(this.pieces.join(''));
    const unread = this.hasPicture && text.trim() === '' ? 'document-scanned' : undefined;
    return { links: this.links.list, text, isCutShort: this.links.isCutShort, unread, mimeType };
  }
}
