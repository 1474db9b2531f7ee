import { html, type Markup } from './markup.ts';

/** No language stacks so many marks on a letter, and they would tower over the lines above. */
export const unstacked = (text: string): string =>
  text.replace(/([\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]{3}|\p{M}{6})\p{M}+/gu, '$1…');

/**
 * Text that cannot reorder what stands around it. A directional override is spelt out, since it disguises the text
 * itself. Isolates and paragraph breaks go, since a stray one would end the isolation (UAX #9, X6a and X8).
 */
export function defused(text: string): string {
  return unstacked(text)
    .replace(/[\u202d\u202e]/g, (override) => `[U+${override.charCodeAt(0).toString(16).toUpperCase()}]`)
    .replace(/[\u2066-\u2069]/g, '')
    .replace(/[\p{Cc}\u2029]/gu, ' ');
}

/** A title, a link's text or a word, in its own direction. */
export const siteText = (text: string): Markup => html`<bdi>${defused(text)}</bdi>`;
