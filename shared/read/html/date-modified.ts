import { detach } from '../excerpt.ts';
import { Attribute, type TagAttributes } from './attributes.ts';

/** Open Graph's, Dublin Core's, and the names that site generators use. */
const META_NAME =
  /^(?:article:modified_time|og:updated_time|dc(?:terms)?\.(?:date\.)?modified|last[-_]?modified|datemodified)$/;
const IN_JSON_LD = /"dateModified"\s*:\s*"([^"]{4,40})"/;
const LONGEST_DATE = 40;

/** When a `meta` says that the page was last changed, as written. */
export function dateInMeta(attributes: TagAttributes): string | undefined {
  const name = attributes.keyword(Attribute.property) || attributes.keyword(Attribute.name);
  const isDate = name ? META_NAME.test(name) : /\sitemprop=["']?dateModified\b/.test(attributes.written());
  return (isDate && detach(attributes.value(Attribute.content).slice(0, LONGEST_DATE))) || undefined;
}

/** The same for structured data. */
export const dateInJsonLd = (json: string): string | undefined => detach(IN_JSON_LD.exec(json)?.[1] ?? '') || undefined;
