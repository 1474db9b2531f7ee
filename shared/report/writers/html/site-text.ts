import { html, type Markup } from './markup.ts';

/**
 * Text that cannot reorder what stands around it. A directional override is spelt out, since it disguises the text
 * itself. Isolates and paragraph breaks go, since a stray one would end the isolation (UAX #9, X6a and X8).
 */
export function defused(text: string): string {
  return text
    .replace(/[\u202d\u202e]/g, (override) => `[U+${override.charCodeAt(0).toString(16).toUpperCase()}]`)
    .replace(/[\u2066-\u2069]/g, '')
    .replace(/[\p{Cc}\u2029]/gu, ' ');
}

/** A title, a link's text or a word, in its own direction. */
export const siteText = (text: string): Markup => html`<bdi>${defused(text)}</bdi>`;
