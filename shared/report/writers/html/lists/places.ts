import { grouped, position } from '../../../wording.ts';
import type { ShownPlace } from '../../report-view.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import type { ShownRule } from './shown-findings.ts';

const PLACES_A_CLICK = 1000;

export const renderPosition = (place: ShownPlace): Markup => html`<span class="line">${position(place)}</span>`;

export const renderFile = (file?: string): Content => file && html`in <code>${siteText(file)}</code> `;

export function renderLinkText({ text }: ShownPlace, { textExplains }: ShownRule): Content {
  return text && (textExplains ? siteText(text) : html`<q>${siteText(text)}</q>`);
}

/** The first `wanted` as list items, and a button for more. `file` has the rest, also those that the report lacks. */
export function renderSome<Item>(
  { items, total }: { items: Item[]; total: number },
  wanted: number,
  render: (item: Item) => Content,
  file: string | null,
): Markup {
  // One more takes no more room than the button for it.
  const most = items.length === wanted + 1 ? items.length : wanted;
  const rest = total - Math.min(most, items.length);
  const next = Math.min(PLACES_A_CLICK, items.length - most);
  const inFile = file ? html`, in <code>${file}</code>` : ', not listed';
  const end =
    next > 0
      ? html`<button type="button" class="scripted" data-places="${most + next}">Show ${grouped(next)} more</button><span class="unscripted">and ${grouped(rest)} more${inFile}</span>`
      : html`and ${grouped(rest)} more${inFile}`;
  return html`<ul>${items.slice(0, most).map((item) => html`<li>${render(item)}</li>`)}${rest > 0 && html`<li>${end}</li>`}</ul>`;
}
