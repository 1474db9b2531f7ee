import { aroundCode, linksBy, type SourceLink, spansOf } from './source-link.ts';

// A parser for browsers would stumble over templates, whose quotes stand inside an attribute's own.
const TEMPLATE = String.raw`\{\{[^\r\n]{0,500}?\}\}|\{%[^\r\n]{0,500}?%\}|<\?[^\r\n]{0,500}?\?>`;
const TAG_START = /<([a-z][\w:.-]*)(?=\s)|\{\{[<%]\s*[\w/-]+|\{%-?\s*include\s+\S+/gi;
const ATTRIBUTE = new RegExp(
  String.raw`[\s/]*(?:${TEMPLATE}|([^\s"'<>/=%}]+)(?:\s*=\s*\{?(?:"((?:${TEMPLATE}|[^"])*?)"|'((?:${TEMPLATE}|[^'])*?)'|([^\s"'<>]+))\}?)?)`,
  'dy',
);
const URL_ATTRIBUTE = /^(?:(?:xlink:)?href|(?:data-)?src|poster|data|to|link|url)$/i;
const SET_ATTRIBUTE = /^(?:data-|image)?srcset$/i;
const IN_SET = /(?:^|,\s+|\d[wx],)\s*([^\s,]\S*?)(?=,?(?:\s|$))/dg;
const CSS_URL = /url\(\s*(?:"([^"\r\n]*)"|'([^'\r\n]*)'|([^\s"'()]+))\s*\)|@import\s+["']([^"'\r\n]*)/dgi;
const CSS_COMMENT = /\/\*.*?(?:\*\/|$)/gs;
const STYLE = /(?<=<style\b[^<>]{0,200}>).*?(?=<\/style|$)/gis;
export const HTML_CODE = /<!--.*?(?:-->|$)|(?<=<(script|textarea)\b[^<>]{0,2000}>).*?(?=<\/\1|$)/gis;

const AFTER_BASE = /\{\{-?\s*(?:site\.(?:base)?url|\$?\.?site\.baseurl|base_url)\s*-?\}\}([^\s"'<>(){}]+)/dgi;
const FILTERED =
  /\{\{-?\s*["']([^"'\r\n]+)["']\s*\|\s*(?:(?:relative_|absolute_|(?:rel|abs)(?:lang)?)?url|prepend:\s*site\.baseurl)\b|\{\{-?\s*(?:rel|abs)(?:lang)?url\s+"([^"\r\n]+)"/dgi;
const REFERENCE =
  /\{\{[<%]\s*(?:rel)?ref\s+"?([^\s"#]*)(?:(#[^\s"]+)|"?\s*[>%]\}\}(#[^\s"'()<>]+))|\{%-?\s*(?:link|post_url)\s+(\S+)\s*-?%\}(#[^\s"'()<>]+)/dg;

const BEFORE_REFERENCE = /\{\{\s*site\.baseurl\s*\}\}(?=\{%-?\s*(?:link|post_url)\s+(\S+)\s*-?%\})/g;

export const cssLinks = (css: string): SourceLink[] =>
  aroundCode(css, spansOf(css, CSS_COMMENT), (text) => linksBy(text, CSS_URL, { syntax: 'quoted' }));

const shifted = (links: SourceLink[], by: number): SourceLink[] =>
  links.map((link) => ({ ...link, start: link.start + by, end: link.end + by }));

/** The paths that Jekyll's, Hugo's and MkDocs's templates complete. */
export function templateLinks(text: string): SourceLink[] {
  const references = Array.from(text.matchAll(REFERENCE), (match): SourceLink => {
    const [start = 0, end = 0] = match.indices?.[2] ?? match.indices?.[3] ?? match.indices?.[5] ?? [];
    return { start, end, syntax: 'quoted', file: match[1] ?? match[4] };
  });
  const fromTop = [AFTER_BASE, FILTERED].flatMap((pattern) =>
    linksBy(text, pattern, { syntax: 'quoted', isFromTop: true }),
  );
  const bases = Array.from(
    text.matchAll(BEFORE_REFERENCE),
    ({ index, 0: base, 1: file }): SourceLink => ({
      start: index,
      end: index + base.length,
      syntax: 'quoted',
      file,
      repeatsBase: true,
    }),
  );
  return [...fromTop, ...references, ...bases];
}

function linksInValue(name: string, value: string): SourceLink[] {
  if (SET_ATTRIBUTE.test(name)) return linksBy(value, IN_SET, { syntax: 'attribute' });
  if (name.toLowerCase() === 'style') return cssLinks(value);
  const [start, end] = [value.length - value.trimStart().length, value.trimEnd().length];
  if (URL_ATTRIBUTE.test(name)) return [{ start, end, syntax: 'attribute' }];
  return name === 'content' ? linksBy(value, /^(https?:\/\/\S+)$|^\d+;\s*url=(\S+)$/dgi, { syntax: 'attribute' }) : [];
}

/** The links in tags, components and shortcodes, and where those end. */
export function tagLinks(text: string): { links: SourceLink[]; tags: [number, number][] } {
  const [links, tags]: [SourceLink[], [number, number][]] = [[], []];
  let end = 0;
  for (const { index, 0: opening, 1: tag } of text.matchAll(TAG_START)) {
    if (index < end) continue;
    end = index + opening.length;
    ATTRIBUTE.lastIndex = end;
    for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
      const span = match.indices?.slice(2).find(Boolean);
      if (!span) continue;
      end = ATTRIBUTE.lastIndex;
      if (tag?.toLowerCase() !== 'base')
        links.push(...shifted(linksInValue(match[1] ?? '', text.slice(...span)), span[0]));
    }
    if (end > index + opening.length) tags.push([index, end]);
  }
  return { links, tags };
}

export function htmlLinks(source: string): SourceLink[] {
  return aroundCode(source, spansOf(source, HTML_CODE), (text) => [
    ...templateLinks(text),
    ...tagLinks(text).links,
    ...spansOf(text, STYLE).flatMap(([start, end]) => shifted(cssLinks(text.slice(start, end)), start)),
  ]);
}
