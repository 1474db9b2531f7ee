import type { Folder } from '../model/ports.ts';
import { detach } from '../read/excerpt.ts';
import { WordCounter } from '../read/word-counter.ts';
import { readStoredFiles, type StoredFile } from './stored-pages.ts';

export interface WordTotals {
  /** How many pages were read. */
  pages: number;
  words: { word: string; count: number; pages: number }[];
  /** The same for PDF and Word files. Absent if the report has none stored. */
  documents?: number;
  documentWords?: { word: string; count: number; documents: number }[];
}

/** A page or document that holds a word. */
export interface WordPlace {
  word: string;
  url: string;
  isDocument: boolean;
  count: number;
  /** The text around its first occurrence. */
  snippet: string;
}

class WordTally {
  files = 0;
  readonly totals: { word: string; count: number; files: number }[];

  constructor(words: string[]) {
    this.totals = words.map((word) => ({ word, count: 0, files: 0 }));
  }

  add(counts: number[]): void {
    this.files++;
    for (const [index, total] of this.totals.entries()) {
      total.count += counts[index] ?? 0;
      total.files += Math.sign(counts[index] ?? 0);
    }
  }
}

async function tally(
  files: AsyncIterable<StoredFile>,
  words: string[],
  count: (file: StoredFile) => number[],
): Promise<WordTotals> {
  const [inPages, inDocuments] = [new WordTally(words), new WordTally(words)];
  for await (const file of files) (file.isDocument ? inDocuments : inPages).add(count(file));
  const totals = {
    pages: inPages.files,
    words: inPages.totals.map(({ files, ...total }) => ({ ...total, pages: files })),
  };
  const documentWords = inDocuments.totals.map(({ files, ...total }) => ({ ...total, documents: files }));
  return inDocuments.files === 0 ? totals : { ...totals, documents: inDocuments.files, documentWords };
}

/** Counts words in a report's stored pages and documents, as a crawl with this `timeout` would have. */
export function countStoredWords(folder: Folder, words: string[], timeout?: number): Promise<WordTotals> {
  const counter = new WordCounter(words);
  return tally(readStoredFiles(folder, timeout), words, ({ text }) => counter.count(text));
}

/** The same, and where each word stands: in the order of the words, then by count, then by URL. */
export async function findStoredWords(
  folder: Folder,
  words: string[],
  timeout?: number,
): Promise<WordTotals & { where: WordPlace[] }> {
  const counter = new WordCounter(words);
  const places = words.map((): WordPlace[] => []);
  const totals = await tally(readStoredFiles(folder, timeout), words, ({ url, isDocument, text }) => {
    const counts = counter.count(text);
    for (const [index, word] of words.entries()) {
      const count = counts[index] ?? 0;
      if (count > 0)
        places[index]?.push({ word, url, isDocument, count, snippet: detach(counter.snippet(text, index)) });
    }
    return counts;
  });
  return {
    ...totals,
    where: places.flatMap((list) => list.sort((a, b) => b.count - a.count || (a.url < b.url ? -1 : 1))),
  };
}
