import type { Section } from '../../../../format/report-format.ts';
import { grouped, size } from '../../../wording.ts';
import { html } from '../markup.ts';
import { readable, withoutOrigin } from '../url-link.ts';
import { type Column, type ListLayout, numberColumn } from './list-layout.ts';

/** A folder's figures, with those of the folders in it. */
export interface ListedSection extends Pick<Section, 'folder' | 'pages' | 'documents' | 'bytes' | 'deadLinks'> {
  pagesToEdit: number;
}

const TO_EDIT: Column<ListedSection> = {
  ...numberColumn('Pages to edit', ({ pagesToEdit }) => pagesToEdit),
  cell({ folder, pagesToEdit }, { origin }) {
    if (pagesToEdit === 0) return 0;
    const [name, count] = [withoutOrigin(folder, origin), grouped(pagesToEdit)];
    const params = new URLSearchParams(name === '/' ? {} : { section: name });
    return html`<a href="#pages?${String(params)}" aria-label="${count} to edit in ${readable(name)}">${count}</a>`;
  },
};

export const sectionLayout: ListLayout<ListedSection> = {
  columns: [
    { title: 'Folder', role: 'main', cell: ({ folder }, { link }) => link(folder), sortKey: ({ folder }) => folder },
    numberColumn('Pages', ({ pages }) => pages),
    numberColumn('Documents', ({ documents }) => documents),
    numberColumn('Size', ({ bytes }) => bytes, size),
    numberColumn('Links to dead URLs', ({ deadLinks }) => deadLinks),
    TO_EDIT,
  ],
  filters: [],
  texts: ({ folder }) => [folder],
};
