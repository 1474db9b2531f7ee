import { expect, onTestFinished, test } from 'vitest';
import { DocumentThreads } from '../../shared/worker/document-threads.ts';
import { pdf } from '../support/documents.ts';

const jobOf = (body) => ({
  url: 'http://site.test/a.pdf',
  format: 'pdf' as const,
  head: { status: 200, statusText: '', headers: {} },
  body,
  settings: { words: ['net'], focus: [], fragments: true, render: 'never' as const },
  archiving: null,
});

/** Each of its pages draws one long, empty stream thousands of times, which takes hours and no memory. */
function slowPdf() {
  const nothing = 'q Q '.repeat(100_000);
  const objects = [
    `<</Type/XObject/Subtype/Form/BBox[0 0 1 1]/Length ${nothing.length}>>\nstream\n${nothing}\nendstream`,
  ];
  return pdf(Array(500).fill({ content: '/X0 Do '.repeat(1000) }), { objects });
}

function threadsWith(limitMs) {
  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  return { read: new DocumentThreads(limitMs, ending.signal).read, ending };
}

test('a document that never ends costs no other', async () => {
  const { read } = threadsWith(4000);
  const [slow, next] = await Promise.all([read(jobOf(slowPdf())), read(jobOf(pdf([{ lines: ['net'] }])))]);
  expect([slow.visit.reason, next.visit.document?.words]).toEqual(['document-too-complex', [1]]);
});

test('the end of a crawl abandons the documents being read and those that wait', async () => {
  const { read, ending } = threadsWith(3_600_000);
  await read(jobOf(pdf([{ lines: ['net'] }])));
  const body = slowPdf();
  const reads = Promise.allSettled(Array.from({ length: 5 }, () => read(jobOf(body))));
  setTimeout(() => ending.abort(), 100);
  expect((await reads).map(({ status }) => status)).toEqual(Array(5).fill('rejected'));
});
