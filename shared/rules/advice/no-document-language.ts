import { canStateLanguage } from '../../model/document-properties.ts';
import { documentAdvice } from './advice.ts';

export const noDocumentLanguage = documentAdvice({
  id: 'no-document-language',
  wording: {
    title: 'Documents without a language',
    lead: "A screen reader speaks these in its user's own language, whatever they are written in.",
    noun: 'missing document language',
  },
  ofDocuments: { judges: ({ format }) => canStateLanguage(format), share: 'documents name no language' },
  check: ({ language }) => (language ? null : 'It does not name its language.'),
});
