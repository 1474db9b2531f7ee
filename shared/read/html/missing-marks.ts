import { SOFTWARE } from '../../url/software.ts';
import { Attribute, type TagAttributes } from './attributes.ts';
import type { OpenElement } from './open-elements.ts';
import type { PageNotes } from './page-notes.ts';
import { Region } from './regions.ts';
import type { WrittenLink } from './written-link.ts';

/** Finds the links in a page's own content that its wiki marks as leading to no page. */
export class MissingMarks {
  /** The last element whose links no editor wrote. */
  private generated: OpenElement | null = null;

  constructor(private readonly notes: PageNotes) {}

  /** For an element that has just started. `link` is its own. */
  see(element: OpenElement, attributes: TagAttributes, link: WrittenLink | null): void {
    const { notes } = this;
    // Each wiki's mark comes with one of these, and most other sites' links have neither.
    if (link && !notes.software && (link.nofollow || link.value.includes('?')))
      notes.software = SOFTWARE.find(({ missing }) => missing?.anywhere.test(attributes.written()));
    const marks = notes.software?.missing;
    if (!marks || this.generated?.isOpen || !(link || attributes.has(Attribute.id))) return;
    if (marks.notIn?.test(element.tag.name + attributes.written())) this.generated = element;
    else if (link && !(element.region & Region.frame)) link.isMarkedMissing = marks.link.test(attributes.written());
  }
}
