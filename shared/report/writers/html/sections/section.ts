import { grouped } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';

export interface Section {
  id: string;
  title: string;
  count?: number;
  /** Colours the count, where it asks for attention. */
  tone?: 'bad' | 'warn';
  lead?: Content;
  body: Content;
}

export const hasContent = ({ count }: Section): boolean => count !== 0;

function renderCount({ count, tone }: Pick<Section, 'count' | 'tone'>): Content {
  return count !== undefined && html` <span class="count ${tone}">${grouped(count)}</span>`;
}

export function renderSection(section: Section): Markup {
  const { id, title, lead, body } = section;
  return html`<section id="${id}" aria-labelledby="${id}-title">
<h2 id="${id}-title">${title}${renderCount(section)}</h2>
${lead && html`<p class="lead">${lead}</p>`}${body}
</section>`;
}

export function renderSectionLink(section: Omit<Section, 'body'>): Markup {
  return html`<a href="#${section.id}">${section.title}${renderCount(section)}</a>`;
}

/** One of a section's several lists, folded under a line that sums it up. */
export function renderFold(name: Content, note: Content, count: number, list: Markup, isOpen = false): Markup {
  return html`<details class="fold"${isOpen && ' open'}><summary><b>${name}</b><span class="note">${note}</span><span class="total">${grouped(count)}</span></summary>${list}</details>`;
}
