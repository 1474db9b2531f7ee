import { excerpt } from './excerpt.ts';

const TEXT_LENGTH = 200;

/** A link as the page has it. It is resolved once the page's `<base>` is known. */
export class WrittenLink {
  readonly value: string;
  readonly line: number;
  /** Its own `alt`, `aria-label` or `title`. */
  private readonly label: string;
  private imageLabel = '';
  private visibleText = '';

  constructor(value: string, line: number, label = '') {
    this.value = value;
    this.line = line;
    this.label = label;
  }

  addText(text: string): void {
    if (this.visibleText.length > TEXT_LENGTH * 2) return;
    this.visibleText += text;
    // Indentation must not use up the room.
    if (this.visibleText.length > TEXT_LENGTH * 2) {
      const line = this.visibleText.replace(/\s+/g, ' ');
      this.visibleText = line.length > TEXT_LENGTH + 1 ? line.padEnd(TEXT_LENGTH * 2 + 1) : line;
    }
  }

  addImage(label: string): void {
    this.imageLabel ||= excerpt(label, TEXT_LENGTH);
  }

  text(): string {
    return excerpt(this.visibleText, TEXT_LENGTH) || this.imageLabel || excerpt(this.label, TEXT_LENGTH);
  }
}
