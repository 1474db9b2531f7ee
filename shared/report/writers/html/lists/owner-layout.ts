import type { Report } from '../../../../format/report-format.ts';
import { grouped } from '../../../wording.ts';
import { type Content, html } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { type Column, type ListLayout, numberColumn } from './list-layout.ts';
import { NO_OWNER } from './narrowing.ts';

type Owner = NonNullable<Report['owners']>[number];

function renderOwner({ name, file }: Owner): Content {
  if (name === null) return ['No owner', html`<small>No pattern matches these pages.</small>`];
  return html`<a class="url" href="${encodeURI(file ?? '')}">${siteText(name)}</a>`;
}

function shareColumn(title: string, key: 'problems' | 'advice', anchor: string): Column<Owner> {
  return {
    ...numberColumn(title, (owner) => owner[key]),
    cell({ name, [key]: count }) {
      const [params, label] = [new URLSearchParams({ owner: name ?? NO_OWNER }), `${key} of ${name ?? 'no owner'}`];
      return (
        count &&
        html`<a href="#${anchor}?${String(params)}" aria-label="${grouped(count)} ${label}">${grouped(count)}</a>`
      );
    },
  };
}

export const ownerLayout: ListLayout<Owner> = {
  columns: [
    { title: 'Owner', role: 'main', cell: renderOwner, sortKey: ({ name }) => name ?? '' },
    shareColumn('Problems', 'problems', 'report'),
    shareColumn('Advice', 'advice', 'advice'),
  ],
  filters: [],
  texts: ({ name }) => [name],
};
