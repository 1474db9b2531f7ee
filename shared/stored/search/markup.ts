import { unescape as percentDecode } from 'node:querystring';
import { decodeHTML } from 'entities/decode';
import { kindByType } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { decodeMarkup } from '../../read/decode-text.ts';
import { type ArchivedPage, indexRecords, readStoredPage } from '../pages.ts';

export interface PageMarkup {
  url: string;
  /** Of a rendered page, what the browser made of it. That has no scripts. */
  text: string;
  served: string;
  isMarkdown: boolean;
  isXhtml: boolean;
}

const BATCH_LENGTH = 1 << 19;

const markupOf = ({ body, charset }: ArchivedPage): string => decodeMarkup(body, charset).text;

/** The stored pages, some at a time. */
export async function* storedMarkup(folder: Folder): AsyncGenerator<PageMarkup[]> {
  const pages: PageMarkup[] = [];
  let length = 0;
  for await (const records of indexRecords(folder)) {
    for (const record of records.filter(({ mime }) => kindByType(mime) === 'html')) {
      const page = await readStoredPage(folder, record, {});
      const served = markupOf(page);
      const shown = record.renderedLength ? await readStoredPage(folder, record, { rendered: true }) : page;
      const text = shown === page ? served : markupOf(shown);
      pages.push({ url: page.url, text, served, isMarkdown: shown.isMarkdown, isXhtml: shown.xhtml });
      length += text.length + served.length;
      if (length < BATCH_LENGTH) continue;
      yield pages.splice(0);
      length = 0;
    }
  }
  yield pages;
}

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
