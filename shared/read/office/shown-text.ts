import { type Document, MOST_UNPACKED, UnreadDocument } from '../../model/document.ts';
import type { DocumentProperties } from '../../model/document-properties.ts';
import { DocumentLinks } from '../document-links.ts';
import { withoutInvisibles } from '../excerpt.ts';
import { statedLanguage } from '../stated-properties.ts';

/** The formats that are read. */
export const MIME_TYPES = {
  doc: 'application/msword',
  docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  pptx: 'application/vnd.openxmlformats-officedocument.presentationml.presentation',
  odt: 'application/vnd.oasis.opendocument.text',
  ods: 'application/vnd.oasis.opendocument.spreadsheet',
  odp: 'application/vnd.oasis.opendocument.presentation',
};

/** The properties that a file keeps apart from its text. */
export interface Stated extends Pick<DocumentProperties, 'pages' | 'title' | 'modified'> {
  format: keyof typeof MIME_TYPES;
}

/** Office programs keep a language for each of three groups of scripts. */
type Languages = Partial<Record<'western' | 'asian' | 'complex', string | null>>;

interface Field {
  instruction: string;
  /** What it shows; `null` while its instruction is being read. */
  result: string | null;
  /** It shows something other than text. */
  isClickable?: boolean;
  /** Set for a link that is not written as a field. */
  target?: string;
}

const RESULT_LENGTH = 400;
const DEEPEST_FIELD = 64;
/** A place within the target, a tool tip, a frame (ECMA-376, 17.16.5.25), old Word's selection, and the formats. */
const SWITCHES_WITH_ARGUMENT = /^\\[lots*#@]$/i;
const ASIAN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
/** From Hebrew to Tibetan and Myanmar, and Khmer. */
const COMPLEX = /[\u0590-\u109f\u1780-\u17ff]/g;
const SAMPLE_LENGTH = 5000;

/** The language of the script in which most of a text's start is written. */
function languageOf(text: string, { western, asian, complex }: Languages): string | null {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const count = (letters: RegExp): number => sample.match(letters)?.length ?? 0;
  const half = count(/\p{L}/gu) / 2;
  return (count(ASIAN) > half ? asian : count(COMPLEX) > half ? complex : null) ?? western ?? null;
}

export const withAnchor = (target: string, anchor: string | undefined): string =>
  anchor && !target.includes('#') ? `${target}#${anchor}` : target;

/** Where a field leads; empty unless it is a `HYPERLINK`. */
function targetOf(instruction: string): string {
  const [name = '', ...rest] = instruction.match(/"(?:\\["\\]|[^"])*"?|[^\s"]+/g) ?? [];
  if (name.toUpperCase() !== 'HYPERLINK') return '';
  const unquoted = (token = ''): string => token.replaceAll('"', '').replaceAll('\\\\', '\\');
  const target = rest.find(
    (token, index) => !/^\\.$/.test(token) && !SWITCHES_WITH_ARGUMENT.test(rest[index - 1] ?? ''),
  );
  return withAnchor(unquoted(target), unquoted(rest.find((_, index) => rest[index - 1]?.toLowerCase() === '\\l')));
}

/** Gathers what an office file shows. Word writes a field as its instruction and then its result, and nests them. */
export class ShownText {
  /** The slide that is being read. */
  page = 1;
  hasForm = false;
  languages: Languages = {};
  private readonly links: DocumentLinks;
  private hasPicture = false;
  private length = 0;
  private readonly pieces: string[] = [];
  private readonly fields: Field[] = [];

  constructor(url: string, hyperlinkBase = '') {
    this.links = new DocumentLinks(url, hyperlinkBase.trim());
  }

  /** A place in the text, for `since`. */
  get position(): number {
    return this.pieces.length;
  }

  add(text: string): void {
    const unfinished = this.fields.findLast(({ result }) => result === null);
    if (unfinished) {
      unfinished.instruction += text;
      return;
    }
    this.grow(text.length);
    this.pieces.push(text);
    for (const field of this.fields) if ((field.result?.length ?? 0) < RESULT_LENGTH) field.result += text;
  }

  since(position: number): string {
    return this.pieces.slice(position).join('');
  }

  repeatSince(position: number, times: number): void {
    const text = this.since(position);
    if (text.trim() === '') return;
    this.grow(text.length * times);
    this.pieces.push(text.repeat(times));
  }

  addPicture(): void {
    if (this.fields.some(({ result }) => result === null)) return;
    this.hasPicture = true;
    this.markClickable();
  }

  markClickable(): void {
    for (const field of this.fields) field.isClickable = true;
  }

  /** The first that is named for each script stands. */
  noteLanguages(languages: Partial<Record<keyof Languages, string>>): void {
    for (const script of ['western', 'asian', 'complex'] as const)
      if (languages[script]) this.languages[script] ??= statedLanguage(languages[script]);
  }

  addLink(target: string, text: string): void {
    if (target !== '') this.links.add(target, text, this.page);
  }

  /** Its text follows, up to `endField`. */
  beginLink(target: string): void {
    this.beginField('', target);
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
    if (!field) return;
    this.hasForm ||= /^\s*FORM(TEXT|CHECKBOX|DROPDOWN)\b/i.test(field.instruction);
    // A link whose text is deleted or hidden can't be clicked.
    if (field.result !== '' || field.isClickable)
      this.addLink(field.target ?? targetOf(field.instruction), field.result ?? '');
  }

  /** A field that is left open must not swallow the next header or footnote. */
  endStory(): void {
    while (this.fields.length > 0) this.endField();
    this.add('\n');
  }

  toDocument(stated: Stated, isWhole = true): Document {
    const text = withoutInvisibles(this.pieces.join(''));
    const hasText = text.trim() !== '';
    const language = languageOf(text, this.languages);
    return {
      links: this.links.list,
      otherLinks: this.links.others,
      text,
      isCutShort: this.links.isCutShort,
      unread: !isWhole ? 'document-damaged' : this.hasPicture && !hasText ? 'document-scanned' : undefined,
      mimeType: MIME_TYPES[stated.format],
      properties: { ...stated, language, tagged: null, hasText, hasForm: this.hasForm },
    };
  }

  /** A sheet can show one long text in any number of cells. */
  private grow(characters: number): void {
    this.length += characters;
    if (this.length > MOST_UNPACKED) throw new UnreadDocument('document-too-large');
  }
}
