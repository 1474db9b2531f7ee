import type { Folder } from '../model/ports.ts';
import { detach } from '../read/excerpt.ts';
import { WordCounter } from '../read/word-counter.ts';
import { type IndexOptions, onlyAnswer } from './index-file.ts';
import { askTexts, type StoredText, type TextBlock } from './search/text-index.ts';

export interface WordTotals {
  /** How many pages were read. */
  pages: number;
  words: { word: string; count: number; pages: number }[];
  /** The same for PDF and office files. Absent if the report has none stored. */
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

function tally(
  blocks: Iterable<TextBlock>,
  words: string[],
  wantsPlaces: boolean,
): WordTotals & { where: WordPlace[] } {
  const counter = new WordCounter(words);
  const read = { pages: 0, documents: 0 };
  const found = words.map((word) => ({
    inPages: { word, count: 0, pages: 0 },
    inDocuments: { word, count: 0, documents: 0 },
    places: [] as WordPlace[],
  }));
  const add = ({ url, isDocument, text: bytes }: StoredText): void => {
    const text = bytes.toString();
    const counts = counter.count(text);
    read[isDocument ? 'documents' : 'pages']++;
    for (const [index, { inPages, inDocuments, places }] of found.entries()) {
      const count = counts[index];
      if (!count) continue;
      (isDocument ? inDocuments : inPages).count += count;
      if (isDocument) inDocuments.documents++;
      else inPages.pages++;
      if (wantsPlaces)
        places.push({ word: inPages.word, url, isDocument, count, snippet: detach(counter.snippet(text, index)) });
    }
  };
  for (const { texts } of blocks) texts.forEach(add);
  return {
    pages: read.pages,
    words: found.map(({ inPages }) => inPages),
    ...(read.documents > 0 && { documents: read.documents, documentWords: found.map((one) => one.inDocuments) }),
    where: found.flatMap(({ places }) => places.sort((a, b) => b.count - a.count || (a.url < b.url ? -1 : 1))),
  };
}

/** Counts words in a report's stored pages and documents, as its crawl would have. */
export async function countStoredWords(
  folder: Folder,
  words: string[],
  options: IndexOptions = {},
): Promise<WordTotals> {
  const { where, ...totals } = await onlyAnswer(askTexts(folder, options, (blocks) => [tally(blocks, words, false)]));
  return totals;
}

/** The same, and where each word stands: in the order of the words, then by count, then by URL. */
export function findStoredWords(
  folder: Folder,
  words: string[],
  options: IndexOptions = {},
): Promise<WordTotals & { where: WordPlace[] }> {
  return onlyAnswer(askTexts(folder, options, (blocks) => [tally(blocks, words, true)]));
}
