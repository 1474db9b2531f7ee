import { excerpt } from '../excerpt.ts';
import { Attribute, type TagAttributes } from './attributes.ts';

const SOURCE_LENGTH = 100;
/** HTML Accessibility API Mappings, "img Element Accessible Name Computation". */
const NAMES = [Attribute['aria-labelledby'], Attribute['aria-label'], Attribute.title];

/** Whether a screen reader would meet this `img` and have no name for it. One of a single pixel only counts visits. */
export function isUnnamed(attributes: TagAttributes): boolean {
  if (attributes.has(Attribute.alt | Attribute.hidden) || NAMES.some((name) => attributes.keyword(name) !== ''))
    return false;
  if (attributes.keyword(Attribute['aria-hidden']) === 'true') return false;
  return (
    !/^(none|presentation)$/.test(attributes.keyword(Attribute.role)) &&
    !/^[01](px)?$/.test(attributes.keyword(Attribute.width))
  );
}

/** Enough to find it by, and no password. */
export function sourceOf(attributes: TagAttributes): string {
  const source =
    attributes.value(Attribute['data-src']) || attributes.value(Attribute.src) || attributes.value(Attribute.srcset);
  return (
    excerpt(source.replace(/^(\s*(?:https?:)?[/\\]{2})[^/\\?#]*@/i, '$1').replace(/\?.*/s, '?…'), SOURCE_LENGTH) ||
    '<img>'
  );
}
