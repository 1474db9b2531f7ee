import { decodeHTML } from 'entities/decode';
import { kindByType } from '../../model/kind.ts';
import type { Folder } from '../../model/ports.ts';
import { decodeMarkup } from '../../read/decode-text.ts';
import { indexRecords, readStoredPage } from '../pages.ts';

export interface PageMarkup {
  url: string;
  text: string;
  isMarkdown: boolean;
  isXhtml: boolean;
}

const BATCH_LENGTH = 1 << 19;

/** The stored pages, some at a time. A rendered one is as the browser made it. */
export async function* storedMarkup(folder: Folder): AsyncGenerator<PageMarkup[]> {
  const pages: PageMarkup[] = [];
  let length = 0;
  for await (const records of indexRecords(folder)) {
    for (const record of records.filter(({ mime }) => kindByType(mime) === 'html')) {
      const { url, body, charset, xhtml, isMarkdown } = await readStoredPage(folder, record, { rendered: true });
      pages.push({ url, text: decodeMarkup(body, charset).text, isMarkdown, isXhtml: xhtml });
      length += body.length;
      if (length < BATCH_LENGTH) continue;
      yield pages.splice(0);
      length = 0;
    }
  }
  yield pages;
}

/** Spells out character references, as in `tel:&#43;44`, but for those that would become markup or end a line. */
export function withoutReferences(markup: string): string {
  return markup.replace(/&(?!quot;|[lg]t;)#?\w{1,31};/g, (reference) => {
    const sign = decodeHTML(reference);
    return /[<>"\n]/.test(sign) ? reference : sign;
  });
}
