import { documentAdvice } from './advice.ts';

export const untitledDocument = documentAdvice({
  id: 'untitled-document',
  wording: {
    title: 'Untitled documents',
    lead: "Tabs, search results and screen readers can give only these files' names.",
    noun: 'untitled document',
  },
  ofDocuments: { judges: () => true, share: 'documents have no title' },
  check: ({ title }) => (title ? null : 'It has no title among its properties.'),
});
