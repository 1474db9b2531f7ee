import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { schemaFiles } from '../../scripts/write-schemas.ts';

const committed = (name) => readFileSync(new URL(`../../schemas/${name}`, import.meta.url), 'utf8');

test.each(schemaFiles())('%s is current; if not, run "npx tsx scripts/write-schemas.ts"', (name, text) => {
  expect(committed(name)).toBe(text);
});

test.each(['report', 'url-row', 'problem-row'])('the %s schema lets later versions add keys', (name) => {
  expect(committed(`${name}.schema.json`)).not.toContain('"additionalProperties": false');
});

test('the settings schema flags a misspelt key, allows $schema and requires nothing', () => {
  const schema = JSON.parse(committed('settings.schema.json'));
  expect(schema).toMatchObject({ additionalProperties: false, properties: { $schema: { type: 'string' } } });
  expect(schema.required).toBeUndefined();
});
