/** What a PDF or office file that could be opened says of itself. `null` is what it does not say, or can't. */
export interface DocumentProperties {
  /** What it turned out to be, by that format's usual ending. */
  format: string;
  /** Or slides. A text file has no pages until it is laid out, so this is the count of the program that saved it. */
  pages: number | null;
  title: string | null;
  language: string | null;
  /** Only of a PDF. */
  tagged: boolean | null;
  hasText: boolean;
  hasForm: boolean;
  /** ISO 8601. */
  modified: string | null;
}

/** Excel has no setting for a file's language, and that of a `.doc` is not read. */
export const canStateLanguage = (format: string): boolean => format !== 'xlsx' && format !== 'doc';
