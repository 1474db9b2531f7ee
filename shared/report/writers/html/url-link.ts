import { html, type Markup } from './markup.ts';

const LONGEST_SHOWN = 240;

/** Letters of any script are shown as letters. What could disguise a URL, such as a bidi control, stays encoded. */
export function readable(url: string): string {
  return url.replace(/(%[89a-f][\da-f])+/gi, (encoded) => {
    try {
      const text = decodeURIComponent(encoded);
      return /[\p{C}\p{Z}\p{DI}]/u.test(text) ? encoded : text;
    } catch {
      return encoded;
    }
  });
}

/** The URL as shown: from its path on, if it is at the site's main `origin`. */
export function shortUrl(url: string, origin: string): string {
  const text = readable(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** Only http and https URLs become links; a crawled site chooses these strings. */
export function urlLink(url: string, origin: string): Markup {
  const text = shortUrl(url, origin);
  return /^https?:\/\//i.test(url) && URL.canParse(url)
    ? html`<a class="url" href="${url}">${text}</a>`
    : html`<span class="url">${text}</span>`;
}
