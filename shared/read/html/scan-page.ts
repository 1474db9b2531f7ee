import { originOf, pathOf } from '../../url/url-parts.ts';
import { LINKS_PER_FILE } from '../link-resolver.ts';
import { TagAttributes } from './attributes.ts';
import type { Lines } from './page-links.ts';
import { PageNotes } from './page-notes.ts';
import { LONGEST_BASE, OutputPart, RecordFlag, RecordKind, RecordSize } from './scan-records.ts';
import { dropScannerIfLarge, type Scanner, sharedScanner } from './scanner-instance.ts';
import { TAGS, type Tag, Trait } from './tags.ts';
import { linkText, WrittenLink } from './written-link.ts';

/** The scanner needs more memory than the general reader: a copy of the page, and its text in UTF-16. */
const LARGEST_PAGE = 16_000_000;
/** Runs do not count towards the limit on links. A link takes three bytes or more, so such a page stays within it. */
const LARGEST_PAGE_WITH_RUNS = 2.9 * LINKS_PER_FILE;

/** The scanner gives lines in the place of offsets. */
const GIVEN_LINES: Lines = { lineAt: (line) => line };
/** The scanner gives up on a `srcdoc`. */
const noLinks = (): WrittenLink[] => [];

/**
 * The fast path: reads a page of valid UTF-8 in WebAssembly, which needs no warm-up, and decodes only what is kept.
 * Null if the page has something odd, and so is for `PageParser`. Given the page's URL, it joins links into runs.
 */
export function scanPage(page: Uint8Array, isXhtml: boolean, url?: string): PageNotes | null {
  if (page.length > LARGEST_PAGE) return null;
  const scanner = sharedScanner();
  const start = scanner.exports.reserve(page.length);
  scanner.bytes.set(page, start);
  const parts = scanner.exports.scan(isXhtml);
  if (parts !== 0 && url !== undefined && page.length <= LARGEST_PAGE_WITH_RUNS) joinLinks(scanner, url);
  dropScannerIfLarge();
  return parts === 0 ? null : new ScannerOutput(scanner, parts / 4).read();
}

function joinLinks({ exports, bytes, base }: Scanner, url: string): void {
  const origin = originOf(url);
  // In a link to the page itself, Node's parser drops a route, a password and an empty query.
  if (url.length > LONGEST_BASE || url.includes('#') || origin.includes('@') || url.endsWith('?')) return;
  bytes.write(url, base, 'utf16le');
  exports.joinLinks(origin.length, origin.length + pathOf(url).lastIndexOf('/') + 1, url.length);
}

/** Turns the scanner's records into notes. A record is named by the index of its first field. */
class ScannerOutput {
  private readonly notes = new PageNotes(GIVEN_LINES, noLinks);
  private readonly values: string;
  private readonly linkTexts: string;
  private readonly attributes: TagAttributes;
  /** That of the last `a`, unless it is in a run. */
  private link: WrittenLink | null = null;
  /** Where the last run ended in each column. */
  private readonly runEnds = [0, 0, 0];
  private nextLine: number;
  private readonly columns: string[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly parts: number,
  ) {
    this.values = this.textOf(OutputPart.values);
    this.linkTexts = this.textOf(OutputPart.linkTexts);
    this.nextLine = this.startOf(OutputPart.runLines) / 4;
    this.attributes = new TagAttributes(this.values);
  }

  read(): PageNotes {
    const { notes } = this;
    const end = this.field(this.parts + 2 * OutputPart.records + 1) / 4;
    for (let at = this.startOf(OutputPart.records) / 4; at < end; ) {
      const kind = this.field(at);
      if (kind === RecordKind.run) at += this.readRun(at);
      else if (kind === RecordKind.link) at += this.readLink(at);
      else at += kind === RecordKind.tag ? this.readTag(at) : this.readText(at);
    }
    if (notes.showsText) notes.text = this.textOf(OutputPart.text);
    notes.mayHaveInvisibles = this.scanner.exports.hasInvisibles() !== 0;
    notes.anchors = this.textOf(OutputPart.anchors).split('\n');
    notes.anchors.pop();
    return notes;
  }

  private field(index: number): number {
    return this.scanner.words[index] as number;
  }

  private range(text: string, index: number): string {
    return text.slice(this.field(index), this.field(index + 1));
  }

  private startOf(part: number): number {
    return this.field(this.parts + 2 * part);
  }

  private textOf(part: number): string {
    return this.scanner.bytes.toString('utf16le', this.startOf(part), this.field(this.parts + 2 * part + 1));
  }

  private nextInColumn(column: number, run: number): string {
    const text = this.columns[column] ?? this.textOf(OutputPart.runUrls + column);
    const start = this.runEnds[column] as number;
    const end = this.field(run + 4 + column);
    this.columns[column] = text;
    this.runEnds[column] = end;
    return text.slice(start, end - 1);
  }

  // Each of the following gives its record's size.

  private readRun(at: number): number {
    const lines: number[] = [];
    while (this.nextLine < this.field(at + 7)) lines.push(this.field(this.nextLine++));
    this.notes.runs.push({
      position: this.notes.links.length,
      written: this.range(this.values, at + 2),
      urls: this.nextInColumn(0, at),
      texts: this.nextInColumn(1, at),
      fragments: this.nextInColumn(2, at),
      lines,
    });
    this.link = null;
    return this.field(at + 1);
  }

  private readLink(at: number): number {
    const label = linkText(this.range(this.linkTexts, at + 5));
    this.link = new WrittenLink(this.range(this.values, at + 2), this.field(at + 1), label);
    this.link.wholeText = this.range(this.linkTexts, at + 4);
    this.notes.addPlainLink(this.link);
    return RecordSize.link;
  }

  private readTag(at: number): number {
    const { notes, attributes } = this;
    const tag = TAGS[this.field(at + 2)] as Tag;
    const flags = this.field(at + 3);
    const isInNoscript = (flags & RecordFlag.isInNoscript) !== 0;
    const size = RecordSize.tag + RecordSize.attribute * this.field(at + 6);
    attributes.clear();
    for (let index = at + RecordSize.tag; index < at + size; index += RecordSize.attribute) {
      attributes.add(this.field(index), this.field(index + 1));
      attributes.addValue(this.field(index + 2), this.field(index + 3));
    }
    notes.textRole = 'content';
    if (tag.name === 'img' && flags & RecordFlag.isShown) notes.addImage(attributes, this.field(at + 1));
    const link = notes.addLinks(tag, attributes);
    if (tag.traits & Trait.noted)
      notes.note(tag, attributes, isInNoscript, flags & RecordFlag.isInLink ? this.link : null);
    if (link !== null && tag.name === 'a') {
      link.wholeText = this.range(this.linkTexts, at + 4);
      this.link = link;
    }
    return size;
  }

  private readText(at: number): number {
    const flags = this.field(at + 4);
    if (!(flags & RecordFlag.followsTag)) this.notes.textRole = 'content';
    this.notes.addText(this.range(this.values, at + 2), this.field(at + 1));
    return RecordSize.text;
  }
}
