import { expect, test } from 'vitest';
import { LineCounter } from 'yaml';
import * as z from 'zod';
import { readFields } from '../../shared/settings/setting-values.ts';
import { parseDocument } from '../../shared/settings/settings-document.ts';

const entry = z.strictObject({ url: z.string(), status: z.int().min(100).optional() });
const schema = z.strictObject({
  entries: z.array(z.union([z.string(), entry])).default([]),
  kinds: z.preprocess((given) => [given].flat(), z.array(z.enum(['one', 'two']))).default(['one']),
});
const read = (text) => readFields(schema, parseDocument(text, new LineCounter()));

test.each([
  ['entries: /a', { entries: ['/a'] }],
  ['entries:\n  - /a\n  - URL: 404\n    status: 404', { entries: ['/a', { url: '404', status: 404 }] }],
  ['kinds: One, two', { kinds: ['one', 'two'] }],
  ['kinds: [Two]', { kinds: ['two'] }],
])('the schema alone decides how %j is read', (text, expected) => {
  expect(read(text)).toEqual(expected);
});

test.each([
  ['entries: [{url: a, statsu: 404}]', 'entries: "statsu" is not a setting; did you mean "status"?'],
  ['entries: [{url: a, status: 4}]', 'entries: status: Too small'],
  ['entries: [{status: 404}]', 'entries: url: expected string'],
  ['entries: &self [*self]', 'entries: expected a single value'],
  ['kinds: one, three', 'kinds: expected one of "one"|"two"'],
])('%j is refused with the path to the fault', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
