import { unescape as percentDecode } from 'node:querystring';

/** What follows it is a text directive, which the browser takes out before it looks for an element. */
const DIRECTIVE = ':~:';

/** Most are such, and need no closer look. */
const PLAIN_NAME = /^(?!top$)[\w.-]+$/i;
const TOP = /^(?:top)?$/i;
/** A route, parameters, JSON, or a path that starts with a plain word. A heading such as `TCP/IP` is none. */
const SCRIPT_STATE = /^(?:[/!?]|[[{]["[{]|(?:[\w.-]*[?&])?[\w.[\]-]+=|[a-z][a-z\d-]*\/)/;

/** False for the top of the page and for a script's state, which need no element. */
export function needsAnchor(fragment: string): boolean {
  if (PLAIN_NAME.test(fragment)) return true;
  const name = decoded(withoutDirective(fragment));
  return !TOP.test(name) && !SCRIPT_STATE.test(name);
}

/** In an SVG file a fragment may also be a view, such as `svgView(viewBox(0,0,9,9))`, or a media fragment (`xywh=`, `t=`). */
export const namesSvgElement = (fragment: string): boolean => !/[(=]/.test(decoded(fragment));

/** The names of which a page must have one, as an `id` or `<a name>`. */
export function anchorSpellings(fragment: string): string[] {
  const written = withoutDirective(fragment);
  return decoded(written) === written ? [written] : [written, decoded(written)];
}

function decoded(text: string): string {
  return text.includes('%') ? percentDecode(text) : text;
}

function withoutDirective(fragment: string): string {
  const start = fragment.indexOf(DIRECTIVE);
  return start === -1 ? fragment : fragment.slice(0, start);
}
