import { Attribute, type TagAttributes } from './attributes.ts';

const NOFOLLOW = /(^|[\s,])nofollow($|[\s,])/i;
const ASKS_FIRST = /confirm\w*\s*\(/i;

/** A script sends it as it would a form, as Rails and Turbo do. A GET of its URL would prove nothing. */
export function hasOtherMethod(attributes: TagAttributes): boolean {
  const isOther = (attribute: number): boolean => !['', 'get'].includes(attributes.keyword(attribute));
  return isOther(Attribute['data-method']) || isOther(Attribute.turboMethod);
}

export const isNofollow = (attributes: TagAttributes): boolean =>
  attributes.has(Attribute.rel) && NOFOLLOW.test(attributes.value(Attribute.rel));

/** It asks for confirmation, or is a button. */
export function mayBeAction(attributes: TagAttributes): boolean {
  return (
    attributes.has(Attribute.confirm) ||
    attributes.keyword(Attribute.role) === 'button' ||
    ASKS_FIRST.test(attributes.value(Attribute.onclick))
  );
}
