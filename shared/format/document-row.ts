import * as z from 'zod';
import type { DocumentProperties } from '../model/document-properties.ts';
import type { UrlRow } from './row-format.ts';

const count = z.int().min(0);

export const documentRowSchema = z.object({
  url: z.string(),
  format: z.string().describe('Such as pdf or xlsx. If the file was not opened: what its name or type says.'),
  bytes: count.nullable(),
  pages: count.nullable().describe('Or slides.'),
  title: z.string().nullable(),
  language: z.string().nullable(),
  tagged: z.boolean().nullable().describe('Of a PDF: it is marked as tagged, and has a structure tree.'),
  hasText: z.boolean().nullable().describe('null if the file was not opened.'),
  hasForm: z.boolean().nullable().describe('It has fields to fill in.'),
  modified: z.string().nullable().describe("The file's own date, or else its Last-Modified header, in ISO 8601."),
  inlinks: count.nullable().describe('How many other pages and documents link to it, also through redirects.'),
  foundOn: z.string().nullable(),
  reason: z.string().nullable().describe('Why not all of it was read.'),
});

export type DocumentRow = z.infer<typeof documentRowSchema>;

/** `declared` is the format that the file's name or type gives it. One that was not opened has no `properties`. */
export function documentRow(row: UrlRow, declared: string, properties?: DocumentProperties): DocumentRow {
  return {
    url: row.url,
    format: properties?.format ?? declared,
    bytes: row.bytes,
    pages: properties?.pages ?? null,
    title: properties?.title ?? null,
    language: properties?.language ?? null,
    tagged: properties?.tagged ?? null,
    hasText: properties?.hasText ?? null,
    hasForm: properties?.hasForm ?? null,
    modified: properties?.modified ?? row.lastModified ?? null,
    inlinks: row.inlinks ?? null,
    foundOn: row.foundOn,
    reason: row.reason,
  };
}
