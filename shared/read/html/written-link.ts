import type { Link } from '../../model/link.ts';
import { excerpt } from '../excerpt.ts';
import type { LinkResolver } from '../link-resolver.ts';
import type { Article } from './quoted-articles.ts';

const TEXT_LENGTH = 200;

export function linkText(text: string): string {
  return text === '' ? text : excerpt(text, TEXT_LENGTH);
}

/** A link as the page has it. It is resolved once the page's `<base>` is known. */
export class WrittenLink {
  nofollow = false;
  /** The `Region` of an `a` or `area` that is shown. */
  region: number | null = null;
  /** A browser loads it with the page. */
  isLoaded = false;
  /** A picture's fragment is mostly a hook for styles (`#only-dark`), and one in CSS need not be an id. */
  ignoresFragment = false;
  /** It is a `use` of a symbol in the page itself. */
  isOwnIcon = false;
  isAlias = false;
  isMarkedMissing = false;
  article: Article | null = null;
  visibleText = '';
  private imageLabel = '';
  private isFull = false;

  /** `label` is its own `alt`, `aria-label` or `title`. */
  constructor(
    readonly value: string,
    readonly line: number,
    private readonly label: string,
  ) {}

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
    this.imageLabel ||= linkText(label);
  }

  resolve(resolver: LinkResolver): Link | null {
    const link = resolver.resolve(this.value, this.line, this.text());
    if (link === null) return null;
    if (this.ignoresFragment) link.fragment = '';
    if (this.nofollow) link.nofollow = true;
    if (this.isLoaded) link.isLoaded = true;
    if (this.isAlias) link.isAlias = true;
    if (this.isMarkedMissing) link.isMarkedMissing = true;
    return link;
  }

  text(): string {
    return linkText(this.visibleText) || this.imageLabel || linkText(this.label);
  }
}
