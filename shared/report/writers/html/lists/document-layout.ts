import { canStateLanguage } from '../../../../model/document-properties.ts';
import type { ListedDocument } from '../../../counting/inventory.ts';
import { counted, day, reasonSentence, size } from '../../../wording.ts';
import { type Content, html } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { type ListLayout, numberColumn, type RowContext } from './list-layout.ts';

const AGES = [1, 3, 5, 10];

const formatName = ({ format }: ListedDocument): string => format.toUpperCase();

/** What it lacks. Of a file that was not opened, nothing is known. */
function flawsOf({ format, tagged, hasText, title, language, reason }: ListedDocument): string[] {
  const isOpened = hasText !== null;
  return [
    tagged === false && 'Untagged',
    reason === 'document-scanned' && 'Scanned',
    isOpened && title === null && 'Untitled',
    isOpened && language === null && canStateLanguage(format) && 'No language',
  ].filter((flaw) => flaw !== false);
}

function traitsOf({ tagged, language, hasForm }: ListedDocument): string[] {
  return [tagged && 'Tagged', hasForm && 'Form', language].filter((trait) => typeof trait === 'string');
}

function choicesOf(listed: ListedDocument): string[] {
  const { hasForm, hasText, reason } = listed;
  const isUnread = hasText === null || (reason !== null && reason !== 'document-scanned');
  return [...flawsOf(listed), ...(hasForm ? ['Forms'] : []), ...(isUnread ? ['Not read'] : [])];
}

function agesOf({ yearsOld }: ListedDocument): string[] {
  if (yearsOld === null) return ['No date'];
  return AGES.filter((years) => yearsOld >= years).map((years) => `Older than ${counted(years, 'year')}`);
}

function renderDocument(listed: ListedDocument, { link }: RowContext): Content {
  const { url, title, reason } = listed;
  const marks = [
    ...flawsOf(listed).map((flaw) => html`<li class="badge warn">${flaw}</li>`),
    ...traitsOf(listed).map((trait) => html`<li class="badge">${trait}</li>`),
  ];
  return [
    link(url),
    title && html`<small>${siteText(title)}</small>`,
    reason && html`<small class="unread">${reasonSentence(reason)}</small>`,
    marks.length > 0 && html`<ul class="marks">${marks}</ul>`,
  ];
}

export const documentLayout: ListLayout<ListedDocument> = {
  columns: [
    { title: 'Document', role: 'main', cell: renderDocument, sortKey: ({ url }) => url },
    { title: 'Format', role: 'label', cell: formatName, sortKey: formatName },
    {
      title: 'Modified',
      role: 'label',
      cell: ({ modified }) => modified && day(modified),
      sortKey: ({ modified }) => modified ?? '',
    },
    numberColumn('Pages', ({ pages }) => pages),
    numberColumn('Size', ({ bytes }) => bytes, size),
    numberColumn('Linked from', ({ inlinks }) => inlinks),
  ],
  filters: [
    { title: 'Show', choiceOf: choicesOf },
    { title: 'Links', choiceOf: ({ inlinks }) => (inlinks === 0 ? 'Unlinked' : 'Linked') },
    { title: 'Age', choiceOf: agesOf },
    { title: 'Format', choiceOf: formatName },
  ],
  fewestToFilter: 2,
  texts: (listed) => [
    listed.url,
    listed.title,
    formatName(listed),
    reasonSentence(listed.reason),
    ...flawsOf(listed),
    ...traitsOf(listed),
  ],
};
