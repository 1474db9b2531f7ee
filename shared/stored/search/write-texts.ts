import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { StoredReport } from '../../format/report-format.ts';
import type { Document } from '../../model/document.ts';
import { isDocumentKind } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { asLine, UNSPACED } from '../../read/word-counter.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import type { IndexOptions } from '../index-file.ts';
import { readingWork, workOnFiles } from '../stored-files.ts';
import { hasOddCase } from './pattern.ts';
import { packBlock, type StoredText } from './text-index.ts';
import { findUnsearched } from './unsearched.ts';

const BLOCK_BYTES = 1 << 19;
const FACTS_BYTES = 200;
const MAY_BE_WRAPPED = /\n[\u0e00-\uffff]/;
const WRAP = new RegExp(`(?<=${UNSPACED})\\r?\\n(?=${UNSPACED})`, 'u');

/** On one line. But where a script has no spaces, a line may end within a word, so such an end stays a line feed. */
const asSearched = (text: string): string =>
  MAY_BE_WRAPPED.test(text) ? text.split(WRAP).map(asLine).join('\n') : asLine(text);

function storedText(url: string, isDocument: boolean, document: Document): Omit<StoredText, 'text'> & { text: string } {
  const text = asSearched(document.text ?? '');
  const targets = isDocument ? document.links.map(({ url, fragment }) => (fragment ? `${url}#${fragment}` : url)) : [];
  return {
    url,
    isDocument,
    hasOddCase: hasOddCase(text),
    title: asLine(document.title ?? ''),
    links: [...targets, ...(document.otherLinks ?? [])].join(' ') || undefined,
    text,
  };
}

/** `null` for a file that took too long to read. */
export const textReading = readingWork('texts', () => ({ url, format, document }) => {
  if (!document) return null;
  return format ? storedText(url, format !== 'html', document) : undefined;
});

const hasText = (kind: string | null): boolean => kind === 'html' || isDocumentKind(kind);

/** Fills the text index. `false` if a document took too long to read, as it may not another time. */
export async function writeTexts(
  path: string,
  folder: Folder,
  report: StoredReport,
  options: IndexOptions,
): Promise<boolean> {
  let isWhole = true;
  async function* blocks(): AsyncGenerator<Buffer> {
    const searched = new FingerprintSet();
    const texts: StoredText[] = [];
    let bytes = 0;
    for await (const files of workOnFiles(folder, textReading, report, { ...options, isWanted: hasText })) {
      isWhole &&= !files.includes(null);
      for (const file of files.flatMap((one) => one ?? [])) {
        searched.add(file.url);
        texts.push({ ...file, text: Buffer.from(file.text) });
        bytes += file.text.length + FACTS_BYTES;
      }
      if (bytes < BLOCK_BYTES) continue;
      yield packBlock({ texts: texts.splice(0), unsearched: [] });
      bytes = 0;
    }
    yield packBlock({ texts, unsearched: await findUnsearched(folder, report, searched, true) });
  }
  await pipeline(blocks, createWriteStream(path));
  return isWhole;
}
