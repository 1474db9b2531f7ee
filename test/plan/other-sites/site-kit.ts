import { answer, movedTo, range, typed } from '../../support/site.ts';

// A sample is a function of `host`, which serves some pages on a host of their own and gives its origin. It returns the link.

export const prose = (topic, sentences = 40) =>
  range(sentences, (index) => `<p>Remark ${index} on ${topic} adds one more detail for the reader.</p>`).join('');

export const page = (title, body, head = '') =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>`;

/** In a theme, with a menu and a footer. */
export const themed = (title, body, head = '') =>
  page(
    title,
    `<nav><a href="/">Start</a> <a href="/news/">News</a> <a href="/team/">Team</a></nav><main>${body}</main><footer>© 2026</footer>`,
    head,
  );

export const HOME = themed('Harbour Trust', `<h1>Harbour Trust</h1>${prose('the harbour')}`);
export const GONE = answer(404, { 'content-type': 'text/html' }, page('Not Found', 'Not Found'));

/** A link to `path` on one host with these pages. */
export const at = (path, pages) => async (host) => (await host(pages)) + path;
/** The host shows one thing for every path. */
export const always = (path, shown) => at(path, { '*': shown });
/** The host has a home page, and shows or does one thing for every other path. */
export const otherwise = (path, shown, more = {}) => at(path, { '/': HOME, '*': shown, ...more });

/** The host sends every path to a second one. `to` gives the path there. */
export const forwarded =
  (path, pages, to, status = 302) =>
  async (host) => {
    const target = await host(pages);
    return (await host({ '*': ({ url }) => movedTo(target + to(url), status) })) + path;
  };

export const inCharset = (charset, bytes) => typed(`text/html; charset=${charset}`, bytes);

let serial = 0;
/** Another one each time. */
export const oneOf = (...choices) => choices[serial++ % choices.length];
export const token = () => `${(++serial * 2654435761).toString(16)}a7`;
