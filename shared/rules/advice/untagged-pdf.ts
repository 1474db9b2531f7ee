import { documentAdvice } from './advice.ts';

export const untaggedPdf = documentAdvice({
  id: 'untagged-pdf',
  wording: {
    title: 'Untagged PDFs',
    lead: 'Without tags, a screen reader has to guess at headings, tables and the order of the text.',
    noun: 'untagged PDF',
  },
  ofDocuments: { judges: ({ format }) => format === 'pdf', share: 'PDFs have no tags' },
  check: ({ tagged }) => (tagged ? null : 'It has no tags.'),
});
