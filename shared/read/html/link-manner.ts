import { Attribute, type TagAttributes } from './attributes.ts';

const NOFOLLOW = /(^|[\s,])nofollow($|[\s,])/i;
const METHODS = [Attribute['data-method'], Attribute['data-turbo-method']];
const ANY_METHOD = METHODS.reduce((all, one) => all | one);
const ASKS_FIRST = /confirm\w*\s*\(/i;

/** A script sends it as it would a form, as Rails and Turbo do. A GET of its URL would prove nothing. */
export function hasOtherMethod(attributes: TagAttributes): boolean {
  return attributes.has(ANY_METHOD) && METHODS.some((name) => !['', 'get'].includes(attributes.keyword(name)));
}

export const isNofollow = (attributes: TagAttributes): boolean =>
  attributes.has(Attribute.rel) && NOFOLLOW.test(attributes.value(Attribute.rel));

/** It asks for confirmation, or is a button. */
export function mayBeAction(attributes: TagAttributes): boolean {
  return (
    attributes.has(Attribute.confirm) ||
    attributes.keyword(Attribute.role) === 'button' ||
    (attributes.has(Attribute.onclick) && ASKS_FIRST.test(attributes.value(Attribute.onclick)))
  );
}
