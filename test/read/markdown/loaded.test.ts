import { expect, test } from 'vitest';
import { readMarkdown } from '../../../shared/read/markdown/read-markdown.ts';
import { checkDocument } from '../../../shared/rules/rules.ts';

test('a picture is loaded, and over http it is no mixed content, since GitHub fetches it', () => {
  const url = 'https://site.test/README.md';
  const document = readMarkdown(Buffer.from('# A\n[b](b.md) ![c](http://other.test/c.png)'), { url });
  expect(document.links.map(({ isLoaded }) => isLoaded)).toEqual([undefined, true]);
  expect(checkDocument(document, url)).toBeUndefined();
});
