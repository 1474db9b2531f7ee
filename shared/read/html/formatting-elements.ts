import { OpenElement, type OpenElements } from './open-elements.ts';
import type { Tag } from './tags.ts';

/** These bound the work for one tag. The standard has like limits, of 3 equal elements and 8 blocks. */
const MAX_REMEMBERED = 8;
const MAX_MISNESTED = 16;

/**
 * `a`, `b`, `font` and the like last until their own end tag, across blocks (HTML, "list of active formatting
 * elements"). That decides how far a link's text and a `hidden` attribute reach.
 */
export class FormattingElements {
  private readonly active: OpenElement[] = [];

  constructor(private readonly stack: OpenElements) {}

  remember(element: OpenElement): void {
    const count = this.active.push(element);
    const oldest = count - 1 - MAX_REMEMBERED;
    if (oldest >= 0 && this.active[oldest]?.formattingDepth === element.formattingDepth) this.forget(oldest);
  }

  /** Drops those that began in a table cell, or the like, that has ended. */
  forgetEnded(): void {
    const { active, stack } = this;
    while (
      active.length > 0 &&
      (active[active.length - 1] as OpenElement).formattingDepth > stack.top.formattingDepth
    ) {
      active.pop();
    }
  }

  /** Some are to be opened again. */
  get isPending(): boolean {
    const { active } = this;
    return active.length > 0 && this.isInterrupted(active[active.length - 1] as OpenElement);
  }

  /** Opens again those that the end of a block has closed. */
  reopen(): void {
    if (!this.isPending) return;
    const { active, stack } = this;
    let index = active.length;
    while (index > 0 && this.isInterrupted(active[index - 1] as OpenElement)) index--;
    for (; index < active.length; index++) {
      const { tag, isHidden, ownLink } = active[index] as OpenElement;
      const copy = new OpenElement(tag, isHidden, ownLink);
      stack.push(copy);
      active[index] = copy;
      if (ownLink && copy.flow?.endsInBreak) stack.text.partWords(copy);
    }
  }

  /** Handles an end tag. False if no such element is remembered. */
  end(tag: Tag): boolean {
    const { active, stack } = this;
    for (let index = active.length - 1; index >= 0; index--) {
      const element = active[index] as OpenElement;
      if (element.formattingDepth !== stack.top.formattingDepth) break;
      if (element.tag !== tag) continue;
      if (element.isOpen && element.depth < stack.top.scopeDepth) return true;
      this.forget(index);
      if (element.isOpen) this.close(element);
      return true;
    }
    return false;
  }

  private isInterrupted(element: OpenElement): boolean {
    return !element.isOpen && element.formattingDepth === this.stack.top.formattingDepth;
  }

  private forget(index: number): void {
    if (index === this.active.length - 1) this.active.pop();
    else this.active.splice(index, 1);
  }

  /** Blocks that began inside the element stay open, and move out of it (the "adoption agency algorithm"). */
  private close(element: OpenElement): void {
    const { stack } = this;
    const { specialDepth } = stack.top;
    if (specialDepth < element.depth) {
      stack.closeFrom(element.depth);
    } else if (specialDepth - element.depth <= MAX_MISNESTED) {
      stack.closeFrom(specialDepth + 1);
      stack.remove(element);
    }
  }
}
