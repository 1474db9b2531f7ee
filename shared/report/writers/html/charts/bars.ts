import { grouped } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';

export interface Bar {
  label: string;
  value: number;
  tone?: 'good' | 'bad' | 'warn' | 'quiet';
}

/** Percent. One dead link among a million must still be seen. */
const THINNEST = 0.8;

function percent(share: number): string {
  return `${share.toFixed(2)}%`;
}

/** A table with a bar in each row: the text keeps its size on a phone, and a screen reader gets the numbers. */
export function renderBars(title: string, bars: Bar[], format: (value: number) => string): Content {
  if (bars.length === 0) return null;
  const most = Math.max(...bars.map(({ value }) => value));
  const rows = bars.map(({ label, value, tone }) => {
    const width = percent(value && Math.max(THINNEST, (100 * value) / most));
    return html`<tr><th scope="row">${label}</th><td><svg aria-hidden="true"><rect class="${tone ?? 'plain'}" width="${width}" height="100%" rx="2"/></svg></td><td>${format(value)}</td></tr>`;
  });
  return html`<figure class="card"><figcaption>${title}</figcaption><table class="bars" aria-label="${title}">${rows}</table></figure>`;
}

/** One bar, divided among the parts of a whole. */
export function renderShares(all: Bar[]): Markup {
  const parts = all.filter(({ value }) => value > 0);
  const whole = parts.reduce((sum, { value }) => sum + value, 0);
  let start = 0;
  const rectangles = parts.map(({ value, tone }) => {
    const width = THINNEST + ((100 - THINNEST * parts.length) * value) / whole;
    start += width;
    return html`<rect class="${tone}" x="${percent(start - width)}" width="${percent(width)}" height="100%"/>`;
  });
  const legend = parts.map(
    ({ label, value, tone }) => html`<li class="${tone}"><b>${grouped(value)}</b> ${label}</li>`,
  );
  return html`<div class="shares"><svg aria-hidden="true">${rectangles}</svg><ul aria-label="All URLs by outcome">${legend}</ul></div>`;
}
