import { unescape as percentDecode } from 'node:querystring';
import { decodeHTML } from 'entities/decode';
import type { Folder } from '../../model/ports.ts';
import { decodeMarkup } from '../../read/decode-text.ts';
import type { IndexRecord } from '../../storage/cdxj.ts';
import { type ArchivedPage, readStoredPage } from '../pages.ts';
import { storedBytes } from '../stored-files.ts';
import type { Work } from '../threads.ts';
import { bestHits, hitsAmong } from './hits.ts';
import { plainPattern, regexPattern } from './pattern.ts';

export interface PageMarkup {
  url: string;
  /** Of a rendered page, what the browser made of it. That has no scripts. */
  text: string;
  served: string;
  isMarkdown: boolean;
  isXhtml: boolean;
}

const markupOf = ({ body, charset }: ArchivedPage): string => decodeMarkup(body, charset).text;

async function readMarkup(folder: Folder, record: IndexRecord): Promise<PageMarkup> {
  const page = await readStoredPage(folder, record, {});
  const served = markupOf(page);
  const shown = record.renderedLength ? await readStoredPage(folder, record, { rendered: true }) : page;
  const text = shown === page ? served : markupOf(shown);
  return { url: page.url, text, served, isMarkdown: shown.isMarkdown, isXhtml: shown.xhtml };
}

/** Work on the markup of stored pages, which gives a result for each. */
export function markupWork<Given, Result>(
  name: string,
  searcherFor: (given: Given) => (pages: PageMarkup[]) => Result[],
): Work<Given, IndexRecord, Result> {
  return {
    name,
    bytesOf: storedBytes,
    start(folder, given) {
      const search = searcherFor(given);
      return { run: async (records) => search(await Promise.all(records.map((one) => readMarkup(folder, one)))) };
    },
  };
}

export const markupSearch = markupWork('source', ({ typed, regex }: { typed: string; regex?: boolean }) => {
  const pattern = regex ? regexPattern(typed) : plainPattern(typed);
  return (pages) =>
    hitsAmong(pages, pattern, ({ url, text, served }) =>
      bestHits(url, (text === served ? [text] : [served, text]).flatMap(readingsOf), pattern, true),
    );
});

/** An escape stays if it would become markup or end a line. */
function spelledOut(markup: string, escapes: RegExp, decode: (written: string) => string): string {
  return markup.replace(escapes, (written) => {
    const signs = decode(written);
    return /[<>"\r\n]/.test(signs) ? written : signs;
  });
}

/** Markup as written, without character references, as in `tel:&#43;44`, and also without a URL's, as in `960%20123`. */
export function readingsOf(markup: string): string[] {
  const plain = spelledOut(markup, /&(?!quot;|[lg]t;)#?\w{1,31};/g, decodeHTML);
  return [markup, plain, spelledOut(plain, /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi, percentDecode)];
}
