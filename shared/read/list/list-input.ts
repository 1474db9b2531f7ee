import * as z from 'zod';
import { CensusError } from '../../model/census-error.ts';
import { nameOfList } from '../../model/url-list.ts';

export const MOST_ROWS = 500_000;
export const MOST_LIST_BYTES = 100_000_000;

const rowSchema = z.strictObject({
  url: z.string(),
  target: z.string().optional().describe('Where it should end: a URL or a path.'),
  line: z.int().min(1).optional().describe('By default its position, from 1.'),
});

/** A list as the library and the API take it. */
export const listInputSchema = z
  .strictObject({
    file: z.string().min(1).max(1000).optional().describe('What problems give as their file.'),
    text: z.string().optional().describe('A plain list or a CSV file.'),
    rows: z.array(z.union([z.string(), rowSchema])).optional(),
    site: z
      .string()
      .max(2000)
      .optional()
      .describe("A URL of the site that the list is of. By default the first row's."),
    notes: z.array(z.string().max(1000)).max(5).optional().describe("For the report's notes."),
  })
  .refine(({ text, rows }) => (text === undefined) !== (rows === undefined), 'must have either text or rows');

export type ListInput = z.input<typeof listInputSchema>;

/** A row as it was typed. */
export type TypedRow = z.infer<typeof rowSchema> & { line: number };

/** What a list's text holds. Only a report's own file names its site. */
export interface TypedRows {
  rows: TypedRow[];
  site?: string;
}

/** A list that can't be checked. No message repeats a cell, since any may hold a secret. */
export class ListError extends CensusError {
  constructor(list: { file?: string }, cause: string, line?: number) {
    super(`${nameOfList(list)}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
  }
}
