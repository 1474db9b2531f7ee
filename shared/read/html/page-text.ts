import type { Markup } from './markup.ts';
import type { OpenElement } from './open-elements.ts';
import { Region } from './regions.ts';
import { TextBuffer } from './text-buffer.ts';
import type { WrittenLink } from './written-link.ts';

/** A stretch of the buffer, in a list that is in reading order. */
interface Span {
  start: number;
  end: number;
  region: number;
  next: Span | null;
}

/** A place where text goes on. Each table has its own, because stray text inside a table shows before it. */
export interface TextFlow {
  last: Span;
  endsInBreak: boolean;
}

/** What a page shows: which text follows which, and which region and link each piece belongs to. */
export class PageText {
  private readonly first: Span = { start: 0, end: 0, region: 0, next: null };
  readonly body: TextFlow = { last: this.first, endsInBreak: false };
  private readonly buffer: TextBuffer;
  private readonly inLinks: { link: WrittenLink; start: number; end: number }[] = [];
  /** Something other than white space is shown. */
  hasInk = false;

  constructor(markup: Markup) {
    this.buffer = new TextBuffer(markup);
  }

  /** Adds a stretch of the page, and says whether it has more than white space. */
  add(place: OpenElement, start: number, end: number, hasEntities: boolean): boolean {
    const { flow } = place;
    if (flow === null) return false;
    const from = this.buffer.length;
    const hasInk = this.buffer.add(start, end, hasEntities);
    this.extend(flow, from, place.region);
    if (place.link !== null) this.extendLink(place.link, from);
    flow.endsInBreak = false;
    this.hasInk ||= hasInk;
    return hasInk;
  }

  partWords({ flow, link }: OpenElement): void {
    if (flow === null || (flow.endsInBreak && link === null)) return;
    const from = this.buffer.length;
    this.buffer.addSpace();
    if (!flow.endsInBreak) this.extend(flow, from, flow.last.region);
    if (link !== null) this.extendLink(link, from);
    flow.endsInBreak = true;
  }

  /** What the outer flow gets until the table ends comes before the table. */
  beginTable({ last }: TextFlow): TextFlow {
    const { length } = this.buffer;
    last.next = { start: length, end: length, region: last.region, next: last.next };
    return { last: last.next, endsInBreak: false };
  }

  /** Gives the links their text too. Only `main` is own content, if there is one. */
  finish(hasMain: boolean): { text: string; ownText: string } {
    const written = this.buffer.finish();
    for (const { link, start, end } of this.inLinks) link.addText(written.slice(start, end));
    const isOwn = (region: number): boolean => !(region & Region.frame) && (!hasMain || (region & Region.main) !== 0);
    return { text: this.join(written, () => true), ownText: this.join(written, isOwn) };
  }

  /** Spans that touch are cut out as one, so that most pages' text is not copied. */
  private join(written: string, isWanted: (region: number) => boolean): string {
    let text = '';
    let start = 0;
    let end = 0;
    for (let span: Span | null = this.first; span !== null; span = span.next) {
      const isLeftOut = !isWanted(span.region);
      if (isLeftOut || span.start !== end) {
        if (end > start) text += written.slice(start, end);
        if (isLeftOut && text !== '') text += ' ';
        start = isLeftOut ? span.end : span.start;
      }
      end = span.end;
    }
    return text + written.slice(start, end);
  }

  private extend(flow: TextFlow, start: number, region: number): void {
    const { last } = flow;
    const end = this.buffer.length;
    if (last.end === start && last.region === region) {
      last.end = end;
    } else {
      last.next = { start, end, region, next: last.next };
      flow.last = last.next;
    }
  }

  private extendLink(link: WrittenLink, start: number): void {
    const { inLinks } = this;
    const last = inLinks.length > 0 ? inLinks[inLinks.length - 1] : undefined;
    if (last?.link === link && last.end === start) last.end = this.buffer.length;
    else inLinks.push({ link, start, end: this.buffer.length });
  }
}
