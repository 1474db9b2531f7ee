import { excerpt } from '../excerpt.ts';

export const TEXT_LENGTH = 200;

export function linkText(text: string): string {
  return text === '' ? text : excerpt(text, TEXT_LENGTH);
}

/** A link as the page has it. It is resolved once the page's `<base>` is known. */
export class WrittenLink {
  /** Its own `alt`, `aria-label` or `title`. */
  private readonly label: string;
  nofollow = false;
  /** The `Region` of an `a` or `area` that is shown. */
  region: number | null = null;
  /** A browser loads it with the page. */
  isResource = false;
  /** A picture's fragment is mostly a hook for styles (`#only-dark`), and one in CSS need not be an id. */
  ignoresFragment = false;
  private imageLabel = '';
  private visibleText = '';
  private isFull = false;
  /** Its visible text, from a reader that has put it on one line already. */
  wholeText = '';

  /** `label` has been through `linkText`. */
  constructor(
    readonly value: string,
    readonly line: number,
    label: string,
  ) {
    this.label = label;
  }

  addText(text: string): void {
    if (this.isFull) return;
    this.visibleText += text;
    if (this.visibleText.length <= TEXT_LENGTH * 2) return;
    // Indentation must not use up the room.
    const line = excerpt(this.visibleText, TEXT_LENGTH + 2);
    this.isFull = line.length > TEXT_LENGTH;
    this.visibleText = /\s/.test(text.slice(-1)) ? `${line} ` : line;
  }

  addImage(label: string): void {
    this.imageLabel ||= label;
  }

  shownText(): string {
    return this.wholeText || this.visibleText;
  }

  text(): string {
    return this.wholeText || linkText(this.visibleText) || this.imageLabel || this.label;
  }
}
