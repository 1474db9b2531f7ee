import type { OpenElement } from './open-elements.ts';
import { Trait } from './tags.ts';
import type { WrittenLink } from './written-link.ts';

/** An `article`, whose first heading may link to the page on which it was written. */
export interface Article {
  permalink: WrittenLink | null;
  /** Where that leads, once it is resolved. */
  url?: string;
}

/** Tells each link in which `article` it stands, since a blog's lists show the text of its posts. */
export class QuotedArticles {
  private open: { article: Article; element: OpenElement; heading: OpenElement | null } | null = null;
  private seenLinks = 0;

  constructor(private readonly links: WrittenLink[]) {}

  /** For an element that has just started. `link` is its own. */
  see(element: OpenElement, link: WrittenLink | null): void {
    const { links, open } = this;
    if (element.tag.name === 'article' && !open?.element.isOpen) {
      this.open = { article: { permalink: null }, element, heading: null };
      this.seenLinks = links.length;
    }
    if (!open?.element.isOpen) return;
    const { article } = open;
    if (element.tag.traits & Trait.heading) open.heading ??= element;
    if (link && open.heading?.isOpen && !link.value.startsWith('#')) article.permalink ??= link;
    if (open.heading && !open.heading.isOpen && !article.permalink) return;
    while (this.seenLinks < links.length) (links[this.seenLinks++] as WrittenLink).article = article;
  }
}
