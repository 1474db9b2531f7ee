import { type DocumentRow, documentRow } from '../format/document-row.ts';
import { allRows, allUrlRows, hasFile, readDocumentRows } from '../format/read-rows.ts';
import type { StoredReport } from '../format/report-format.ts';
import type { UrlRow } from '../format/row-format.ts';
import type { DocumentProperties } from '../model/document-properties.ts';
import { documentFormat, isDocumentKind } from '../model/kind.ts';
import type { Folder } from '../model/ports.ts';
import { pathOf } from '../url/url-parts.ts';
import { readingWork, workOnFiles } from './stored-files.ts';

export const propertyReading = readingWork('properties', () => ({ url, document }) => ({
  url,
  is: document?.properties,
}));

/** A report's documents, some at a time. For an earlier release's, they are made from its rows and stored files. */
export async function* allDocumentRows(folder: Folder, report: StoredReport): AsyncGenerator<DocumentRow[]> {
  if (await hasFile(folder, 'documents.jsonl')) return yield* allRows(readDocumentRows, folder, 'The report');
  const properties = new Map<string, DocumentProperties | undefined>();
  for await (const files of workOnFiles(folder, propertyReading, report, { isWanted: isDocumentKind }))
    for (const { url, is } of files) properties.set(url, is);
  function asDocument(row: UrlRow): DocumentRow[] {
    const format = row.internal && row.outcome === 'ok' && documentFormat(row.kind, pathOf(row.url));
    return format ? [documentRow(row, format, properties.get(row.url))] : [];
  }
  for await (const rows of allUrlRows(folder, (line) => !line.includes('"kind":"html"')))
    yield rows.flatMap(asDocument);
}
