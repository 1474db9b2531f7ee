import { escapeUTF8 } from 'entities/escape';

/** What XML 1.0 (section 2.2) forbids even as a character reference. */
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Fit for an element or an attribute. */
export function xml(text: string): string {
  return escapeUTF8(text.replace(NOT_XML, '\ufffd'));
}
