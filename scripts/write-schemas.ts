import { mkdir, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { documentRowSchema } from '../shared/format/document-row.ts';
import { reportSchema } from '../shared/format/report-format.ts';
import { adviceRowSchema, problemRowSchema, urlRowSchema } from '../shared/format/row-format.ts';
import { VERSION } from '../shared/model/version.ts';
import { settingsSchema } from '../shared/settings/settings.ts';

/** A file may leave the start URLs to the command line, and may name its schema for an editor. */
const settingsFileSchema = settingsSchema.partial({ urls: true }).extend({ $schema: z.string().optional() });

/** A default that holds the version would put its schema out of date with each release. */
function dropVersionedDefault({ jsonSchema }: { jsonSchema: { default?: unknown } }): void {
  if (String(jsonSchema.default).includes(VERSION)) delete jsonSchema.default;
}

const SCHEMAS: [name: string, title: string, schema: z.ZodType][] = [
  ['report', 'report.json', reportSchema],
  ['url-row', 'A line of urls.jsonl', urlRowSchema],
  ['problem-row', 'A line of problems.jsonl', problemRowSchema],
  ['advice-row', 'A line of advice.jsonl', adviceRowSchema],
  ['document-row', 'A line of documents.jsonl', documentRowSchema],
  ['settings', 'A sitecensus settings file', settingsFileSchema],
];

/** Each file's name and text. Describing input leaves the report's objects open, so later versions may add keys. */
export function schemaFiles(): [name: string, text: string][] {
  return SCHEMAS.map(([name, title, schema]) => {
    const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', override: dropVersionedDefault });
    return [`${name}.schema.json`, `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`];
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = new URL('../schemas/', import.meta.url);
  await mkdir(folder, { recursive: true });
  for (const [name, text] of schemaFiles()) await writeFile(new URL(name, folder), text);
}
